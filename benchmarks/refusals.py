"""The CPU time and memory that it takes to refuse a file past a limit, beside an earlier release.

python -m benchmarks.refusals [CHECKOUT]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SIZE = 60_000_000  # bytes, just inside the limit on a text file


class Oversized(NamedTuple):
    opening: str
    repeated: str
    ending: str


FILES = {
    "brackets.json": Oversized("[", "[],", "[]]"),
    "examples.json": Oversized('{"train": [', '{"input": "some text", "output": 1},\n', "[1, 2]]}"),
    "emoji.json": Oversized("[", '{"input": "' + "x" * 500 + '", "output": 1},', '["😀", 1]]'),
    "header.csv": Oversized("", "ab,", "output"),
    "rows.csv": Oversized("input,output\n", "some text,1234\n", "😀,1\n"),
}


def write(path: Path, file: Oversized) -> None:
    """In pieces, since a child's peak memory counts what this process held when it started it."""
    piece = file.repeated * 1000
    with path.open("w", encoding="utf-8") as out:
        out.writelines([file.opening, *[piece] * (SIZE // len(piece)), file.ending])


def refusal(checkout: Path, path: Path) -> str:
    command = [sys.executable, "-P", "-m", "app.cli.main", "run", path.name, "--dry-run"]
    environment = {**os.environ, "PYTHONPATH": str(checkout.resolve())}
    process = subprocess.Popen(command, cwd=path.parent, env=environment, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 2:
        return "not refused"
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss // 1024} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, nargs="?", help="of the earlier release")
    checkouts = [Path(__file__).parent.parent, *filter(None, [parser.parse_args().checkout])]
    with tempfile.TemporaryDirectory() as folder:
        for name, file in FILES.items():
            write(path := Path(folder, name), file)
            print(name, *(refusal(checkout, path) for checkout in checkouts), sep=" | ")
            path.unlink()


if __name__ == "__main__":
    main()
