"""One job's calls: each is admitted, tried until it gives a reply, charged and journalled."""

import asyncio
import json
import math
import random
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property, partial

from engine.errors import InfrastructureError, RunHalted
from engine.events.calls import CallFailed, ModelCalled
from engine.journal import Effect, Journal
from engine.model.budget import Amount, Ledger, reservation
from engine.model.connection import Connection
from engine.model.failures import Failure, Trouble
from engine.model.messages import Conversation, Reply, Usage
from engine.model.prices import Price
from engine.model.salvage import stand_in
from engine.model.throttle import Throttle
from engine.model.tokens import likely_input_tokens
from engine.model.trimming import trimmed
from engine.settings import Settings
from engine.values import canonical, digest

LONGEST_BACK_OFF = 60
LONGEST_ASKED_WAIT = 900
LONGEST_CONTEXT = 128_000  # tokens; where a model takes more, each turn that uses it is dearer
CONTEXT_SHARE = 0.8  # of the room that there seems to be, since our counts of tokens are guesses

# The fields of --extra-body that leave a reply as it is.
_ROUTE = {"provider", "service_tier", "user", "metadata"}
_HALTS = {
    Trouble.KEY: "{host} refused the key ({said}); check {s.api_key_env}, then resume",
    Trouble.CREDIT: "the account at {host} is out of credit or at its spending limit ({said}); "
    "see to that, then resume",
    Trouble.ALLOWANCE: "one call, with its output cap, is more than {host} allows this account in a minute "
    "({said}); resume with a lower --max-output-tokens",
    Trouble.MODEL: "{host} does not serve model {s.model!r} ({said}); "
    "check --model, --base-url and --wire, then resume",
    Trouble.WIRE: "{host} wants the other protocol ({said}); resume with --wire responses",
    Trouble.SETTING: "{host} refused a setting ({said}); change it and resume",
}


@dataclass(frozen=True)
class Line:
    """The endpoint as it is set up at one moment. A try keeps to one, whatever a resume changes meanwhile."""

    settings: Settings
    connection: Connection
    price: Price | None

    @cached_property
    def stamp(self) -> str:
        """Marks a reply as this voice's."""
        return digest(voice(self.settings))

    def cost(self, usage: Usage, at: datetime) -> float | None:
        return self.price.cost(usage, at) if self.price else usage.billed

    def fitted(self, conversation: Conversation) -> Conversation:
        """What is sent. A record goes by the whole conversation, so it outlives a change of limits."""
        if len(conversation.messages) == 1:
            return conversation
        listed = self.price.listed.context_window if self.price and self.price.listed else None
        room = min(LONGEST_CONTEXT, (listed or math.inf) - self.settings.max_output_tokens)
        room = min(room, self.connection.rooms.get(self.settings.model, math.inf))
        return trimmed(conversation, int(CONTEXT_SHARE * room))


@dataclass(frozen=True)
class Shared:
    """What a job's calls have in common with those of other jobs."""

    line: Callable[[], Line]  # the latest for the job's voice
    ledger: Ledger
    throttle: Throttle
    earlier: Sequence[Effect] = ()  # of another run, under --reuse


def voice(settings: Settings) -> str:
    """Who answers. The route to the model and the limits on it are left out: they may change freely."""
    extras = {
        key: value for key, value in json.loads(settings.extra_body or "{}").items() if key not in _ROUTE
    }
    return canonical(
        [settings.model, settings.reasoning_effort, settings.temperature, *filter(None, [extras])]
    )


class _Outdated(Exception):
    """A resume changed the settings while this try was queued."""


