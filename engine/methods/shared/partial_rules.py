"""What a model is told of a search that went first and did not solve the task."""

from collections.abc import Iterable

from engine.candidates import Candidate


def partial_rule(found: Iterable[Candidate]) -> tuple[str, ...]:
    """A convincing rule that falls short, in words. A doubtful fit is mostly tables, and would mislead."""
    for program in found:
        passed = sum(trial.passed for trial in program.trials)
        if program.convincing and program.explanation and 0 < passed < len(program.trials):
            share = f"{passed} of the {len(program.trials)} examples"
            return (
                f"A search found a rule that explains {share}, and may be a start: {program.explanation}",
            )
    return ()
