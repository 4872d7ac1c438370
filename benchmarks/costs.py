"""Fits the costs of the search's primitives to the programs that solved tasks, and rewrites costs.json.

python -m benchmarks.costs               solves IO2Code first; needs IO2CODE_ROOT
python -m benchmarks.costs RUNS.db...    uses the solved jobs of earlier runs

The declared costs are the prior. A primitive competes with those of the same first slot, and moves by one
unit if the programs use it several times more or less often than its share.
"""

import argparse
import json
import math
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from engine.search.functions.language.expressions import BITS_PER_COST, Expr, from_json, walk
from engine.search.functions.language.operations import comparisons
from engine.search.functions.language.primitives import COSTS_FILE, DECLARED

PRIOR_USES = 4  # added to what was expected and to what was seen, so that a few programs move nothing


def solved_programs(database: Path) -> Iterator[Expr]:
    """The first program of each solved job's last generation, which is the one that it submitted."""
    query = """
        SELECT run, job, json_extract(body, '$.candidate.generation'),
            json_extract(body, '$.candidate.recipe.program')
        FROM events JOIN jobs USING (run, job)
        WHERE solved AND json_extract(body, '$.candidate.id') LIKE '%/slot1'
        ORDER BY 3
    """
    with closing(sqlite3.connect(database)) as connection:
        last = {(run, job): program for run, job, _, program in connection.execute(query)}
    yield from filter(None, (from_json(json.loads(program)) for program in last.values() if program))


def fitted_costs(programs: Iterable[Expr]) -> dict[str, int]:
    uses = Counter(op for program in set(programs) for op in {node.op for node in walk(program)})
    # A test may be written as its opposite or its mirror image, so tests keep their declared costs.
    tests = {test.name for test in comparisons.PRIMITIVES}
    rivals = defaultdict(list)
    for each in DECLARED.values():
        if each.slots and each.name not in tests:
            rivals[each.slots.split()[0]].append(each)
    costs = {}
    for group in rivals.values():
        priors = {each.name: 2 ** (-BITS_PER_COST * each.cost) for each in group}
        scale = sum(uses[name] for name in priors) / sum(priors.values())
        for each in group:
            surprise = math.log2((uses[each.name] + PRIOR_USES) / (scale * priors[each.name] + PRIOR_USES))
            cost = max(1, each.cost - max(-1, min(1, round(surprise / BITS_PER_COST))))
            if cost != each.cost:
                costs[each.name] = cost
    return dict(sorted(costs.items()))


def solve(database: Path) -> None:
    command = [str(Path(sys.executable).with_name("rulehunt")), "run", "io2code"]
    command += ["--method", "duel", "--max-queries", "60", "--sandbox", "process"]
    subprocess.run([*command, "--json", "--db", str(database)], stdout=subprocess.DEVNULL, check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("databases", nargs="*", type=Path, metavar="RUNS.db")
    databases = parser.parse_args().databases
    with tempfile.TemporaryDirectory() as folder:
        if not databases:
            databases = [Path(folder, "runs.db")]
            solve(databases[0])
        if missing := [database for database in databases if not database.is_file()]:
            sys.exit(f"there is no database at {missing[0]}")
        programs = {program for database in databases for program in solved_programs(database)}
    if not programs:
        sys.exit("the search solved no job there, so the costs stay as they are")
    costs = fitted_costs(programs)
    COSTS_FILE.write_text(json.dumps(costs, indent=2) + "\n", encoding="utf-8")
    print(f"{len(programs)} different programs")
    for name, cost in costs.items():
        print(f"{name}: {DECLARED[name].cost} -> {cost}")


if __name__ == "__main__":
    main()
