"""The tactics, in the order that they run at each level. To add one, write a generator and list it here."""

from collections.abc import Callable

from engine.search.functions.attempt import Tactic
from engine.search.functions.curves.tactics import curves
from engine.search.functions.digits.fields import bit_fields
from engine.search.functions.digits.tactics import checksums, valid_codes
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS, is_list, is_sequence
from engine.search.functions.tactics import (
    edits,
    elementwise,
    expansions,
    filters,
    groups,
    integers,
    intermediates,
    last_step,
    linear,
    lookup,
    mappings,
    mistakes,
    quantifiers,
    rates,
    readings,
    refills,
    repairs,
    rewrites,
    selection,
    slices,
    structure,
    text,
    validity,
)
from engine.search.functions.tactics.bands import banded, whole_units
from engine.search.functions.tactics.cases import cases
from engine.search.functions.tactics.defaults import defaulted
from engine.search.functions.tactics.equalities import equalities
from engine.search.functions.tactics.flags import flagged
from engine.search.functions.tactics.item_values import valued_items
from engine.search.functions.tactics.long_formulas import long_formulas
from engine.search.functions.tactics.long_tests import long_tests
from engine.search.functions.tactics.loops import (
    recurrences,
    running,
    sequences,
    stacks,
    stretches,
    tables,
    until,
)
from engine.search.functions.tactics.points import points
from engine.search.functions.tactics.splices import spliced
from engine.search.functions.tactics.streaks import streaks
from engine.search.functions.tactics.textbook import textbook_formulas
from engine.search.functions.tactics.worded_numbers import numbers_in_wording


def _of(*kinds: str) -> Callable[[Goal], bool]:
    return lambda goal: goal.kind in kinds


def _exact(*kinds: str) -> Callable[[Goal], bool]:
    return lambda goal: goal.kind in kinds and not goal.slack


def _list(goal: Goal) -> bool:
    return is_list(goal.kind)


def _sequence(goal: Goal) -> bool:
    return is_sequence(goal.kind)


def _varied_text(goal: Goal) -> bool:
    return goal.kind == "str" and not goal.has_labels


def _uniform(goal: Goal) -> bool:
    return goal.kind != "mixed" and not goal.slack


def _any(goal: Goal) -> bool:
    return True


