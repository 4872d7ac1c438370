"""One job's proposer: it words each request, holds the conversation, and reads the reply."""

from collections.abc import Awaitable, Callable, Sequence

from engine.candidates import Proposal
from engine.errors import InfrastructureError, JobBudgetSpent
from engine.events.calls import ToolCall, ToolUsed
from engine.journal import Journal, together
from engine.proposers.model.messages import Conversation, Reply, ToolResult, ToolSpec
from engine.proposers.model.prompts import Prompts
from engine.proposers.model.reading.replies import read_abstraction, read_proposal
from engine.proposers.model.reading.values import find_arguments, find_inputs
from engine.proposers.requests import Abstraction, AbstractionRequest, InputRequest, ProposalRequest, Tool
from engine.values import Json, storable

MOST_TOOL_CALLS = 20  # in one reply
LONGEST_TOOL_RESULT = 24_000  # characters

Caller = Callable[[str, Conversation], Awaitable[Reply]]

_USELESS = {"empty": "empty", "cut_off": "cut off before any answer", "refused": "a refusal"}


class ModelProposer:
    def __init__(self, call: Caller, journal: Journal, prompts: Prompts, max_steps: int) -> None:
        self._call = call
        self._journal = journal
        self._prompts = prompts
        self._max_steps = max_steps
        self._productive = False
        self._useless: set[str] = set()  # what was wrong with the replies that held nothing

    async def propose(
        self, path: str, request: ProposalRequest, tools: Sequence[Tool] = ()
    ) -> list[Proposal]:
        opening = Conversation(
            messages=(self._prompts.proposal(request, with_tools=bool(tools)),),
            tools=tuple(
                ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)
                for tool in tools
            ),
        )

        async def one(slot: int) -> Proposal | JobBudgetSpent:
            try:
                call, reply = await self._converse(f"{path}/slot{slot}", opening, tools)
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
        """A job whose model never said anything has not been tried, so it must not count as failed."""
        if self._useless and not self._productive:
            hint = "; raise --max-output-tokens" if _USELESS["cut_off"] in self._useless else ""
            raise InfrastructureError(
                f"every reply of the model was {' or '.join(sorted(self._useless))}{hint}", start_afresh=True
            )

    async def _converse(
        self, path: str, conversation: Conversation, tools: Sequence[Tool]
    ) -> tuple[str, Reply]:
        """The path of the conversation's last call, and its reply."""
        step = 1
        while True:
            call = f"{path}/call{step}"
            reply = await self._ask(call, conversation)
            if not (tools and reply.tool_calls and reply.outcome == "complete") or step >= self._max_steps:
                return call, reply
            results = [
                await self._use(f"{call}/tool{place}", wanted, tools if place <= MOST_TOOL_CALLS else ())
                for place, wanted in enumerate(reply.tool_calls, 1)
            ]
            conversation, step = conversation.then(reply, *results), step + 1
            if step == self._max_steps:
                conversation = conversation.then(self._prompts.last_step()).model_copy(
                    update={"closing": True}
                )

    async def _ask(self, path: str, conversation: Conversation) -> Reply:
        try:
            reply = await self._call(path, conversation)
        except JobBudgetSpent as spent:
            if not (self._productive or self._useless):  # it all went on tries that failed
                raise InfrastructureError(str(spent)) from None
            raise
        if reply.has_content:
            self._productive = True
        else:
            self._useless.add(_USELESS.get(reply.outcome) or f"an error ({reply.text})")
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