class Call:
    def __init__(
        self, shared: Shared, journal: Journal, job: int, path: str, conversation: Conversation
    ) -> None:
        self._shared, self._journal, self._job = shared, journal, job
        self._path, self._conversation = path, conversation
        self._tries = 0
        self._failures = 0  # the tries that count against --retries
        self._successes_seen = shared.throttle.successes
        self._retry_in = 0.0

    async def make(self) -> Reply:
        if self._shared.earlier and (reply := await self._reuse(self._shared.line().settings)):
            return reply
        while True:
            try:
                return await self._once(self._shared.line())
            except _Outdated:
                continue
            except Failure as failure:
                doing = "rate limit" if failure.trouble is Trouble.RATE else "retry"
            await self._journal.wait(self._path, self._retry_in, doing)

    async def _reuse(self, settings: Settings) -> Reply | None:
        """An earlier run's whole reply to this request. The path counts too: slots must not share one."""
        request = _identity(self._conversation, settings)
        wanted = (self._path, digest(request))
        replies = (
            Reply.model_validate_json(effect.result)
            for effect in self._shared.earlier
            if (effect.path, effect.request_hash) == wanted
        )
        cap = settings.max_output_tokens
        whole = [each for each in replies if each.outcome == "complete" and each.usage.output_tokens <= cap]
        if not whole:
            return None
        fact = self._fact(whole[0], settings.model).model_copy(update={"reused": True})
        work = partial(asyncio.sleep, 0, whole[0])
        return await self._journal.effect(
            self._path, request, Reply, work, doing="model", facts=lambda _: [fact]
        )

    async def _once(self, line: Line) -> Reply:
        settings, fitted = line.settings, cache(partial(line.fitted, self._conversation))
        return await self._journal.effect(
            self._path,
            _identity(self._conversation, settings),
            Reply,
            lambda: self._try(line, fitted()),
            doing="model",
            facts=lambda reply: [self._fact(reply, settings.model)],
            admission=lambda: self._admission(line, fitted()),
            stand_in=partial(stand_in, self._path, self._conversation, settings.model, line.stamp),
        )

    @asynccontextmanager
    async def _admission(self, line: Line, sent: Conversation) -> AsyncIterator[None]:
        shared, most = self._shared, reservation(sent, line.settings, line.price)
        async with shared.ledger.reserve(self._job, most), shared.throttle.slot():
            latest = shared.line()
            if (line.settings, line.connection) != (latest.settings, latest.connection):
                raise _Outdated
            yield

    async def _try(self, line: Line, sent: Conversation) -> Reply:
        throttle, live = self._shared.throttle, self._journal.activities[self._path].text
        at, started, started_in_round = datetime.now(UTC), time.monotonic(), throttle.round
        try:
            reply = await line.connection.send(sent, line.settings, live, throttle.accepted)
            throttle.succeeded()
        except Failure as failure:
            if failure.trouble is Trouble.RATE:
                throttle.slow_down(started_in_round)
            if failure.trouble is Trouble.TOO_LONG and self._can_shorten(line, sent):
                failure.trouble = Trouble.DIALECT
            if failure.trouble not in (Trouble.TOO_LONG, Trouble.POLICY):
                raise await self._give_up_or_retry(failure, line, at) from None
            # The same request would meet the same answer, but the job's other requests may not.
            too_long = failure.trouble is Trouble.TOO_LONG
            reply = Reply(
                text=failure.message, outcome="rejected" if too_long else "refused", usage=failure.usage
            )
        cost = line.cost(reply.usage, at)
        self._shared.ledger.charge(self._job, Amount.of(reply.usage.tokens, cost))
        stamps = {"cost": cost, "seconds": time.monotonic() - started, "voice": line.stamp}
        return reply.model_copy(update=stamps)

    def _can_shorten(self, line: Line, sent: Conversation) -> bool:
        """If so, this and later conversations are cut to less than what was just too long."""
        size, rooms = likely_input_tokens(sent), line.connection.rooms
        if likely_input_tokens(trimmed(self._conversation, 0)) >= size:
            return False
        rooms[line.settings.model] = min(size, rooms.get(line.settings.model, size))
        return True

    async def _give_up_or_retry(self, failure: Failure, line: Line, at: datetime) -> Exception:
        """Store the failure, and return what to raise: the failure itself if there is to be another try."""
        verdict = self._verdict(failure, line)
        if isinstance(verdict, RunHalted):
            self._shared.throttle.refuse(str(verdict))
        cost = line.cost(failure.usage, at) or 0.0
        self._shared.ledger.charge(self._job, Amount.of(failure.usage.tokens, cost))
        await self._journal.announce(
            CallFailed(
                path=self._path,
                reason=failure.message,
                retry_in=self._retry_in if verdict is failure else None,
                tokens=failure.usage.tokens,
                cost=cost,
            )
        )
        return verdict

    def _verdict(self, failure: Failure, line: Line) -> Exception:
        settings, trouble = line.settings, failure.trouble
        if trouble in _HALTS:
            return RunHalted(
                _HALTS[trouble].format(host=line.connection.access.host, said=failure, s=settings)
            )
        if trouble is Trouble.REQUEST:
            return InfrastructureError(f"the endpoint refused a request ({failure})")
        if trouble is Trouble.DIALECT:
            self._retry_in = 0.0
            return failure
        self._tries += 1
        self._failures += not (trouble is Trouble.RATE and self._merely_queueing())
        if self._failures > settings.retries:
            tries = "once" if self._tries == 1 else f"{self._tries} times"
            return InfrastructureError(f"a model call failed {tries} ({failure})")
        back_off = min(LONGEST_BACK_OFF, settings.retry_wait * 2 ** min(30, self._tries - 1))
        self._retry_in = max(
            back_off * random.uniform(0.75, 1.25), min(failure.wait or 0, LONGEST_ASKED_WAIT)
        )
        return failure

    def _merely_queueing(self) -> bool:
        """A rate limit is no outage while other calls get through, or while fewer could be sent."""
        throttle = self._shared.throttle
        seen, self._successes_seen = self._successes_seen, throttle.successes
        return seen != throttle.successes or not throttle.at_its_lowest

    def _fact(self, reply: Reply, model: str) -> ModelCalled:
        return ModelCalled(
            path=self._path,
            model=model,
            prompt=self._conversation.news(),
            reply=reply.text,
            reasoning=reply.reasoning,
            tool_calls=reply.tool_calls,
            outcome=reply.outcome,
            input_tokens=reply.usage.input_tokens,
            output_tokens=reply.usage.output_tokens,
            cached_tokens=reply.usage.cached_tokens,
            reasoning_tokens=reply.usage.reasoning_tokens,
            estimated=reply.usage.estimated,
            cost=reply.cost,
            seconds=reply.seconds,
        )


def _identity(conversation: Conversation, settings: Settings) -> str:
    said = conversation.model_dump(
        include={"messages": {"__all__": {"text", "pictures", "tool_calls"}}, "tools": True}
    )
    return canonical([voice(settings), said])
