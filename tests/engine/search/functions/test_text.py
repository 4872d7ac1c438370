"""Text rules from a few examples: parse, change, format."""

import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.puzzle import Example, Puzzle
from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.language.patterns import any_of, escaped
from engine.search.functions.language.render import render
from engine.search.functions.meter import Meter
from engine.search.functions.ranking import space_for
from engine.search.functions.tactics.rewrites import encoded, replaced, substituted
from engine.search.functions.tactics.text import concatenation
from engine.search.functions.text.date_formats import date_spans
from engine.search.functions.text.distance import Targets
from tests.support.function_search import candidates, draw, load, puzzle_of, texts

# The last example of each is held out.
RULES = {
    "long date": {
        "2031-05-06 08:15": "Tuesday, 6 May 2031",
        "1988-11-23 19:40": "Wednesday, 23 November 1988",
        "2002-02-01 00:00": "Friday, 1 February 2002",
    },
    "ordinal day": {"03/12/2020": "Dec 3rd", "25/01/1999": "Jan 25th", "11/06/2004": "Jun 11th"},
    "date in a line": {
        "paid on 4 July 2019 by card": "2019-07-04",
        "refund issued 17 March 2021 (late)": "2021-03-17",
        "1 May 2000 opened": "2000-05-01",
    },
    "two date formats": {
        "14.02.2011": "2011-02-14",
        "Mar 5, 1997": "1997-03-05",
        "30.10.2020": "2020-10-30",
        "Aug 19, 2003": "2003-08-19",
        "Jan 2, 2024": "2024-01-02",
    },
    "time slot": {
        "09:47": "09:40-10:00",
        "13:05": "13:00-13:20",
        "18:31": "18:20-18:40",
        "23:59": "23:40-00:00",
    },
    "later date": {"2020-02-20": "05/03/2020", "2011-12-25": "08/01/2012", "2015-06-01": "15/06/2015"},
    "duration": {"2 hrs 5 mins": "2:05", "45 mins": "0:45", "1 hr 30 mins": "1:30", "3 hrs": "3:00"},
    "grouping": {"1234567.5": "1.234.567,50", "18.25": "18,25", "9000": "9.000,00", "54321.1": "54.321,10"},
    "fixed places": {
        "2 kg": "4.4 lb",
        "5 kg": "11.0 lb",
        "10 kg": "22.0 lb",
        "4 kg": "8.8 lb",
        "3 kg": "6.6 lb",
    },
    "band": {"age 37": "30-39", "age 52": "50-59", "age 8": "0-9", "age 90": "90-99"},
    "half up": {"2.345": "2.35", "1.005": "1.01", "7.121": "7.12", "0.125": "0.13"},
    "between": {"Oslo (NO) 1": "NO", "Cape Town (South Africa) 22": "South Africa", "Lima (Peru) 3": "Peru"},
    "label": {"id=4;to=Ann Li;at=9": "Ann Li", "to=Bo;id=77": "Bo", "at=1;id=2;to=Cy": "Cy"},
    "dotted names": {
        "Sept. 3, 2019": "03/09",
        "March 14, 2020": "14/03",
        "Oct. 30, 1987": "30/10",
        "Dec. 1, 1999": "01/12",
    },
    "initials": {"Mary Ann Evans": "M.A.E.", "Bo Li": "B.L.", "Jan van der Meer": "J.v.d.M."},
    "cleaned digits": {
        "55.512.39876": "(555) 123-9876",
        "(020) 7946001": "(020) 794-6001",
        "1 2 3 4567890": "(123) 456-7890",
    },
    "optional suffix": {
        "a.txt": "a.txt",
        "notes": "notes.txt",
        "b2.txt": "b2.txt",
        "plan": "plan.txt",
        "x.txt": "x.txt",
    },
    "snake case": {
        "userName": "user_name",
        "maxRetryCount": "max_retry_count",
        "aBigDealToday": "a_big_deal_today",
    },
    "camel case": {
        "user_name": "userName",
        "max_retry_count": "maxRetryCount",
        "a_big_deal_today": "aBigDealToday",
    },
    "slug": {
        "Hello,  World": "hello-world",
        "A & B: the Sequel": "a-b-the-sequel",
        "Tea / Cake 2": "tea-cake-2",
    },
    "mask": {
        "rosalind@mail.org": "r*******@mail.org",
        "tom@ab.net": "t**@ab.net",
        "priya@uni.edu": "p****@uni.edu",
    },
    "cipher": {"hello": "mjqqt", "Zebra crossing": "Ejgwf hwtxxnsl", "quick": "vznhp"},
    "number": {"total: $1,250.75": 1250.75, "total: $18.20": 18.2, "total: $3,000,000.10": 3000000.1},
}


def puzzle_from(pairs):
    return Puzzle(
        kind="value", examples=tuple(Example(input=given, output=wanted) for given, wanted in pairs)
    )


@pytest.mark.parametrize("name", RULES)
def test_a_few_examples_give_the_rule(name):
    *shown, (given, wanted) = RULES[name].items()
    source = candidates(puzzle_from(shown))[0].source
    assert load(source)(given) == wanted, source


def letters_reversed(text):
    letters = [char for char in text if char.isalpha()]
    return "".join(letters.pop() if char.isalpha() else char for char in text)


