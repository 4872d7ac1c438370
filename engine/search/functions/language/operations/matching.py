"""Cutting and rewriting a text by delimiters, regular expressions and tables."""

import re

from engine.search.functions.language.primitive import Primitive as P

LONGEST_MATCHED = 2000  # characters; some patterns take quadratic time

PRIMITIVES = (
    P(
        "find_all",
        "re.findall({1}, {0})",
        "the matches of {1} in {0}",
        when="len({0}) <= LONGEST_MATCHED",
        noun="matches",
    ),
    P(
        "split_at_matches",
        "re.split({1}, {0})",
        "the parts of {0} split at {1}",
        when="len({0}) <= LONGEST_MATCHED",
        noun="parts",
    ),
    P(
        "substitute",
        "re.sub({1}, {2}, {0})",
        "{0} with each match of {1} replaced by {2}",
        when="len({0}) <= LONGEST_MATCHED",
        noun="text",
    ),
    P("has_match", "bool(re.search({1}, {0}))", "{0} holds {1}", when="len({0}) <= LONGEST_MATCHED"),
    P("is_match", "bool(re.fullmatch({1}, {0}))", "{0} has the form {1}", when="len({0}) <= LONGEST_MATCHED"),
    # Dearer than `contains`, since some letter or other parts the examples by chance.
    P("mentions", "{1} in {0}", "{0} has the character {1}", cost=3),
    P("masked", "{1} * (len({0}) - {2})", "a {1} for each character of {0} but {2}", noun="mask"),
    P("fields_to", "{1}.join({0}.split({1})[:{2}])", "the {1}-separated fields of {0} before index {2}"),
    P("fields_from", "{1}.join({0}.split({1})[{2}:])", "the {1}-separated fields of {0} from index {2}"),
    P(
        "field_or_whole",
        "{0}.split({1})[{2}] if {1} in {0} else {0}",
        "field {2} of {0} split at {1}, counting from 0, or all of it if it has no {1}",
        cost=2,
        noun="field",
    ),
    P(
        "field_or_nothing",
        '"".join({0}.split({1})[{2}:][:1])',
        "field {2} of {0} split at {1}, counting from 0, or nothing if there are too few",
        cost=3,
        noun="field",
    ),
    P("remove_prefix", "{0}.removeprefix({1})", "{0} without a leading {1}", noun="rest"),
    P("remove_suffix", "{0}.removesuffix({1})", "{0} without a trailing {1}", noun="rest"),
    P("strip_marks", "{0}.strip({1})", "{0} without {1} at either end", cost=2, noun="stripped"),
    P("replace_first", "{0}.replace({1}, {2}, 1)", "{0} with its first {1} replaced by {2}", cost=2),
    P(
        "translate",
        "{0}.translate(str.maketrans({1}))",
        "{0} with its characters replaced as in {1}",
        noun="text",
    ),
    P(
        "transliterate",
        "{0}.translate(str.maketrans({1}, {2}))",
        "{0} with each character of {1} replaced by its partner in {2}",
        cost=2,
        noun="text",
    ),
    P(
        "replace_words",
        r're.sub(r"\w+", lambda v: {1}.get(v[0], v[0]), {0})',
        "{0} with its words replaced as in {1}",
        cost=2,
        noun="text",
    ),
)
