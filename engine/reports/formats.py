"""The export formats by name. `--help` reads this, so it imports nothing heavy."""

from typing import NamedTuple


class Format(NamedTuple):
    description: str
    suffix: str = ""  # of its one file; empty where it writes a folder
    kind: str = ""  # the only kind of task that it holds, if there is one


FORMATS = {
    "html": Format("a self-contained report with figures, curves and grids", ".html"),
    "csv": Format("one row for each job", ".csv"),
    "jsonl": Format("the full trace, one event a line", ".jsonl"),
    "python": Format("each program, with a pytest file of its evidence"),
    "kaggle": Format("submission.json for the ARC Prize", ".json", "grid"),
    "arc-agi-benchmarking": Format("a file for each task, for that project's scorer", kind="grid"),
    "io2code": Format("result.json and oracle_queries.json for each task, and summary.json"),
}
