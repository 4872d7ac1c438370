"""One try of one call, through the SDK. Whatever goes wrong comes out as a Failure without the key in it."""

import asyncio
import json
import os
from collections.abc import Callable
from functools import cache

import aiohttp
import httpx2
import openai

from engine.model.access import Access
from engine.model.failures import Failure, Trouble, complaint
from engine.model.messages import Conversation, Reply, Usage
from engine.model.reading.thoughts import split_thoughts
from engine.model.tokens import likely_usage
from engine.model.wires import WIRES
from engine.model.wires.base import Object, Wire, mended
from engine.model.wires.dialect import Dialect
from engine.model.wires.events import EventReader
from engine.settings import Settings
from engine.values import Json

CONNECT_SECONDS = 30
LONGEST_MESSAGE = 300
# Chunks cost a tenth as much in blocks as one by one, so the more streams there are, the longer each naps.
NAP_PER_STREAM, LONGEST_NAP = 0.0005, 0.1
BACKLOG_BYTES = 8192  # a block this large means that more is waiting
# Far more than a token comes to: past these, a server is ignoring the cap, and would fill our memory.
TEXT_PER_TOKEN, SPARE_TEXT = 16, 4096
HELD_PER_TOKEN, SPARE_HELD = 64, 2**20

_tls_context = cache(httpx2.create_ssl_context)  # reading the certificates is most of opening a connection


