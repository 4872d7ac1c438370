import contextlib
import csv
import io
import json
import re

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers.tables.delimited import read_delimited
from engine.tasks.readers.tables.roles import table_cases

TABLE = "price,city,output\n1.5,Köln,3\n1200.25,Wien,2400.5\n-4,Graz,-8\n0.125,Köln,0.25\n"
GRIDS = {
    "train": [{"input": [[1, 2], [3, 4]], "output": [[4]]}, {"input": [[5, 6]], "output": [[6]]}],
    "test": [{"input": [[7], [8]], "output": [[8]]}],
}
SEMICOLONS = TABLE.replace(",", ";").replace(".", ",")


def cases_of(text, **options):
    return table_cases(read_delimited(text), TaskOptions(**options))


def pairs(task):
    found = [(e.input, e.output) for e in task.puzzle.examples]
    return sorted(found + list(zip(task.held_out_inputs, task.held_out_outputs)), key=json.dumps)


def test_a_table_is_typed_by_column_and_split_by_seed(write, load):
    [task] = load(write("t.csv", TABLE))
    assert json.dumps(pairs(task)[0]) == '[{"price": -4.0, "city": "Graz"}, -8.0]'
    assert (task.id, len(task.puzzle.examples), len(task.held_out_inputs), task.oracle) == ("t", 3, 1, None)
    assert len({json.dumps(load("t.csv", seed=seed)[0].held_out_inputs) for seed in range(8)}) > 1


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\n,,\n\n"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , "),
        TABLE.replace("\n", ",,\n"),
        TABLE.replace("price,city,output", "Price,CITY,Output"),
        TABLE.replace("1200.25", '"$1,200.25"').replace("-4", "−4"),
        TABLE + "1.5,Köln,3\n",
        TABLE + "\nExported on Monday\nSource: billing,,",
        "Order,,Billed\n" + TABLE.replace("output", "expected"),
        TABLE.replace("-4", "(4.00)").replace("-8", "8-"),
        TABLE.replace("output\n", "output\n(EUR),,EUR\n"),
        "Prices, spring\n\n" + TABLE,
        "Prices,,\n# as billed, net, in euros\n" + TABLE,
        f"```csv\n{TABLE}```",
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
    ],
)
def test_a_table_as_people_save_it_equals_the_clean_one(write, load, saved):
    [task], [clean] = load(write("saved/t.csv", saved)), load(write("t.csv", TABLE))
    assert (task.puzzle, pairs(task), task.warnings) == (clean.puzzle, pairs(clean), ())


def test_a_task_knows_the_lines_and_names_of_its_table(write, load):
    [task] = load(write("t.csv", "Amount,Fee\n" + "".join(f"{n},{2 * n}\n" for n in range(2, 12))))
    assert task.example_lines == tuple(example.input for example in task.puzzle.examples)
    assert task.held_out_lines == task.held_out_inputs
    assert (task.puzzle.input_name, task.puzzle.output_name) == ("amount", "fee")


def test_cells_hold_lists_booleans_and_text_that_stays_text():
    cases = cases_of('xs,ok,zip,text\n"[1, 2]",TRUE,00501, a\n"(\'a\', None)",false,10001,=1+1\n[],,90210,\n')
    assert [(*case.input.values(), case.output) for case in cases.train] == [
        ([1, 2], True, "00501", " a"),
        (["a", None], False, "10001", "=1+1"),
        ([], None, "90210", ""),
    ]


def test_cells_that_may_have_been_meant_otherwise_are_warned_of():
    cases = cases_of("n,day,output\n2.0,1/2/2024,a \nn/a,3/4/2024,b\n")
    assert json.dumps([case.input["n"] for case in cases.train]) == "[2, null]"
    assert cases.warnings == [
        'line 3, column "n": "n/a" is read as null',
        'line 2, column "day": "1/2/2024" stays text as written, not a date (and 1 more like it)',
        'line 2, column "output": "a " keeps its outer spaces',
    ]


@pytest.mark.parametrize(
    ("text", "value", "output"),
    [
        ("id,input,output\n7,1,2", 1, 2),
        ("input,base,output\n7,1,2", {"input": 7, "base": 1}, 2),
        ("result,n\n7,1", 1, 7),
        ("n,target,steps\n7,1,2", {"n": 7, "target": 1}, 2),
        ("7,1,2", [7, 1], 2),
        ("n,output\n1,None\n2,3", 1, None),
        ("Input,Expected Output,Notes\n1,2,easy", 1, 2),
        ("Prices, spring\nkilos,output\n1,2", 1, 2),
        ("Words, spring\ninput,output\nab,ba", "ab", "ba"),
        ("word,reversed\ntuo,out\nab,ba", "tuo", "out"),
        ("| input | output |\n|---|:---:|\n| 1 | 2 |", 1, 2),
    ],
)
def test_which_columns_are_the_input_and_the_output(text, value, output):
    case = cases_of(text).train[0]
    assert (case.input, case.output, case.answered) == (value, output, True)


