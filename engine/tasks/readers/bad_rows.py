"""Setting aside the few rows that cannot be examples. Many are a sign that the file is misread."""

import re
from dataclasses import replace

from engine.errors import UserError
from engine.puzzle import Comparison
from engine.quoting import brief, count
from engine.tasks.readers.cases import Case, Cases
from engine.tasks.reading import SetAside
from engine.values import canonical

MOST_BAD_SHARE = 0.05
_FEWEST_ROWS_TO_SPARE_A_PAIR = 10
_MOST_NAMED = 10
_MOST_RIVALS = 5  # different outputs of one input among which a majority is sought


def without_bad_rows(cases: Cases, comparison: Comparison) -> Cases:
    needing_outputs = cases.train + (cases.test if any(case.answered for case in cases.test) else [])
    faults = [*cases.faults]
    missing = "the output is missing"
    if cases.output_name:
        missing += f" from {brief(cases.output_name)}; fill it, or give --output-column"
    faults += [SetAside(place=case.place, reason=missing) for case in needing_outputs if not case.answered]
    refusals = [f"{fault.place}: {fault.reason}" for fault in sorted(faults, key=order)[:1]]
    by_input: dict[str, list[Case]] = {}
    for case in needing_outputs:
        if case.answered:
            by_input.setdefault(case.key, []).append(case)
    for group in by_input.values():
        for case, other in _contradicted(group, comparison):
            first, second = sorted((case, other), key=group.index) if not refusals else (case, other)
            outputs = f"{brief(first.output, 40)} and {brief(second.output, 40)}"
            clash = f"the input {brief(case.input, 40)} has the outputs {outputs}"
            faults.append(SetAside(place=case.place, reason=f"it contradicts {other.place}: {clash}"))
            refusals = refusals or [f"{first.place} and {second.place} contradict each other: {clash}"]
    if not faults:
        return cases
    rows = len(cases.train) + len(cases.test) + len(cases.faults)
    if len(faults) > max(MOST_BAD_SHARE * rows, 2 * (rows >= _FEWEST_ROWS_TO_SPARE_A_PAIR)):
        raise UserError(f"{refusals[0]} ({len(faults):,} of {count(rows, 'row')} cannot be used)")
    places = [fault.place for fault in sorted(faults, key=order)]
    named = ", ".join(places[:_MOST_NAMED]) + (", …" if places[_MOST_NAMED:] else "")
    bad = set(places)
    return replace(
        cases,
        train=[case for case in cases.train if case.place not in bad],
        test=[case for case in cases.test if case.place not in bad],
        faults=faults,
        warnings=[*cases.warnings, f"{count(len(faults), 'row')} of {rows:,} set aside as unusable: {named}"],
    )


def order(row: SetAside) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", row.place)]


def _contradicted(group: list[Case], comparison: Comparison) -> list[tuple[Case, Case]]:
    """Of cases with one input, those outside the majority (all, if there is none), each with a rival."""
    if len(group) == 1:
        return []

    def agree(one: Case, other: Case) -> bool:
        return comparison.matches(one.output, other.output)

    for leader in list({canonical(case.output): case for case in group}.values())[:_MOST_RIVALS]:
        dissent = [case for case in group if not agree(leader, case)]
        if 2 * len(dissent) < len(group):
            return [(case, leader) for case in dissent]
    return [(case, dissent[0] if agree(leader, case) else leader) for case in group]