class Connection:
    def __init__(self, access: Access) -> None:
        self.access = access
        self._dialects: dict[tuple[str, str], Dialect] = {}
        self.rooms: dict[str, int] = {}  # by model: the tokens of a prompt, as learnt from one too long
        self._streams = 0
        self._client = openai.AsyncOpenAI(
            base_url=access.url,
            api_key=access.key or "none",
            max_retries=0,  # a retry of the SDK's own could be billed unseen by budgets and pauses
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=openai.DefaultAioHttpClient(
                verify=_tls_context(trust_env=not access.is_local),
                trust_env=not access.is_local,
                follow_redirects=False,
                limits=httpx2.Limits(max_connections=10_000, keepalive_expiry=4),
            ),
        )

    async def close(self) -> None:
        await self._client.close()

    async def send(
        self, conversation: Conversation, settings: Settings, live: list[str], accepted: Callable[[], None]
    ) -> Reply:
        """`live` receives the text as it comes. `accepted` is called when the endpoint starts to answer."""
        wire, origin = WIRES[settings.wire](), f"{settings.wire} {self.access.url} {settings.model}"
        dialect = self._dialects.setdefault(
            (settings.wire, settings.model),
            Dialect(is_openai=self.access.is_openai, is_openrouter=self.access.is_openrouter),
        )
        body = _common_fields(conversation, settings) | wire.body(conversation, settings, origin)
        dialect.ask_for_caching(body, conversation)
        body = dialect.adapt(body)
        extras = json.loads(settings.extra_body or "{}")
        cap = settings.max_output_tokens
        try:
            await self._exchange(wire, _merged(body, extras), settings, live, accepted)
            reply = wire.reply()
        except Failure as error:
            failure = error
        else:
            usage = wire.usage or _used(conversation, "".join(wire.written) or reply.text, cap, reply)
            return self._tidy(reply.model_copy(update={"usage": usage, "origin": origin}))
        # Made anew outside the handler, so that no traceback leads to the endpoint's own words.
        told = Failure(self._one_line(failure.message), failure.trouble, failure.wait)
        if name := dialect.learn(failure, body):  # what the user added is never left out
            told = Failure(f"the endpoint takes no {name}, so calls go without: {told}", Trouble.DIALECT)
        elif told.trouble is Trouble.REQUEST and any(field in failure.message for field in extras):
            told.trouble = Trouble.SETTING
        told.usage = wire.usage or _used_in_vain(conversation, "".join(wire.written), cap, failure)
        raise told

    async def _exchange(
        self, wire: Wire, body: Object, settings: Settings, live: list[str], accepted: Callable[[], None]
    ) -> None:
        try:
            async with asyncio.timeout(settings.call_timeout):
                response = await self._client.post(
                    self.access.url + wire.path,  # whole, which spares the SDK building it for each call
                    body=body,
                    cast_to=httpx2.Response,
                    stream=True,
                    options={"headers": self._headers()},
                )
                self._streams += 1
                try:
                    accepted()
                    await self._read(response, wire, live, settings.max_output_tokens)
                finally:
                    self._streams -= 1
                    await response.aclose()
        except openai.APIStatusError as error:
            trouble = complaint(error.body, error.status_code, error.response.headers)
        except Failure as failure:
            trouble = failure
        except TimeoutError:
            trouble = Failure(f"no complete reply in {settings.call_timeout:g} s", Trouble.DEADLINE)
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, OSError) as error:
            cause = error.__cause__ or error
            trouble = Failure(f"the connection to {self.access.host} failed: {cause or type(cause).__name__}")
        else:
            trouble = Failure("the reply ended before it was complete")
        if trouble.trouble is Trouble.CUT_OFF:
            wire.ending = "length"
        # If only the end of the stream is lost, the reply has been paid for and is whole.
        if not wire.ending:
            raise trouble

    async def _read(self, response: httpx2.Response, wire: Wire, live: list[str], cap: int) -> None:
        reader, room = EventReader(), SPARE_TEXT + TEXT_PER_TOKEN * cap
        async for block in response.aiter_bytes():
            shown = len(wire.written)
            for event in reader.feed(block):
                wire.take_event(event)
            if text := "".join(wire.written[shown:]):
                live.append(self.access.conceal(text))
            if reader.done or (wire.ending and wire.usage):
                return
            if (room := room - len(text)) < 0:
                raise Failure("the reply runs far past --max-output-tokens", Trouble.CUT_OFF)
            if reader.held + wire.unseen + len(wire.written) > SPARE_HELD + HELD_PER_TOKEN * cap:
                raise Failure("the reply is far larger than --max-output-tokens allows", Trouble.DEADLINE)
            backlog = len(block) >= BACKLOG_BYTES
            await asyncio.sleep(0 if backlog else min(LONGEST_NAP, NAP_PER_STREAM * self._streams))
        for event in reader.feed(b"\n\n"):
            wire.take_event(event)
        if not reader.is_stream:
            wire.take_whole(reader.whole())

    def _headers(self) -> dict[str, str | openai.Omit]:
        """The SDK would send the details of an OpenAI account to any endpoint."""
        if self.access.is_openai:
            return {}
        custom = [
            line.partition(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines()
        ]
        withheld = dict.fromkeys(
            ["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)], openai.omit
        )
        return {**withheld, "Authorization": f"Bearer {self.access.key or 'none'}"}

    def _tidy(self, reply: Reply) -> Reply:
        fields = self._clean(reply.model_dump())
        text, thoughts = split_thoughts(fields["text"])
        outcome: str = reply.outcome
        if outcome == "complete" and not (text.strip() or reply.tool_calls):
            outcome = "empty"
        fields |= {
            "text": text,
            "reasoning": "\n\n".join(filter(None, [fields["reasoning"], thoughts])),
            "outcome": outcome,
            "echo": fields["echo"] if reply.tool_calls else None,  # only a call of a tool has a next turn
        }
        return Reply.model_validate(fields)

    def _clean(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {mended(key): self._clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._clean(item) for item in value]
        return self.access.conceal(mended(value)) if isinstance(value, str) else value

    def _one_line(self, message: str) -> str:
        words = self.access.conceal_in_error(mended(message)).split()
        return "".join(filter(str.isprintable, " ".join(words)))[:LONGEST_MESSAGE]


def _common_fields(conversation: Conversation, settings: Settings) -> Object:
    """Reasoning models refuse sampling parameters, so none is sent unless the user set it."""
    fields: Object = {"model": settings.model, "stream": settings.stream}
    if settings.temperature is not None:
        fields["temperature"] = settings.temperature
    if conversation.tools and conversation.closing:
        fields["tool_choice"] = "none"
    return fields


def _merged(ours: Object, theirs: Object) -> Object:
    """Objects are merged, so that a thinking budget joins the effort under `reasoning`."""
    merged = ours | theirs
    for key in ours.keys() & theirs.keys():
        if isinstance(ours[key], dict) and isinstance(theirs[key], dict):
            merged[key] = _merged(ours[key], theirs[key])
    return merged


def _used(conversation: Conversation, written: str, cap: int, reply: Reply) -> Usage:
    """A reply that was cut off took the cap, or more where the server ignored it."""
    if reply.outcome != "cut_off":
        return likely_usage(conversation, written, cap)
    usage = likely_usage(conversation, written, len(written))
    return usage.model_copy(update={"output_tokens": max(cap, usage.output_tokens)})


def _used_in_vain(conversation: Conversation, written: str, cap: int, failure: Failure) -> Usage:
    if failure.trouble is Trouble.DEADLINE:  # the model may have been reasoning unseen all that time
        return likely_usage(conversation, "", cap).model_copy(update={"output_tokens": cap})
    return likely_usage(conversation, written, cap) if written else Usage()
