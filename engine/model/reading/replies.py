"""From a reply to what was asked for."""

import ast
import re
from collections.abc import Sequence

from engine.candidates import Candidate, Helper, Proposal
from engine.model.messages import Reply
from engine.model.reading.code import fenced_blocks, find_program, with_needs
from engine.model.reading.grids import find_grids
from engine.model.reading.statements import statements
from engine.model.reading.thoughts import conclusion, reasoning, tagged
from engine.proposers.requests import Abstraction, ProposalRequest

LONGEST_REASONING = 8000  # characters that a candidate keeps and passes on; the call's record has them all
LONGEST_RULE = 600

_HELPERS = re.compile(r"<helpers>(.*?)(?=</helpers>|<program\b|\Z)", re.DOTALL)
_PROGRAM = re.compile(r"<program\b[^<>\d]{0,20}(\d{1,4})[^<>]{0,5}>(.*?)(?=</?program\b|\Z)", re.DOTALL)
_WANTED = {"program": "program", "answer": "grid", "either": "program or grid"}
_PROBLEMS = {
    "complete": "the reply holds no {}",
    "cut_off": "the reply was cut off at the output cap, with no {} in it",
    "empty": "the reply was empty",
    "refused": "the model refused to answer",
    "rejected": "the prompt and the output cap do not fit the model's context",
}


def read_proposal(reply: Reply, request: ProposalRequest, call: str) -> Proposal:
    text = reply.text if reply.has_content else ""
    thoughts = reasoning(text) if "<reasoning>" in text or "```" in text or "<output" in text else ""
    fields = _contents(text, request) or {"problem": _PROBLEMS[reply.outcome].format(_WANTED[request.want])}
    proposal = Proposal(
        reasoning=(thoughts or reply.reasoning)[-LONGEST_REASONING:],
        parents=tuple(parent.id for parent in request.parents),
        call=call,
        explanation=tagged(text, "rule")[:LONGEST_RULE],
        doubt=tagged(text, "doubt")[:LONGEST_RULE],
    )
    return proposal.model_copy(update=fields)


def _contents(text: str, request: ProposalRequest) -> dict[str, object]:
    entry, count = request.puzzle.entry, len(request.puzzle.test_inputs)
    # A reply with both has its program checked, unless that is only a draft inside its reasoning.
    has_grid = request.want == "either" and count and any(find_grids(text, count, tagged_only=True))
    if request.want != "answer" and (source := find_program(conclusion(text) if has_grid else text, entry)):
        return {"source": source}
    if (
        request.want != "program"
        and count
        and any(grids := find_grids(text, count, tagged_only=request.session))
    ):
        return {"answers": (*grids, *[None] * (count - len(grids)))}
    return {}


def read_abstraction(reply: Reply, programs: Sequence[Candidate], entry: str) -> Abstraction:
    text = conclusion(reply.text) if reply.has_content else ""
    rewritten = {
        programs[int(number) - 1].id: source
        for number, body in _PROGRAM.findall(text)
        if 1 <= int(number) <= len(programs) and (source := find_program(body, entry))
    }
    helpers_part = "\n".join(_HELPERS.findall(text))
    blocks = fenced_blocks(helpers_part or text.partition("<program")[0]) or [helpers_part]
    offered = [each for block in blocks for each in statements(block)]
    # A helper carries its imports and constants. Other helpers are linked in by name.
    support = [(node, source) for node, source in offered if not isinstance(node, ast.FunctionDef)]
    helpers = {
        node.name: Helper(name=node.name, source=with_needs(source, support))
        for node, source in offered
        if isinstance(node, ast.FunctionDef) and node.name != entry
    }
    return Abstraction(
        helpers=tuple(helpers.values()),
        rewritten={name: with_needs(source, support) for name, source in rewritten.items()},
    )