BOXES = {
    "set of letters": (texts("[a-l]{1,6}"), lambda text: sum(char in "bdhk" for char in text)),
    "label": (texts("[a-c_]{1,7}"), lambda text: "ok" if re.fullmatch("[a-z]+(_[a-z]+)*", text) else "bad"),
    "letters reversed": (texts("[a-z1-3-]{3,9}"), letters_reversed),
    "escape": (
        texts("[ab%;\\[ ]{0,9}"),
        lambda t: t.replace("%", "%25").replace(";", "%3B;").replace("[", "%5B"),
    ),
    "table": (texts("[ACGT]{4,9}"), lambda text: text.translate(str.maketrans("ACGT", "TGCA"))),
    "field": (texts("[abc;]{0,9}"), lambda text: text.split(";")[1] if ";" in text else text),
    "squeeze": (texts("[ab  ]{0,9}"), lambda text: re.sub(" +", " ", text)),
    "count": (texts("[abc]{4,14}"), lambda text: text.count("ab")),
    "valid": (texts("[A-Z]{1,2}-[0-9]{2,3}"), lambda text: bool(re.fullmatch(r"[A-Z]{2}-\d{3}", text))),
}


@pytest.mark.parametrize("name", BOXES)
def test_random_texts_give_the_rule(name):
    schema, function = BOXES[name]
    source = candidates(puzzle_of(function, draw(schema, 40), schema))[0].source
    solve = load(source)
    assert [text for text in draw(schema, 60, seed=1) if solve(text) != function(text)] == [], source


def test_a_few_rare_examples_change_the_rule_for_all():
    schema, function = BOXES["field"]
    inputs = [*draw(texts("[a-z0-9]{1,9}"), 30), "q;r;s", ";;a", "x;", "U2;7up"]
    solve = load(candidates(puzzle_of(function, inputs, schema))[0].source)
    assert [solve(text) for text in ("one;two;three", "one")] == ["two", "one"]


def test_a_date_is_written_as_a_person_would():
    *shown, _ = RULES["long date"].items()
    assert candidates(puzzle_from(shown))[0].source.endswith(
        '    moment = datetime.strptime(x, "%Y-%m-%d %H:%M")\n'
        '    return f"{moment:%A}, {moment.day} {moment:%B %Y}"\n'
    )


def test_a_wrong_example_is_named_and_not_patched():
    days = [datetime(2001 + n, 1 + n % 12, 3 + n) for n in range(20)]
    pairs = [(f"{day:%Y%m%d}", f"{day:%d %B %Y}") for day in days]
    pairs[8] = (pairs[8][0], "the 11th of September 2009")
    (best,) = candidates(puzzle_from(pairs))
    assert best.exceptions == (8,)
    assert load(best.source)("20240229") == "29 February 2024"


def test_readings_that_the_examples_cannot_tell_apart_are_rivals():
    names = {"EvaBrandt#1": "Brandt", "KofiOwusu#27": "Owusu", "LiNa#3": "Na", "AugustinRoy#40": "Roy"}
    best, *rivals = candidates(puzzle_from(names.items()), rivals=True, count=6)
    assert {load(each.source)("SeanOBrien#5") for each in (best, *rivals)} >= {"Brien", "OBrien"}
    assert 'from the last capital up to "#"' in best.explanation


AWKWARD = st.one_of(
    st.text("aZ9 -.%\\([*İß٣²\n", max_size=8),
    st.sampled_from(["3 May 2020 " + "x" * 3000, "31/02/2021", "1e999", "9" * 5000, "12:30 p.m.", "Ab=C;"]),
)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(AWKWARD, AWKWARD), min_size=2, max_size=3, unique_by=lambda pair: pair[0]))
def test_no_text_upsets_the_deductions(pairs):
    inputs, wanted = [text for text, _ in pairs], [text[1:6] + extra[:9] for text, extra in pairs]
    goal = Goal(tuple(range(len(pairs))), wanted)
    puzzle = puzzle_from(zip(inputs, wanted))
    space = space_for(puzzle, [{"x": text} for text in inputs], goal, Meter(10**9))
    attempt = Attempt(space, goal, ())
    for tactic in (concatenation, encoded, replaced, substituted):
        for program in tactic(attempt):  # the attempt would hide a tactic's error
            attempt.offer(program)
            solve = load(render(program))
            assert all(solve(t) == w for t, w, hit in zip(inputs, wanted, attempt.hits[program]) if hit)


FORMATS = ("%Y-%m-%d", "%d/%m/%Y %H:%M", "%b %d, %Y", "%a %d %B %Y", "%I:%M %p", "%Y%m%dT%H%M%S", "%m.%d.%y")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), st.sampled_from(FORMATS))
def test_the_format_of_a_date_is_among_those_found(moment, layout):
    text = moment.strftime(layout)
    assert layout in [span.format for span in date_spans(text) if (span.start, span.end) == (0, len(text))]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text("ab]^-\\.[(&", min_size=1, max_size=6))
def test_text_in_a_pattern_stays_text(text):
    assert re.fullmatch(escaped(text), text)
    chars = "".join(sorted(set(text)))
    assert re.findall(any_of(chars), "ab]^-\\.[(&c") == [char for char in "ab]^-\\.[(&" if char in text]


def indel_distance(first, second):
    if not first or not second:
        return len(first + second)
    if first[0] == second[0]:
        return indel_distance(first[1:], second[1:])
    return 1 + min(indel_distance(first[1:], second), indel_distance(first, second[1:]))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_distance_counts_insertions_and_deletions(text, wanted):
    assert Targets([wanted]).distance(0, text) == indel_distance(text, wanted)
