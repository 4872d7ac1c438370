"""`check`: a person's program against a box or a table."""

import json
from collections.abc import Mapping
from typing import Any

from app.cli import sections
from app.cli.layout import print_sections, wrapped
from app.cli.progress import say
from engine.errors import UserError
from engine.judge import listed_failures
from engine.refutation.allowance import most_asks
from engine.reports import wording as words
from engine.reports.document import miss_document
from engine.running import checking
from engine.running.remarks import on_task
from engine.settings import make_settings
from engine.tasks.first_draw import answer_boxes, most_queries
from engine.tasks.loading import read_tasks
from engine.tasks.readers.programs import read_program
from sandbox.threads import in_thread

MISSES_SHOWN = 20


async def check(named: str, target: str, flags: Mapping[str, Any], as_json: bool) -> int:
    settings, program = make_settings({**flags, "tasks": [target]}), read_program(named)
    tasks = await in_thread(lambda: read_tasks(settings))
    if len(tasks) != 1:
        raise UserError(
            f"{target} holds {len(tasks):,} tasks; name one after a colon, as {target}:{tasks[0].id}"
        )
    [draft] = tasks
    if draft.oracle and draft.oracle.metered:
        requests = 2 * most_queries(draft) + most_asks(draft.fresh_tests)  # its examples are asked again
        say(f"{draft.id}: this may make up to {requests:,} requests of the service")
    [task] = await answer_boxes(tasks, settings, say)
    for remark in (*(task.reading.describe() if task.reading else ()), *on_task(task)):
        say(remark)
    checked = await checking.check(program, task, settings, say)
    findings, failures = checked.findings, listed_failures(checked.findings.misses)
    rests_on = findings.rests_on or f"Right on {checked.passed:,} of {words.count(checked.tests, 'case')}."
    if as_json:
        document = {
            "task": task.id,
            "agrees": checked.agrees,
            "passed": checked.passed,
            "tests": checked.tests,
            "rests_on": rests_on,
            "inconclusive": findings.inconclusive,
            "pattern": findings.pattern,
            "largest_error": findings.largest_error,
            "failures": [miss_document(miss) for miss in failures],
            "warnings": [*task.warnings, *findings.warnings],
        }
        print(json.dumps(document, allow_nan=False))
    else:
        sentences = [rests_on, *words.doubts(findings.inconclusive, findings.largest_error), findings.pattern]
        sentences += [f"Warning: {warning}." for warning in findings.warnings]
        lines = wrapped(f"{named} {'agrees with' if checked.agrees else 'differs from'} {target}", "")
        lines += [line for sentence in sentences for line in wrapped(sentence)]
        print_sections([lines + sections.failure_lines(failures, MISSES_SHOWN)])
    return 0 if checked.agrees else 1
