"""What a proposer is told at the start of a job, which can be known before the job runs."""

from dataclasses import dataclass

from engine.proposers.requests import InputRequest, ProposalRequest
from engine.puzzle import Puzzle


@dataclass(frozen=True)
class Opening:
    """A job's first request, for a dry run."""

    request: ProposalRequest | InputRequest
    with_tools: bool = False
    parents: int = 0  # the most that a later prompt shows
    grows: bool = False  # later prompts carry tool results, oracle answers or helpers, of any length


def hides_range(puzzle: Puzzle) -> bool:
    """IO2Code's protocol tells a model the shape of an input, but not its bounds."""
    return puzzle.comparison.rule == "io2code"