def test_json_forms_agree_with_a_table(write, load):
    rows = [{"input": n, "output": n * n} for n in range(10)]
    write("a/t.csv", "input,output\n" + "".join(f"{n},{n * n}\n" for n in reversed(range(10))))
    write("b/t.jsonl", "\n\n".join(map(json.dumps, rows)).replace("input", "Input"))
    write("c/t.json", json.dumps(rows))
    write("d/t.json", json.dumps({"train": rows}))
    write("e/t.json", json.dumps({"cases": [[n, n * n] for n in range(10)]}))
    write("f/t.json", json.dumps({"inputs": list(range(10)), "outputs": [n * n for n in range(10)]}))
    tasks = [load(folder)[0] for folder in "abcdef"]
    assert all((task.puzzle, pairs(task)) == (tasks[0].puzzle, pairs(tasks[0])) for task in tasks)


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("t.csv", "input,expected,actual\n1,2,2\n2,4,4", "the column 'actual' is taken as part of the input"),
        ("t.csv", "id,kilos,output\n1,5,2\n2,7,4", "the column 'id' is taken as part of the input"),
        ("t.csv", "n,output\n1,$5\n2,€5", 'column "output" mixes $ and €'),
        ("t.jsonl", "[[[1]], [[2]]]\n[[[3]], [[10]]]", "line 2, output: row 1, column 1 is 10"),
    ],
)
def test_a_reading_that_may_not_be_the_intended_one_is_warned_of(write, load, name, content, warning):
    [task] = load(write(name, content))
    assert len(task.warnings) == 1 and task.warnings[0].startswith(warning)


def test_tests_whose_outputs_are_left_blank_are_unscored(write, load):
    write("words.csv", "input,output,split\nab,AB,train\ncd,CD,train\nef,,test\n")
    write("grids.json", json.dumps({**GRIDS, "test": [{"input": [[7]], "output": None}]}))
    words, grids = load("words.csv", "grids.json")
    assert (words.held_out_outputs, grids.held_out_outputs, grids.puzzle.kind) == (None, None, "grid")


def test_a_given_split_is_kept(write, load):
    [task] = load(write("t.csv", "x,output,Split\n1,2,train\n2,4,Test\n3,6,test\n1,2,test\n"))
    assert (task.held_out_inputs, task.held_out_outputs) == ((2, 3, 1), (4, 6, 2))
    assert task.warnings == ("1 of the 3 held-out inputs are also among the examples",)


def test_arc_files_and_folders(write, load):
    write("set/b.json", json.dumps(GRIDS).encode("utf-16"))
    write("set/a.JSON", re.sub(r"\d", r"\g<0>.0", json.dumps(GRIDS)))
    write("set/._a.json", b"\0")
    write("set/notes.md", "not a task")
    first, second = load("set")
    assert (first.id, second.id, first.puzzle.kind) == ("a", "b", "grid") and first.puzzle == second.puzzle
    assert first.puzzle.test_inputs == ([[7], [8]],) and load("set:b") == [second]


def test_kaggle_challenges_with_and_without_solutions(write, load):
    challenge = {**GRIDS, "test": [{"input": [[7], [8]]}]}
    name = write("k/arc-agi_test_challenges.json", json.dumps({"one": challenge, "two": challenge}))
    assert [(task.id, task.held_out_outputs) for task in load(name)] == [("one", None), ("two", None)]
    solutions = write("k/arc-agi_test_solutions.json", json.dumps({"one": [[[8]]], "two": [[[9]]]}))
    write("k/sample_submission.json", "{}")
    assert [task.held_out_outputs for task in load("k")] == [([[8]],), ([[9]],)]
    with pytest.raises(UserError, match="holds only answers"):
        load(solutions)
    write(solutions, json.dumps({"one": [[[8]]], "two": []}))
    with pytest.raises(UserError, match='task "two": the solutions file must list 1 outputs'):
        load(name)


