"""Asking a web service: at a polite pace, again when it is busy, and never at another host."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from weakref import WeakValueDictionary

import httpx2

from engine import __version__
from engine.errors import InfrastructureError
from engine.oracles.box import NO_ANSWER, Connection, OracleReply
from engine.oracles.http import REFUSED, TRIES, HttpBox, encode, is_passing
from engine.oracles.printed import MOST_BYTES
from engine.oracles.runner.replies import one_line
from engine.oracles.secrets import SHORTEST_SECRET, Secrets
from engine.oracles.templates import Unsendable, as_text
from engine.values import Json, raises

FIRST_WAIT = 0.25  # seconds before the second try; it doubles for each later one
LONGEST_WAIT = 120.0  # a service that asks for more is out of quota, and the user should hear of it
MOST_REDIRECTS = 3
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class _Pace:
    """The turns of one host, shared by all jobs, so that more jobs do not mean more requests a second."""

    def __init__(self, parallel: int) -> None:
        self.slots = asyncio.Semaphore(parallel)
        self._next = 0.0

    async def turn(self, gap: float) -> None:
        while (wait := self._next - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self.hold(gap)

    def hold(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)


_PACES: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], _Pace] = WeakValueDictionary()


@dataclass
class _Unavailable(Exception):
    """A try failed in a way that the next may not."""

    reason: str
    wait: float = 0.0  # what the service asked for
    whatever_the_input: bool = False


class HttpClient(Connection):
    def __init__(self, box: HttpBox) -> None:
        self._box = box
        self._secrets = Secrets(box, [box.url, *box.headers.values()])
        self._pace = _PACES.setdefault((asyncio.get_running_loop(), box.host), _Pace(box.parallel))
        self._client: httpx2.AsyncClient | None = None

    async def ask_each(self, values: Sequence[Json]) -> AsyncGenerator[OracleReply, None]:
        for value in values:
            try:
                yield await self._ask(value)
            except Unsendable as error:
                yield OracleReply(failure=str(error))

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.aclose()

    async def _ask(self, value: Json) -> OracleReply:
        for attempt in range(TRIES):
            try:
                async with self._pace.slots:
                    return await self._exchange(self._request(value))
            except _Unavailable as error:
                last = error
            if last.wait > LONGEST_WAIT:
                raise InfrastructureError(f"{last.reason}, and asks for a pause of {last.wait:,.0f} s")
            if attempt + 1 < TRIES:
                self._pace.hold(max(last.wait, FIRST_WAIT * 2**attempt))
        failure = f"{last.reason}, at the last of {TRIES} tries"
        if last.whatever_the_input:
            raise InfrastructureError(failure)
        return OracleReply(failure=failure, timed_out=True)

    def _opened(self) -> httpx2.AsyncClient:
        if self._client is None:
            headers = {"user-agent": f"rulehunt/{__version__}"}
            if self._box.method == "POST":
                plain = self._box.send == "text"
                headers["content-type"] = "text/plain; charset=utf-8" if plain else "application/json"
            headers |= {name.lower(): self._secrets.fill(text) for name, text in self._box.headers.items()}
            # A proxy named in the environment cannot reach this machine's own services.
            remote = httpx2.URL(f"//{self._box.host}").host not in _LOOPBACK
            self._client = httpx2.AsyncClient(headers=headers, timeout=None, trust_env=remote)
        return self._client

    def _request(self, value: Json) -> httpx2.Request:
        box = self._box
        body = as_text(value) if box.send == "text" else json.dumps(value)
        # The input is encoded by now, so it cannot spell a variable's name.
        url = self._secrets.fill(box.address(value), encode)
        try:
            return self._opened().build_request(
                box.method, url, content=body if box.method == "POST" else None
            )
        except (httpx2.InvalidURL, UnicodeError) as error:
            raise Unsendable(f"it cannot be sent: {self._shown(str(error))}") from None

    async def _exchange(self, request: httpx2.Request) -> OracleReply:
        for _ in range(1 + MOST_REDIRECTS):
            await self._pace.turn(1 / self._box.requests_per_second)
            response, body = await self._fetch(request)
            onward = response.next_request
            if onward is None or response.status_code in (*self._box.error_statuses, *self._box.ok_statuses):
                return self._reply(response, body)
            if (onward.url.scheme, onward.url.netloc) != (request.url.scheme, request.url.netloc):
                elsewhere = self._shown(f"{onward.url.scheme}://{onward.url.netloc.decode()}")
                return OracleReply(failure=f"the service redirects to {elsewhere}, which is not followed")
            request = onward
        return OracleReply(failure=f"the service redirects more than {MOST_REDIRECTS} times")

    async def _fetch(self, request: httpx2.Request) -> tuple[httpx2.Response, bytearray]:
        body = bytearray()
        try:
            async with asyncio.timeout(self._box.timeout):
                response = await self._opened().send(request, stream=True)
                async with contextlib.aclosing(response):
                    async for chunk in response.aiter_bytes():
                        body += chunk
                        if len(body) > MOST_BYTES:
                            break
        except TimeoutError:
            raise _Unavailable(f"{NO_ANSWER} {self._box.timeout:g} s") from None
        except (httpx2.ConnectError, httpx2.ProxyError) as error:
            reason = f"{self._box.host} cannot be reached ({self._shown(str(error))})"
            raise _Unavailable(reason, whatever_the_input=True) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = self._shown(str(error)) or type(error).__name__
            raise _Unavailable(f"the service's reply broke off ({cause})") from None
        return response, body

    def _reply(self, response: httpx2.Response, body: bytearray) -> OracleReply:
        box, status = self._box, response.status_code
        if status in box.error_statuses:
            return OracleReply(raises(f"HttpStatus{status}"))
        if not (response.is_success or status in box.ok_statuses):
            said = self._shown(body.decode(errors="replace"))
            reason = f"{REFUSED} {status}" + (f": {said}" if said else "")
            if is_passing(status):
                raise _Unavailable(reason, _asked_wait(response), whatever_the_input=status == 429)
            if status in (401, 407):
                raise InfrastructureError(f"{reason}; check the box's [headers] and their variables")
            if box.reply != "status":
                return OracleReply(failure=reason)
        if box.reply == "status":
            return OracleReply(status)
        if len(body) > MOST_BYTES:
            return OracleReply(failure=f"the service sent more than {MOST_BYTES:,} bytes")
        try:
            text = body.decode(response.encoding or "utf-8")
        except (UnicodeError, LookupError):
            return OracleReply(failure=f"the service sent bytes that are not {response.encoding}")
        return self._without_secrets(text)

    def _without_secrets(self, text: str) -> OracleReply:
        """A service may echo a request's headers or URL, and answers are stored and shown."""
        reply = self._box.read(text, "the service sent")
        if reply.failure:  # it quotes the text, and may have cut a secret short
            hidden = self._box.read(self._secrets.hide(text, SHORTEST_SECRET), "the service sent")
            return OracleReply(failure=self._secrets.hide(hidden.failure or reply.failure))
        answer = json.dumps(reply.output)
        if self._secrets.hide(answer, SHORTEST_SECRET) != answer:
            return OracleReply(failure="the reply repeats a secret; name a part without it in `pick`")
        return reply

    def _shown(self, text: str) -> str:
        return one_line(self._secrets.hide(text), 100)


def _asked_wait(response: httpx2.Response) -> float:
    """Retry-After holds a number of seconds, or a date."""
    text = response.headers.get("retry-after", "0")
    with contextlib.suppress(ValueError):
        return float(text)
    with contextlib.suppress(ValueError):
        return parsedate_to_datetime(text).timestamp() - time.time()
    return 0.0
