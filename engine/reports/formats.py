"""The export formats. `--help` reads this, so a writer is named here and imported only when it is used."""

from typing import NamedTuple


class Format(NamedTuple):
    description: str
    writer: str  # MODULE:FUNCTION in engine.reports.exports; it takes a Source, and a Write or an AddFile
    suffix: str = ""  # of its one file; empty where it writes a folder
    opening: str = ""  # a pattern for how that file begins, by which an earlier export is known
    kind: str = ""  # the only kind of task that it holds, if there is one


FORMATS = {
    "html": Format(
        "a self-contained report with figures, curves and grids",
        "html:write_html",
        suffix=".html",
        opening=r'<!doctype html>\s*<html lang="en" data-generator="rulehunt">',
    ),
    "csv": Format("one row for each job", "rows:write_csv", suffix=".csv", opening=r'"run","task","method",'),
    "jsonl": Format(
        "the full trace, one event a line",
        "rows:write_trace",
        suffix=".jsonl",
        opening=r'\{"seq": \d+, "at": ',
    ),
    "python": Format("each program, with a pytest file of its evidence", "python:write_python"),
    "kaggle": Format(
        "submission.json for the ARC Prize",
        "arc:write_kaggle",
        suffix=".json",
        opening=r'\{\s*"(\\.|[^"\\])*":\s*\[\s*\{\s*"attempt_1"',
        kind="grid",
    ),
    "arc-agi-benchmarking": Format(
        "a file for each task, for that project's scorer", "arc:write_benchmarking", kind="grid"
    ),
    "io2code": Format(
        "result.json and oracle_queries.json for each task, and summary.json", "io2code:write_io2code"
    ),
}