@pytest.mark.parametrize(
    "task",
    [
        {
            "train": [{"input": [[1, 2]], "output": 3}, {"input": [[4]], "output": 4}],
            "test": [{"input": [[0]]}],
        },
        {"train": [{"input": [[12, 40]], "output": [[12], [40]]}], "test": [{"input": [[99]]}]},
        {**GRIDS, "kind": "value", "test": [{"input": [[10], []]}]},
    ],
)
def test_tables_of_numbers_need_not_be_grids(write, load, task):
    [loaded] = load(write("t.json", json.dumps(task)))
    assert (loaded.puzzle.kind, loaded.puzzle.test_inputs) == ("value", ())


def spoiled(old, new):
    return json.dumps(GRIDS).replace(old, new)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", spoiled("[3, 4]", "[3]"), "train example 1, input: the grid is ragged: row 2 has 1 cells"),
        ("t.json", spoiled("[[6]]", "[[10]]"), "train example 2, output: row 1, column 1 is 10"),
        ("t.json", re.sub(r"\d", r'"\g<0>"', json.dumps(GRIDS)), 'row 1, column 1 is "1", but colours'),
        ("t.json", spoiled("[[6]]", "[6]"), r"train example 2, output: \[6\] is not a grid"),
        ("t.json", spoiled("[[6]]", str([[0] * 31])), "1 by 31, and the limit is 30"),
        ("t.json", spoiled("[[7], [8]]", "[[5, 6]]"), "train example 2 and test example 1 contradict"),
        ("t.json", spoiled(', "output": [[6]]', ""), "train example 2: the output is missing"),
        ("t.json", spoiled('"test"', '"train"'), "the key 'train' twice"),
        ("t.json", spoiled("[[4]]", "[[4],]"), "line 1, column .*no comma before"),
        ("t.json", json.dumps(GRIDS)[:-9], "cut short"),
        ("t.json", '{"train": []}', "no examples"),
        ("t.json", "[[1, " + "[" * 40 + "]" * 40 + "]]", "nested more than 32"),
        ("t.json", "[" * 100_000, "nested more than 32"),
        ("t.jsonl", '{"input": 1, "output": 1}\n\n{"input": 1, "output": 2}', "line 1 and line 3 contradict"),
        ("t.jsonl", '{"input": 1, "output": 1}', "at least two different examples"),
        ("t.csv", "input,output\na, b,c\nd, e,f\n", "line 2: 3 cells.*needs double quotes"),
        ("t.jsonl", "1\n" * 100_001, "limit of 100,000 examples"),
        ("t.csv", ("1," * 1001 + "1\n") * 2, "limit of 1,000 columns"),
        ("t.csv", " \n", "is empty"),
        ("t.csv", TABLE.replace("-4", "Checked\n-4"), "line 4: 1 cell where.*remove it if it is a remark"),
        ("t.json", spoiled('"test"', '"tests"'), 'the key "tests" must be spelt "test"'),
        ("t.json", '{"inputs": [1, 2], "outputs": [1]}', '"inputs" lists 2 values and "outputs" 1'),
        ("t.csv", b"PK\x03\x04", "save it as CSV"),
        ("t.csv", "x;y\n1;1,234\n2;5\n", 'line 2, column "y": 1,234 could be 1234 or 1.234'),
        ("t.csv", TABLE.replace("-4", "4 kg"), 'line 4: in column "price", "4 kg" stands among numbers'),
        ("t.csv", TABLE.replace("-8", "-8,5"), "line 4: 4 cells where the table has 3 columns"),
        ("t.csv", TABLE.replace("-8", ""), "line 4: the output is missing"),
        ("t.csv", TABLE.replace("city", "Price"), "two columns are named 'price'"),
        ("t.csv", 'x,y\na,"b\nc,d\n', "line 2: a double quote is opened and never closed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_gets_its_name_the_place_and_the_cause(write, load, name, content, message):
    with pytest.raises(UserError, match=f"^{name}: .*{message}"):
        load(write(name, content))


quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
words = st.text('ab ,;"\n\té', max_size=5).map(lambda text: f"w{text}")


@quick
@given(
    st.lists(st.tuples(st.integers(), words, st.floats(-1e9, 1e9)), min_size=1, max_size=6),
    st.sampled_from(",\t"),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([("n", "word", "real"), *rows])
    # A cell whose lines are each as wide as a row cannot be told from rows, and is warned of.
    cases = cases_of(text.getvalue())
    assume(not any("double quote" in warning for warning in cases.warnings))
    assert [(*case.input.values(), case.output) for case in cases.train] == rows


@settings(quick, max_examples=300)
@given(st.text('a1,;"\n .[]#-\t', max_size=30))
def test_any_text_is_a_table_or_a_clear_error(text):
    with contextlib.suppress(UserError):
        assert cases_of(text).columns