# These cost little for each row, however long it is, so they also get more rows than the others can afford.
ON_MESSAGES = (
    Tactic(checksums, _exact("int", "str", "[int]"), 7, once=True),
    Tactic(valid_codes, _of("bool"), 9, once=True),
    Tactic(bit_fields, _of(*NUMBERS, "bool"), 7, once=True),
    Tactic(valued_items, _of(*NUMBERS), 9, once=True, deepens=True),
)
TACTICS = (
    Tactic(repairs.refitted, _any, 3, once=True, is_robust=True),
    Tactic(mistakes.exactly, lambda goal: goal.is_noisy and bool(goal.slack)),
    Tactic(mistakes.from_some_rows, lambda goal: goal.spare > 0, 4),
    Tactic(text.concatenation, _of("str"), once=True),
    Tactic(rewrites.encoded, _of("str"), 4, once=True),
    Tactic(rewrites.replaced, _varied_text, 4, once=True),
    Tactic(rewrites.substituted, _of("str"), 5, once=True),
    Tactic(readings.calendar_facts, _exact("int", "bool"), once=True),
    Tactic(readings.written_number, _exact(*NUMBERS), once=True),
    Tactic(readings.occurrences, _exact("int"), once=True),
    Tactic(last_step.before_comprehensions, _uniform, 4, deepens=True),
    Tactic(lookup.enumerated, _any, deepens=True),
    Tactic(last_step.after_comprehensions, _uniform, 4, deepens=True),
    Tactic(validity.matching_pattern, _any, 4, once=True),
    Tactic(equalities, _of("bool"), 3, deepens=True),
    Tactic(long_tests, _of("bool"), 6, deepens=True),
    Tactic(stretches.containment, _of("bool"), 5, once=True),
    Tactic(lookup.comparisons, _of("bool"), 3, deepens=True),
    Tactic(structure.two_outcomes, _any, 3, deepens=True),
    Tactic(lookup.combinations_of_two, _exact(*NUMBERS), 3, deepens=True),
    Tactic(integers.exact_polynomial, _exact("int"), 3, once=True),
    Tactic(linear.linear, _of(*NUMBERS), 3, deepens=True),
    Tactic(whole_units, _exact("int"), 5, once=True),
    Tactic(linear.polynomial, _of(*NUMBERS), 6),
    Tactic(linear.modular, _exact("int"), 3),
    Tactic(long_formulas, _exact(*NUMBERS), 9, deepens=True),
    *ON_MESSAGES,
    Tactic(textbook_formulas, _of(*NUMBERS), 8, once=True, is_robust=True),
    Tactic(rates.per_unit, _of(*NUMBERS), 6, deepens=True, is_robust=True),
    Tactic(curves, _of("float"), 8, is_robust=True),
    Tactic(structure.conversions, _exact("float", "str"), 3),
    Tactic(structure.powers, _exact("int"), 5, deepens=True),
    Tactic(filters.conditional_totals, _exact(*NUMBERS), 9, deepens=True),
    Tactic(streaks, _exact("int"), 7, once=True, is_robust=True),
    Tactic(structure.rounded, _exact(*NUMBERS), 4, is_robust=True),
    Tactic(selection.extreme_item, _any, 6, deepens=True),
    Tactic(selection.first_match, _any, 6, deepens=True),
    Tactic(selection.grouped, _of("dict"), 6, deepens=True),
    Tactic(mappings.record, _of("dict"), deepens=True),
    Tactic(mappings.mapping, _of("dict"), deepens=True),
    Tactic(slices.sliced, _sequence, 3, deepens=True),
    Tactic(spliced, _list, 5, deepens=True),
    Tactic(numbers_in_wording, _of("str"), 4, deepens=True),
    Tactic(text.other_base, _of("str"), 5),
    Tactic(sequences.unfolded, _of("[int]", "[float]"), 10),
    Tactic(flagged, _of("[str]"), 8),
    Tactic(elementwise.mapped, _list, 3, deepens=True),
    Tactic(elementwise.filtered, _list, 4, deepens=True),
    Tactic(elementwise.sorted_by_key, _list, 4, deepens=True),
    Tactic(refills.refilled, _of("str", "[int]", "[str]"), 12),
    Tactic(filters.positions, _of("[int]"), 5, deepens=True),
    Tactic(elementwise.filtered_and_mapped, _list, 5, deepens=True),
    Tactic(filters.filtered_in_any_order, _of("[int]", "[float]", "[str]"), 5, deepens=True),
    Tactic(selection.field_of_chosen, _list, 7, deepens=True),
    Tactic(structure.padded, _list, 7),
    Tactic(structure.members, _list, 3, deepens=True),
    Tactic(text.affixes, _varied_text, 5, deepens=True),
    Tactic(expansions.flattened, _sequence, 6),
    Tactic(expansions.joined_parts, _sequence, 6, deepens=True),
    Tactic(spliced, _varied_text, 8, deepens=True),
    Tactic(text.fields, _varied_text, 8),
    Tactic(readings.digit_by_digit, _exact("int"), 6),
    Tactic(running.running_state, _of("[int]", "[float]"), 7),
    Tactic(running.carried, _of("[int]"), 9),
    Tactic(recurrences.recurrence, _exact("int"), 7),
    Tactic(until.repeated_step, _exact(*NUMBERS), 8),
    Tactic(stacks.nesting, _any, 6, once=True),
    Tactic(stacks.cancelling, _any, 10),
    Tactic(stacks.postfix, _of(*NUMBERS, "[int]"), 20),
    Tactic(tables.tabulated, _exact("int"), 14),
    Tactic(tables.long_recurrence, _exact("int"), 14),
    Tactic(stretches.over_parts, _of("int", "bool", "str", "[int]"), 8),
    Tactic(edits.edited, _uniform, 6),
    Tactic(quantifiers.quantified_pairs, _of("bool"), 9, deepens=True),
    Tactic(groups.ordinary_rows, _any, 5, is_robust=True, deepens=True),
    Tactic(defaulted, _of("mixed"), 6, deepens=True),  # the usual guards cost far less than `cases` does
    Tactic(groups.between_limits, _exact(*NUMBERS), 9, is_robust=True),
    Tactic(banded, _of(*NUMBERS, "str"), 7, once=True, is_robust=True),
    Tactic(points, _exact(*NUMBERS), 10, once=True, is_robust=True),
    Tactic(groups.rate_table, _of(*NUMBERS, "str"), 8, is_robust=True),
    Tactic(groups.by_category, _any, 5, is_robust=True),
    Tactic(repairs.missing_case, _any, 8, is_robust=True),
    Tactic(cases, _any, 4, is_robust=True),
    Tactic(defaulted, _any, 6),
    Tactic(curves, _of("int"), 16, is_robust=True),  # slow, and whole numbers mostly follow the rules above
    # These make a goal of nearly any text, so they come after the cheaper ways to split the rows.
    Tactic(elementwise.joined_items, _of("str"), 5, deepens=True),
    Tactic(expansions.rewritten_characters, _varied_text, 8),
    Tactic(text.padding, _varied_text, 5),
    Tactic(repairs.built_on, _any, 6, is_robust=True),
    Tactic(rates.adjusted, _of(*NUMBERS), 8, is_robust=True),
    Tactic(intermediates.via_intermediates, lambda goal: goal.kind in (*NUMBERS, "str") or _list(goal), 6),
)
