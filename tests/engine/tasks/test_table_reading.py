"""No cell, row or key is dropped or retyped in silence."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.cli.main import main
from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers.samples import read_samples
from engine.text import decode

ORDERS = "kg,price\n" + "".join(f"{n},{3 * n}\n" for n in range(2, 62))  # kg is also the line


def rows(task):
    """In the order of the file."""
    examples = [(e.input, e.output) for e in task.puzzle.examples]
    cases = [*examples, *zip(task.held_out_inputs, task.held_out_outputs)]
    return [case for _, case in sorted(zip(task.example_lines + task.held_out_lines, cases))]


@pytest.fixture
def read(write, load):
    return lambda content, name="t.csv", **options: load(write(name, content), **options)[0]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('n,output\n2500,"2,500"\n7100,"7,100"', (2500, "2,500")),
        ("n,output\n4.5,€4.50\n12,€12.00", (4.5, "€4.50")),
        ("n,output\n4.5,4.50\n0.25,0.25", (4.5, "4.50")),
        ("text,output\n£9.10,9.1\n£3.00,3", ("£9.10", 9.1)),
        ("n,note,output\n8,a,+8\n-3,b,-3", ({"n": 8, "note": "a"}, "+8")),
        ("a;output\n1,234.50;1.234,50\n7.25;7,25", ("1,234.50", "1.234,50")),
        ("flag,output\ntrue,TRUE\nfalse,FALSE", ("true", "TRUE")),
        ("n,output\n4,$8.00\n5,$10.00", (4, 8)),
        ("n,output\n4,4.0\n5,5.0", (4, 4)),
        ("grams,kilos\n1230,1.230\n2001,2.001", (1230, 1.23)),
    ],
)
def test_a_column_is_text_where_its_formatting_is_the_rule(read, text, first):
    assert rows(read(text))[0] == first


@pytest.mark.parametrize("cells", [('"2,5"', '"8,10"'), ("3.10", "3.9"), ("+49", "+1"), ("12E3", "14")])
def test_a_number_that_may_be_text_is_warned_of_and_can_be_kept(read, cells):
    text = f"Code,output\n{cells[0]},1\n{cells[1]},2"
    assert "give --text-column code" in read(text).warnings[0]
    kept = read(text, text_column=["CODE"])
    assert (rows(kept)[0], kept.warnings) == ((cells[0].strip('"'), 1), ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tel,output\n+3581234567,1\n+4712345678,2", [("+3581234567", 1), ("+4712345678", 2)]),
        ('s\toutput\n"so" he said\t1\n"x"\t2', [('"so" he said', 1), ('"x"', 2)]),
        ('s\toutput\n"a\t1\nb\t2\nc"\t3', [('"a', 1), ("b", 2), ('c"', 3)]),
        ('s\toutput\n"a\nb"\t1\n"5"" nail"\t2', [("a\nb", 1), ('5" nail', 2)]),
        ("s,output\n# a,1\n#b,2", [("# a", 1), ("#b", 2)]),
        ("# of legs,feet\n2,4\n3,6", [(2, 4), (3, 6)]),
        ("shop,2030,sum\na,1,2\nb,3,4", [({"shop": "a", "2030": 1}, 2), ({"shop": "b", "2030": 3}, 4)]),
        ("  x    y\n  1  2.5\n 10 25.0 \n", [(1, 2.5), (10, 25)]),
        ("# x y\n1e+00 2e+00\n3e+00 4e+00\n", [(1, 2), (3, 4)]),
        ('"a" , "b"\n"x, y" , 1\n"z" , 2', [("x, y", 1), ("z", 2)]),
    ],
)
def test_cells_are_read_as_they_were_typed(read, text, expected):
    assert rows(read(text.encode())) == expected


def test_columns_are_chosen_by_name(read):
    text = "Ref,Net Weight,Price,State\n" + "".join(f"r{n},{n},{2 * n},open\n" for n in range(4))
    records = [{"ref": n, "net weight": n, "price": 2 * n, "state": "open"} for n in range(4)]
    for content, name in ((text, "t.csv"), ("\n".join(map(json.dumps, records)), "t.jsonl")):
        task = read(content, name, output_column="price", ignore_column=["REF", "state"])
        assert (rows(task)[1], task.warnings, task.puzzle.input_name) == ((1, 2), (), "net weight")
        assert [c.role for c in task.reading.columns] == ["ignored", "input", "output", "ignored"]
    with pytest.raises(UserError, match='"cost" is not among "ref", "net weight"'):
        read(text, output_column="cost")
    with pytest.raises(UserError, match=r"no table has the column 'stat' \(did you mean state"):
        read(text, ignore_column=["stat"])


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("t.csv", "result,n\n1,2\n3,4", "the column 'result' is taken as the output"),
        ("t.csv", 'a,output\n"x,1\ny",2\nz,3', "lines 2 to 3 look like rows"),
        ("t.jsonl", '{"input": 1, "rate": 2, "output": 2}\n[2, 4]', 'the key "rate" is ignored'),
        ("t.json", json.dumps([[[[1]] * 31, [[1]]], [[[2]], [[2]]], [[[3]], [[3]]]]), "read as plain values"),
    ],
)
def test_a_choice_that_was_made_is_stated(read, name, text, warning):
    task = read(text, name)
    assert warning in task.warnings[0] and task.puzzle.kind == "value"


@pytest.mark.parametrize(
    ("more", "lines", "reason"),
    [
        ("7,22", [7, 62], "contradicts line 62"),
        ("7,21\n7,22", [63], "contradicts line 62"),
        ("70,#DIV/0!", [62], "holds the error #DIV/0!"),
        ("#REF!,5", [62], "holds the error #REF!"),
        ("70,ask Finance", [62], "stands among numbers"),
        ("70,", [62], "the output is missing"),
        ("70,1,5", [62], "3 cells where"),
        ("# checked\n5,15", [62], "is a comment"),
        ("kg,price", [62], "repeats the header"),
        ("Total,5670", [62], "is a total"),
    ],
)
def test_a_few_bad_rows_are_set_aside_and_named(read, more, lines, reason):
    task = read(ORDERS + more)
    assert [row.place for row in task.reading.set_aside] == [f"line {line}" for line in lines]
    assert reason in task.reading.set_aside[0].reason
    assert rows(task) == [(n, 3 * n) for n in range(2, 62) if n not in lines]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDERS + "2,1\n3,1\n", r"line 2 and line 62 contradict each other.*\(4 of 62 rows"),
        (ORDERS + "".join(f"{n},#N/A\n" for n in range(70, 74)), "line 62: .* the error #N/A"),
        ("n,fee,vat\n1,2,7\n3,4,\n5,6,", 'missing from "vat".*--output-column'),
        ("a,b,output\n1,2,\n3,4, \n", 'the output column, "output", is empty'),
        ('a,output\n"so" he said,1\nb,2', "line 2: text follows a closing double quote"),
        ("input,output\n[1, 2],3\n[1, 2, 3],6\n[1, 2, 3, 4],10", "needs double quotes"),
        ("ab," * 700_000, "longer than the limit of 2,000,000 characters"),
        ("a,b" + "\n" * 1_200_000, "limit of 1,100,000 lines"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_is_refused(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text.encode())


@pytest.mark.parametrize(
    ("above", "below", "lines"),
    [
        ("", "\nPrepared by,A Clerk\n\nRun on:,2031-03-01\n", [63, 65]),
        ("", "Total,5670\n* before tax\n(60 rows)\n", [62, 63, 64]),
        ("", "North subtotal,9\n5,15\nGrand Total,5670\n\nSigned,\n", [62, 64, 66]),
        ("", "\nband,rate\n100,7\n200,8\n", [63, 64, 65]),
        ("", "\nkg,price\n5,15\n", [63]),
        ("", "1890,5670\n", [62]),
        ("", "Gesamt,5670\n", [62]),
        ("Account,12345\nYear,2031\n\n", "", [1, 2]),
    ],
)
def test_what_stands_around_a_table_is_no_example(read, above, below, lines):
    task = read(above + ORDERS + below)
    assert [row.place for row in task.reading.set_aside] == [f"line {line}" for line in lines]
    assert rows(task) == [(n, 3 * n) for n in range(2, 62)]
    assert not any("unusable" in warning for warning in task.warnings)


def test_rows_after_a_blank_one_that_could_be_examples_are_kept(read):
    task = read("word,output\nab,AB\ncd,CD\nef,EF\n\nPrepared by,A Clerk\n")
    assert len(rows(task)) == 4 and task.warnings[0].startswith(
        'line 6: "Prepared by, A Clerk" follows a blank'
    )
    assert rows(read(ORDERS + "\n0070,210"))[-1] == ("0070", 210)
    assert "stands among numbers" in read((ORDERS + "x,1").replace("\n", "\n\n")).reading.set_aside[0].reason


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("n,output\n1,2\n2,4\n3,6\n4,8\n10,20", 'line 6: "10, 20" holds the sum of a column'),
        (
            "s,output\nab,AB\ncd,CD\nef,EF\nExported on,Monday\nPage,one",
            'line 5: "Exported on, Monday" looks',
        ),
        ("s,output\nab,AB\ncd,CD\nef,EF\nOwner:,A Clerk", 'line 5: "Owner:, A Clerk" looks like a note'),
        ("s,output\na:,A\nb,B\nc,C\nd,D\ne:,E", ""),
        ("n,output\n1,0\n2,1\n4,0\n9,0\n5,1", ""),
    ],
)
def test_a_last_row_that_may_be_no_example_is_kept_with_a_warning(read, text, said):
    task = read(text)
    assert len(rows(task)) == text.count("\n")
    assert [warning[: len(said)] for warning in task.warnings] == ([said] if said else [])


def test_the_accounting_format_and_a_database_shell_s_rules_are_read(read):
    booked = 'net,output\n" $ 1,200.50 ",1\n" $ -   ",2\n" $    (8.25)",3\n'
    assert rows(read(booked)) == [(1200.5, 1), (0, 2), (-8.25, 3)]
    listed = read(b" n | output\n---+-------\n 1 |      2\n 3 |      4\n(2 rows)\n")
    assert (rows(listed), listed.warnings) == ([(1, 2), (3, 4)], ())


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("t.csv", "Due date,output\n45000,1\n45031.5,2", "a spreadsheet's number for 2023-03-15"),
        ("t.csv", "x,output\n2023-03-14,1\n45000,2", "a spreadsheet's number for 2023-03-15"),
        (
            "t.jsonl",
            "".join(f'{{"input": {{"paid": 4500{n}}}, "output": {n}}}\n' for n in (0, 1)),
            "for 2023-03-15",
        ),
        ("t.jsonl", '{"n": "1.50", "output": 1}\n{"n": 2, "output": 2}', '"1.50" stays text for its quotes'),
        ("t.json", '{"rate": 3, "cases": [[1, 3], [2, 6]]}', 'the key "rate" is ignored'),
        ("t.csv", 'sum,output\nUSD 9.00,1\n"9,82,000",2\n4.00 CR,3', "not a number (and 2 more like it)"),
        (
            "t.csv",
            "zone,n,output\nEU,1,1\nEU,2,2\nEU,3,3\neu.,4,4",
            'line 5, column "zone": "eu." stays apart from "EU"',
        ),
        ("t.csv", "order_id,n,output\n1,1,2\n2,2,4", "'order_id' is taken as part of the input"),
        ("t.csv", "a,output\nnaïve,1\n".encode("cp1252") + "café,2".encode(), "line 3 looks like UTF-8"),
    ],
)
def test_a_value_that_may_have_been_meant_otherwise_is_pointed_out(read, name, text, said):
    task = read(text, name)
    assert said in " ".join([*task.warnings, *task.reading.describe()])


def test_many_grouped_numbers_beside_small_plain_ones_are_thousands(read):
    grouped = "units,output\n" + "".join(f'"{n},{n}25",-{n}\n' for n in range(1, 6))
    task = read(grouped + "582,0\n")
    assert [units for units, _ in rows(task)] == [1125, 2225, 3325, 4425, 5525, 582]
    assert '"1,125" is read as the number 1125' in task.reading.columns[0].remark
    for doubtful in (grouped, grouped + "1582,0\n"):
        with pytest.raises(UserError, match="1,125 could be 1125 or"):
            read(doubtful)


def test_amounts_are_not_taken_for_dates(read):
    assert read("salary,output\n45000,1\n46000,2").warnings == ()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "a,b\n" + "1,2\n" * 101_000, "100,000 examples"),
        ("t.csv", "ab," * 2_700_000, "line 1: is longer than"),
        ("t.jsonl", "{}\n" * 101_000, "100,000 examples"),
        ("t.json", "[" + '"a",' * 1_800_001, "1,800,000 strings"),
        ("t.json", "[" + "[1,2]," * 100_001, "100,000 examples"),
        ("t.json", '{"name": "t", "train": [' + '{"a": 1},\n' * 100_001, "100,000 examples"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_past_a_limit_is_refused_before_it_is_decoded(read, monkeypatch, name, text, message):
    for reader in ("read_delimited", "json_tasks"):
        monkeypatch.delattr(f"engine.tasks.readers.files.{reader}")
    with pytest.raises(UserError, match=f"^{name}: .*{message}"):
        read(f"{text}😀".encode(), name)


def test_json_past_a_limit_is_refused(read):
    with pytest.raises(UserError, match="1,000,000 lists and objects"):
        read(b"[" + b"[]," * 1_000_000, "t.json")
    pairs = [[[[n % 10, n // 10] * 15] * 30] * 2 for n in range(23)]
    assert read(json.dumps(pairs[:22]), "t.json").puzzle.kind == "grid"
    with pytest.raises(UserError, match="limit of 200 pairs of grids or 40,000 cells"):
        read(json.dumps(pairs), "t.json")


def test_every_row_of_a_large_table_is_used(read):
    task = read("n,output\n" + "".join(f"{n},{-n}\n" for n in range(10_300)) + "5,-5\n")
    assert sorted(task.example_lines + task.held_out_lines) == list(range(2, 10_302))
    assert "1 repeated row counted once" in task.reading.describe()[0]


def test_all_bad_files_are_named_and_the_rest_can_run(write, load, capsys):
    for name, content in (("a.csv", ORDERS), ("b.csv", "x,y"), ("c.json", "{"), ("d.xlsx", "x")):
        write(f"set/{name}", content)
    with pytest.raises(UserError, match=r"4 cannot.*b\.csv.*c\.json.*d\.xlsx.*e\.csv.*run the other 1 task"):
        load("set", "e.csv")
    assert main(["run", "set", "--skip-bad-files", "--dry-run"]) == 0
    assert capsys.readouterr().err.count("warning: skipped set/") == 3


def test_a_dry_run_shows_the_reading_and_no_test(write, capsys):
    write(
        "t.csv",
        'Spring prices\nday,Größe,split,output\n2030-01-02,"$1,200.50",train,1\n2030-01-03,$3,test,77',
    )
    assert main(["run", "t.csv", "--dry-run", "--json"]) == 0
    printed = capsys.readouterr()
    assert printed.err.splitlines() == [
        "t: read cells parted by commas as 1 example, 1 held-out test, 1 row set aside",
        '  input   "day": dates',
        '  input   "größe": numbers; "$1,200.50" is read as the number 1200.5 (--text-column größe keeps it)',
        '  split   "split"',
        '  output  "output": integers',
        '  line 3: {"day": "2030-01-02", "größe": 1200.5} -> 1',
        '  set aside line 1: "Spring prices" stands above the table',
    ]
    assert json.loads(printed.out)["readings"]["t"]["columns"][0]["type"] == "dates"


INFERRED = ["utf-16-le", "utf-16-be", "cp1252"]
CELLS = st.sampled_from(["output", "£5", "Søren", "±§", "“q”", "\x1b[0m", "n"]) | st.integers(-99, 9999).map(
    str
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", *INFERRED])
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS), min_size=2, max_size=8))
def test_short_files_are_decoded_and_an_inferred_encoding_is_stated(write, encoding, cells):
    text = "".join(f"{given};{output}\n" for given, output in cells)
    decoded = decode(write("t.csv", text.encode(encoding)))
    assert decoded.text == text
    is_inferred = encoding in INFERRED and text.encode(encoding) != text.encode()
    assert [encoding in said for said in decoded.warnings] == [True] * is_inferred


def test_sample_inputs_state_and_take_an_encoding(write, load):
    write("f.py", "def f(word: str):\n    return len(word)")
    write("words.csv", "word\nлес\nполе\n".encode("cp1251"))
    assert "words.csv: the file is not UTF-8" in load("f.py:f", inputs="words.csv", held_out=3)[0].warnings[0]
    assert read_samples(TaskOptions(inputs="words.csv", encoding="cp1251")) == (["лес", "поле"], [])


def test_characters_beyond_the_basic_plane_survive_every_unicode_encoding(write):
    for encoding in ("utf-8", "utf-16", "utf-16-le", "utf-32"):
        assert decode(write("t.csv", "input,output\n😀,я\n".encode(encoding))).text == "input,output\n😀,я\n"


def test_another_encoding_can_be_named(read):
    saved = "слово,output\nлес,3\nполе,4\n".encode("cp1251")
    assert "--encoding names another" in read(saved).warnings[0]
    task = read(saved, encoding="windows-1251")
    assert (rows(task)[0], task.warnings) == (("лес", 3), ())
    with pytest.raises(UserError, match="'klingon' is unknown"):
        read(saved, encoding="klingon")


@pytest.mark.parametrize(
    "block", [["Rate,3"], ["Setting,Value", "Rate,3", "Fee,0"], ["", "", "see the tariff"]]
)
def test_a_short_block_beside_the_table_is_left_out_and_named(read, block):
    lines = ORDERS.splitlines()
    text = "\n".join(f"{line},,{side}" for line, side in zip(lines, [*block, *[","] * len(lines)]))
    task = read(text)
    assert rows(task) == rows(read(ORDERS))
    assert any("stands beside the table" in warning for warning in task.warnings)


def test_an_output_past_an_empty_column_is_no_side_block(read):
    text = "a,b,,output\n" + "".join(f"{n},{n + 1},,{n if n < 5 else ''}\n" for n in range(20))
    with pytest.raises(UserError, match="output is missing"):
        read(text)


@pytest.mark.parametrize(
    "opening",
    [
        "|    |   kg |   price |\n|---:|-----:|--------:|\n|  0 |    2 |       6 |\n|  1 |    3 |       9 |",
        "+----+-------+\n| kg | price |\n+====+=======+\n|  2 |     6 |\n|  3 |     9 |",
        "  kg    price\n----  -------\n   2        6\n   3        9",
    ],
)
def test_a_drawn_table_is_read_without_its_rules_and_row_numbers(read, opening):
    task = read(opening)
    assert (rows(task), len(task.warnings)) == ([(2, 6), (3, 9)], len(read("kg,price\n2,6\n3,9").warnings))


def test_a_saved_index_is_warned_of(read):
    assert "'index' is taken as part of the input" in read("index,kg,output\n0,2,6\n1,3,9").warnings[0]


def test_a_mostly_blank_column_of_notes_is_not_taken_for_the_output(read):
    task = read("qty,total,Notes\n1,5,rush\n2,10,\n3,15,\n4,20,\n")
    assert task.puzzle.output_name == "total"
    assert "the last full one, 'total'" in task.warnings[0]
