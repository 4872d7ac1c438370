import datetime
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers.samples import read_samples
from engine.tasks.readers.tables import sheet_names

FEES = [("Amount", "Zone", "Output"), (1.234, "north", 3), (20, "south", 4.5), (-7.5, "north", 0)]
SHEET = "xl/worksheets/sheet1.xml"


def rows(task):
    cases = [(e.input, e.output) for e in task.puzzle.examples]
    cases += zip(task.held_out_inputs, task.held_out_outputs)
    return dict(zip(task.example_lines + task.held_out_lines, cases))


def workbook(table, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    change(book.active)
    book.save("t.xlsx")
    return "t.xlsx"


def repacked(part, change):
    with zipfile.ZipFile("t.xlsx") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, data in parts.items():
            new.writestr(name, change(data) if name == part else data)
    return "t.xlsx"


def database(script, name="t.sqlite"):
    with closing(sqlite3.connect(name)) as connection:
        connection.executescript(script)
    return name


@pytest.fixture(autouse=True)
def in_a_new_folder(write):
    pass


def test_a_workbook_and_a_database_equal_the_same_csv(write, load):
    write("t.csv", "\n".join(",".join(map(str, row)) for row in FEES))
    database(f"CREATE TABLE fees{FEES[0]}; INSERT INTO fees VALUES {', '.join(map(str, FEES[1:]))}")
    clean, *others = (load(name)[0] for name in ("t.csv", workbook(FEES), "t.sqlite"))
    assert all((task.puzzle, rows(task), task.warnings) == (clean.puzzle, rows(clean), ()) for task in others)
    samples = [read_samples(TaskOptions(inputs=name))[0][1] for name in ("t.csv", "t.xlsx", "t.sqlite")]
    assert samples == [{"amount": 20, "zone": "south"}] * 3


def test_a_table_is_found_among_titles_totals_and_remarks(load):
    def decorate(sheet):
        sheet.insert_cols(1, 2)
        sheet["F4"], sheet["H5"] = "paid", "checked"

    workbook([["Fees"], [], *FEES, ["Total", None, 7.5]], decorate)
    [task] = load(repacked(SHEET, lambda xml: re.sub(b'dimension ref="[^"]*', b'dimension ref="A1', xml)))
    assert rows(task)[5] == ({"amount": 20, "zone": "south"}, 4.5) and len(rows(task)) == 3
    assert [row.place for row in task.reading.set_aside] == ["line 1", "line 7"]
    assert (task.reading.columns[-1].name, task.reading.columns[-1].remark) == ("column 6", "it has no name")
    assert '"checked" stands beside the table, past the empty column 7' in task.warnings[0]


def test_cells_keep_their_meaning(load):
    def decorate(sheet):
        sheet["E2"].number_format, sheet["G2"].number_format = "00000", "0.00"
        sheet.merge_cells("F2:F3")

    day, noon, long = (
        datetime.datetime(2031, 3, 4),
        datetime.time(12),
        datetime.timedelta(hours=26, seconds=5),
    )
    table = [
        ["day", "moment", "time", "took", "zip", "zone", "rate", "output"],
        [day, day, noon, long, 501, "north", 0.12345, True],
        [day, day.replace(hour=9), noon, long, 90210, None, 1, False],
    ]
    [task] = load(workbook(table, decorate))
    first, second = (list(rows(task)[line][0].values()) for line in (2, 3))
    assert first == ["2031-03-04", "2031-03-04 00:00:00", "12:00:00", "26:00:05", "00501", "north", 0.12345]
    assert (second[4:6], rows(task)[3][1]) == (["90210", "north"], False)
    assert "F2:F3" in task.reading.notes[0] and "G2 is read as saved, 0.12345" in task.reading.notes[1]


def test_a_formula_gives_its_saved_value_or_a_clear_message(load):
    table = [["n", "output"], [1, "=A2*0+7"], [2, "=A3*0+7"]]
    with pytest.raises(UserError, match="the formula in B2 has no saved value"):
        load(workbook(table))

    def saved(value):
        workbook(table)
        return repacked(SHEET, lambda xml: xml.replace(b"<v />", b"<v>%d</v>" % value))

    assert rows(load(saved(7))[0]) == {2: (1, 7), 3: (2, 7)}
    with pytest.raises(UserError, match="every formula has the saved value 0"):
        load(saved(0))
    workbook(table)
    with pytest.raises(UserError, match="the formula in B2 has no saved value"):
        load(repacked(SHEET, lambda xml: xml.replace(b"><f>", b' t="str"><f>')))


def test_a_cover_sheet_and_a_footer_are_passed_over(load):
    def add_data(cover):
        data = cover.parent.create_sheet("Data")
        for row in (["n", "output"], *([n, 2 * n] for n in range(5)), [], ["Signed", "A Clerk"]):
            data.append(row)

    [task] = load(workbook([["Author", "Finance"], ["Version", 3], ["Pages", 2]], add_data))
    assert rows(task) == {n + 2: (n, 2 * n) for n in range(5)}
    assert task.reading.set_aside[0].reason == '"Signed, A Clerk" stands below the table'


def test_sheets_are_chosen_by_name(load):
    def add_sheets(sheet):
        for title in ("Q1, net", "Q2"):
            other = sheet.parent.create_sheet(title)
            for row in (["n", "output"], [1, title], [2, title]):
                other.append(row)

    [first] = load(workbook([["Fees of", 2031]], add_sheets))
    assert first.warnings == (
        'only the sheet "Q1, net" is read, not "Sheet", "Q2"; t.xlsx:SHEET chooses one',
    )
    assert [rows(task)[2][1] for task in load("t.xlsx:q2", "t.xlsx:Q1, net")] == ["Q2", "Q1, net"]
    assert sheet_names(Path("t.xlsx")) == ["Sheet", "Q1, net", "Q2"]
    with pytest.raises(UserError, match='has no sheet "Q3"; it has "Sheet"'):
        load("t.xlsx:Q3")


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        (SHEET, lambda xml: xml + b" " * 2**26, "unpacks to more than the limit of 64 MiB"),
        (SHEET, lambda xml: xml.replace(b"<row", b"<row></row>" * 26_000 + b"<row"), "100,000 examples"),
        ("xl/styles.xml", lambda xml: xml.replace(b"<font>", b"<font/>" * 400_000 + b"<font>"), "styles"),
        (SHEET, lambda xml: xml[:-40], "cannot be read as a workbook"),
    ],
)
def test_a_huge_or_damaged_workbook_is_refused(load, part, change, message):
    workbook(FEES)
    with pytest.raises(UserError, match=f"^t.xlsx: .*{message}"):
        load(repacked(part, change))


