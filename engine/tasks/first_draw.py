"""Asking a user's box for its examples and held-out tests, which are sealed before a run starts."""

import asyncio
from collections.abc import Callable, Sequence

from engine.domain.shape import interleave
from engine.errors import InfrastructureError, UserError
from engine.oracles.box import Box
from engine.oracles.oracle import Oracle, OracleReply, Unrepeatable
from engine.puzzle import Example
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.held_out import lopsided_tests, pick_visible
from engine.tasks.kept_answers import KeptAnswers
from engine.tasks.meter import Meter
from engine.tasks.task import Draft, Task
from engine.values import Json, canonical, digest, raised_type

ASKED_TWICE = 30  # of the answers of a box that is not quick, beside all its errors
HOPELESS_AFTER = 20  # inputs without one answer
LEAST_SHARE_ANSWERED = 1 / 3
QUICK_SECONDS = 0.01  # for one query
# Seconds for one query, and the fresh tests that such a box gets: no more than half a minute's worth.
FRESH_TESTS_BY_PACE = ((0.0005, 4000), (0.01, 2000), (0.03, 1000), (0.1, 300))
FEWEST_FRESH_TESTS = 100
FRESH_TESTS_OF_A_SERVICE = 200
FIRST_REPORT_SECONDS, REPORT_SECONDS = 2, 5

Progress = Callable[[str], None]


async def answer_boxes(
    tasks: Sequence[Task],
    options: TaskOptions,
    progress: Progress | None = None,
    skipped: list[str] | None = None,
) -> list[Task]:
    """The tasks, with each draft among them answered. If this is cut short, the next call asks only the rest.

    `skipped` gets the cause for each box that --skip-bad-files leaves out.
    """
    answered, finished = [], []
    for task in tasks:
        if not task.draft:
            answered.append(task)
            continue
        draw = _Draw(task, options, progress or (lambda _: None))
        try:
            answered.append(await draw.task())
            finished.append(draw)
        except UserError as error:
            if skipped is None or not options.skip_bad_files:
                raise
            skipped.append(str(error))
    for draw in finished:
        draw.kept.discard()
    return answered


def most_queries(task: Task) -> int:
    """Of the first draw: each input twice, and a check after each pass that the box still answers."""
    return 2 * (len(_inputs(task)) + 1) if task.draft else 0


def _inputs(task: Task) -> list[Json]:
    assert task.draft
    return interleave([[*task.draft.shown, *task.draft.spare], list(task.held_out_inputs)])


