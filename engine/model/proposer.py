"""One job's proposer: it words each request, holds the conversation, and reads the reply."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache

from engine.candidates import Proposal
from engine.errors import InfrastructureError, JobBudgetSpent, NoCallAfforded
from engine.events.calls import ToolCall, ToolUsed
from engine.journal import Journal, together
from engine.model.messages import Conversation, Reply, ToolResult, ToolSpec
from engine.model.prompts import Prompts
from engine.model.reading.replies import read_abstraction, read_proposal
from engine.model.reading.values import find_arguments, find_inputs
from engine.proposers.requests import (
    Abstraction,
    AbstractionRequest,
    InputRequest,
    ProposalRequest,
    Tool,
    Traits,
)
from engine.values import Json, storable

MOST_TOOL_CALLS = 20  # in one reply
LONGEST_TOOL_RESULT = 24_000  # characters

Caller = Callable[[str, Conversation], Awaitable[Reply]]

_USELESS = {"empty": "empty", "cut_off": "cut off before any answer", "refused": "a refusal"}


class ModelProposer:
    traits = Traits()

    def __init__(self, call: Caller, journal: Journal, prompts: Prompts, max_steps: int) -> None:
        self._call = call
        self._journal = journal
        self._prompts = prompts
        self._max_steps = max_steps
        self._outcomes: set[str] = set()  # what was wrong with each reply; "" for one that held something
        self._solving_outcomes: set[str] = set()  # of those that were asked for a program or an answer

    async def propose(
        self, path: str, request: ProposalRequest, tools: Sequence[Tool] = ()
    ) -> list[Proposal]:
        tools = tools if self._max_steps > 1 else ()  # no call would be left to read their results
        specs = tuple(
            ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)
            for tool in tools
        )

        @cache
        def opening(slot: int) -> Conversation:
            prompt = self._prompts.proposal(request, with_tools=bool(tools), slot=slot)
            return Conversation(messages=(prompt,), tools=specs)

        async def one(slot: int) -> Proposal | JobBudgetSpent:
            try:
                # Rivals that were asked alike would mostly be one program, paid for several times.
                conversation = opening(slot if request.rivals else 1)
                call, reply = await self._converse(f"{path}/slot{slot}", conversation, tools)
            except JobBudgetSpent as spent:
                return spent
            return read_proposal(reply, request, call)

        results = await together(one(slot) for slot in range(1, request.count + 1))
        proposals = [each for each in results if isinstance(each, Proposal)]
        if not proposals and results and isinstance(results[0], JobBudgetSpent):
            raise results[0]
        return proposals

    async def choose_inputs(self, path: str, request: InputRequest) -> list[Json]:
        reply = await self._ask(f"{path}/choose", Conversation(messages=(self._prompts.inputs(request),)))
        return find_inputs(reply.text) if reply.has_content else []

    async def abstract(self, path: str, request: AbstractionRequest) -> Abstraction:
        conversation = Conversation(messages=(self._prompts.abstraction(request),))
        reply = await self._ask(f"{path}/abstract", conversation)
        return read_abstraction(reply, request.programs, request.puzzle.entry)

    def check_productive(self) -> None:
        """A job whose model never had a go at the task must not count as having failed it."""
        outcomes = self._solving_outcomes or self._outcomes
        if outcomes and "" not in outcomes:
            which = "every reply" if "" not in self._outcomes else "when asked for a program, every reply"
            hint = "; raise --max-output-tokens" if _USELESS["cut_off"] in outcomes else ""
            raise InfrastructureError(
                f"{which} of the model was {' or '.join(sorted(outcomes))}{hint}", start_afresh=True
            )

    async def _converse(
        self, path: str, conversation: Conversation, tools: Sequence[Tool]
    ) -> tuple[str, Reply]:
        """The path of the conversation's last call, and its reply."""
        step = 1
        while True:
            call = f"{path}/call{step}"
            reply = await self._ask(call, conversation)
            self._solving_outcomes.add(_fault(reply))
            if not (tools and reply.tool_calls and reply.outcome == "complete") or step >= self._max_steps:
                return call, reply
            results = [
                await self._use(f"{call}/tool{place}", wanted, tools if place <= MOST_TOOL_CALLS else ())
                for place, wanted in enumerate(reply.tool_calls, 1)
            ]
            if any(tool.ends_conversation() for tool in tools):
                return call, reply
            conversation, step = conversation.then(reply, *results), step + 1
            if step == self._max_steps:
                conversation = conversation.then(self._prompts.last_step()).model_copy(
                    update={"closing": True}
                )

    async def _ask(self, path: str, conversation: Conversation) -> Reply:
        try:
            reply = await self._call(path, conversation)
        except JobBudgetSpent as spent:
            if not self._outcomes:  # it all went on tries that failed
                raise NoCallAfforded(str(spent)) from None
            raise
        self._outcomes.add(_fault(reply))
        return reply

    async def _use(self, path: str, call: ToolCall, tools: Sequence[Tool]) -> ToolResult:
        by_name = {tool.name: tool for tool in tools}
        if not tools:
            result = f"Error: not run, since one reply may make only {MOST_TOOL_CALLS} calls."
        elif call.name not in by_name:
            result = f"Error: there is no such tool. The tools are {', '.join(by_name)}."
        elif (arguments := find_arguments(call.arguments)) is None:
            result = "Error: the arguments must be one JSON object."
        else:
            result = storable(await by_name[call.name].run(path, arguments))
        if len(result) > LONGEST_TOOL_RESULT:
            result = f"{result[:LONGEST_TOOL_RESULT]}\n... (cut short)"
        await self._journal.note(
            path, ToolUsed(path=path, name=call.name, arguments=call.arguments, result=result)
        )
        return ToolResult(call_id=call.id, text=result)


def _fault(reply: Reply) -> str:
    return "" if reply.has_content else _USELESS.get(reply.outcome) or f"an error ({reply.text})"