def test_a_database_is_only_read_and_any_name_is_a_name(load, tmp_path):
    name = database(
        """CREATE TABLE "a ""b""; --" (code TEXT, raw BLOB, output TEXT); CREATE VIEW v AS SELECT 1;
        INSERT INTO "a ""b""; --" VALUES ('12', x'00ff', ''), ('13', NULL, 'b')""",
        "what? #1.db",
    )
    before = Path(name).read_bytes()
    [task] = load(f'{name}:a "b"; --', text_column=["code"])
    assert rows(task) == {2: ({"code": "12", "raw": "0x00ff"}, ""), 3: ({"code": "13", "raw": None}, "b")}
    assert "if it is text, give --text-column code" in load(f'{name}:a "b"; --')[0].warnings[0]
    with pytest.raises(UserError, match=r'has the tables .*, "v"; choose one'):
        load(name)
    assert Path(name).read_bytes() == before and len(list(tmp_path.iterdir())) == 1


def test_a_database_that_is_none_or_has_no_end_is_refused(write, load):
    with pytest.raises(UserError, match="cannot be read as a SQLite database"):
        load(write("text.sqlite", "a,b\n" * 50))
    endless = (
        "CREATE VIEW v AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n, -n FROM c"
    )
    with pytest.raises(UserError, match="limit of 100,000 examples"):
        load(database(endless))


def test_the_examples_are_read_as_the_docs_show(load):
    root = Path(__file__).parents[3]
    [rentals] = load(str(root / "examples/rentals.xlsx"), output_column="charge", ignore_column=["date"])
    assert "\n".join(rentals.reading.describe()) in (root / "docs/tables.md").read_text()
    [parcels] = load(f"{root}/examples/parcels.sqlite:parcels")
    assert (parcels.id, parcels.puzzle.output_name, len(rows(parcels))) == ("parcels", "girth", 30)