class _Draw:
    def __init__(self, task: Task, options: TaskOptions, progress: Progress) -> None:
        assert task.oracle and task.draft
        self._task, self._options, self._progress = task, options, progress
        self._box: Box = task.oracle
        self._draft: Draft = task.draft
        self.kept = KeptAnswers(self._box)
        self._replies: dict[str, tuple[Json, OracleReply]] = {}
        self._meter = Meter(self._box.parallel)

    async def task(self) -> Task:
        reporting = asyncio.create_task(self._report())
        try:
            async with Oracle(self._box) as oracle:
                await self._ask(oracle)
                self._check_enough()
                await self._check_repeatable(oracle)
            return self._sealed(await self._box.caveats(_inputs(self._task)))
        except asyncio.CancelledError:
            self.kept.write()
            raise
        except (InfrastructureError, UserError) as error:
            cause = str(error).removeprefix("the oracle cannot start: ")
            if isinstance(error, Unrepeatable):
                self.kept.discard()
                cause += "; the answers kept from an earlier try are discarded" if self.kept.earlier else ""
            raise UserError(f"{self._draft.source}: {cause}") from None
        finally:
            reporting.cancel()

    async def _ask(self, oracle: Oracle) -> None:
        inputs = _inputs(self._task)
        for value in inputs:
            if (key := canonical(value)) in self.kept.earlier:
                self._replies[key] = value, oracle.remember(value, self.kept.earlier[key])
        if self._replies:
            self._progress(f"{self._task.id}: using {len(self._replies)} answers kept from an earlier try")
        missing = [value for value in inputs if canonical(value) not in self._replies]
        self._meter.begin("asked", len(missing))
        await oracle.ask_all(missing, self._heard)

    def _heard(self, value: Json, reply: OracleReply) -> None:
        self._replies[canonical(value)] = value, reply
        self._meter.count(reply)
        if not reply.failure and not raised_type(reply.output):  # an error may be an outage
            self.kept.add(value, reply.output)
        if len(self._replies) == HOPELESS_AFTER == len(self._failures()):
            self._check_enough()

    def _check_enough(self) -> None:
        asked, failed = len(self._replies), len(self._failures())
        visible = self._answered([*self._draft.shown, *self._draft.spare])
        if (
            not visible
            or not self._answered(self._task.held_out_inputs)
            or asked - failed < LEAST_SHARE_ANSWERED * asked
        ):
            raise UserError(f"the oracle gave too few answers, {asked - failed} of {asked}; {self._cause()}")

    async def _check_repeatable(self, oracle: Oracle) -> None:
        """Asks again in a new process and another order, which shows up state, clocks, chance and outages."""
        answers = self._answered(_inputs(self._task))
        quick = not self._box.metered and self._meter.pace <= QUICK_SECONDS and not self.kept.earlier
        step = 1 if quick else -(-len(answers) // ASKED_TWICE)
        again = [e.input for at, e in enumerate(answers[::-1]) if at % step == 0 or raised_type(e.output)]

        def heard(value: Json, reply: OracleReply) -> None:
            self._meter.count(reply)
            if reply.inconsistent:
                raise Unrepeatable.over(value, reply)

        await oracle.close()
        self._meter.begin("asked again", len(again))
        await oracle.ask_all(again, heard)

    def _sealed(self, caveats: list[str]) -> Task:
        task, failed = self._task, len(self._failures())
        visible = (*self._answered(self._draft.shown), *pick_visible(self._answered(self._draft.spare)))
        held_out = self._answered(task.held_out_inputs)
        outputs = tuple(example.output for example in held_out)
        warnings = [*task.warnings, *caveats, *lopsided_tests(outputs)]
        if all(example.output is None for example in (*visible, *held_out)):
            warnings.append("only what a function returns counts, not what it prints or changes in place")
        if failed:
            warnings.append(
                f"the oracle failed on {failed} of {len(self._replies)} inputs, which leaves {len(held_out)} "
                f"held-out tests; {self._cause()}"
            )
        answered = {
            "draft": None,
            "data_version": digest(canonical([[e.input, e.output] for e in (*visible, *held_out)]))[:7],
            "puzzle": task.puzzle.model_copy(update={"examples": visible}),
            "held_out_inputs": tuple(example.input for example in held_out),
            "held_out_outputs": outputs,
            "drawn": len(self._replies),
            "unanswered": failed,
            "fresh_tests": fresh_tests(self._box, self._options, self._meter.pace),
            "warnings": tuple(warnings),
        }
        return task.model_copy(update=answered)

    def _answered(self, inputs: Sequence[Json]) -> list[Example]:
        asked = [self._replies[key] for key in map(canonical, inputs) if key in self._replies]
        return [Example(input=value, output=reply.output) for value, reply in asked if not reply.failure]

    def _failures(self) -> list[tuple[Json, OracleReply]]:
        return [(value, reply) for value, reply in self._replies.values() if reply.failure]

    def _cause(self) -> str:
        if not (failures := self._failures()):
            return "the domain is too small"
        value, reply = failures[0]
        remedy = self._box.remedy(reply)
        return f"for the input {brief(value)}: {reply.failure}" + (f"; {remedy}" if remedy else "")

    async def _report(self) -> None:
        await asyncio.sleep(FIRST_REPORT_SECONDS)
        while True:
            self._progress(f"{self._task.id}: {self._meter}; Ctrl-C keeps the answers")
            await asyncio.sleep(REPORT_SECONDS)


def fresh_tests(box: Box, options: TaskOptions, pace: float = 0.0) -> int:
    """In a few steps, so that one box gets one number however busy the machine is."""
    if options.fresh_tests is not None:
        return options.fresh_tests
    if box.metered:
        return FRESH_TESTS_OF_A_SERVICE
    return next((count for seconds, count in FRESH_TESTS_BY_PACE if pace <= seconds), FEWEST_FRESH_TESTS)
