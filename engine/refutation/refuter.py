"""One attempt to prove a program wrong against a live box."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from random import Random

from engine.domain.schema import shape_of
from engine.puzzle import Example
from engine.quoting import brief
from engine.refutation import clues
from engine.refutation.aiming import Aim
from engine.refutation.box import MOST_HANGS, LiveBox
from engine.refutation.cases import Case, Execute, Runner
from engine.refutation.shrinking import complexity, simpler
from engine.refutation.thresholds import turning_points
from engine.refutation.whole import members
from engine.syntax import parse
from engine.tasks.task import Task
from engine.values import Json, canonical

Draw = Callable[[int, int, Sequence[Json]], Awaitable[list[Json]]]  # so many, by a seed, avoiding these

# The share of the tests that has been put by the end of each wave. A wrong program is seldom paid for in
# full, and later waves are aimed by the answers to earlier ones. The last has the unusual characters.
WAVES = (0.06, 0.25, 0.55, 0.8, 1.0)
WATCHED_INPUTS = 150  # from which the program's thresholds are sought
MISSES_CONFIRMED = 10
MISSES_SHRUNK = 3
SHRINK_STEPS = 30
SHRINK_SHARE = 0.3  # of a round's tests, as further queries for shrinking
ENOUGH = 0.2  # of the planned tests, if a box that hangs cuts them short
MOST_PROGRAM_SECONDS = 60  # of CPU; a slow program gets fewer tests


@dataclass
class Refutation:
    tests: list[Case] = field(default_factory=list)  # none of them is evidence
    shrunk: list[Case] = field(default_factory=list)  # small counterexamples, which are not counted as tests
    unanswered: list[tuple[Json, str]] = field(default_factory=list)  # with the box's failure
    whole: int = 0  # the size of the domain, if all of it was tested or known
    doubt: str = ""  # why the box's answers settle nothing, and the remedy

    @property
    def misses(self) -> list[Case]:
        """The small ones first."""
        missed = sorted((case for case in self.tests if not case.passed), key=lambda c: complexity(c.input))
        return list({canonical(case.input): case for case in (*self.shrunk, *missed)}.values())


class Refuter:
    def __init__(
        self, task: Task, box: LiveBox, execute: Execute, tests: int, draw: Draw | None = None
    ) -> None:
        """With `draw`, the tests come from a suite's own generator, which knows more than its schema does."""
        self.box = box
        self.tests = tests
        self._task, self._execute, self._draw = task, execute, draw
        self._shape = shape_of(task.puzzle.domain)

    @property
    def has_a_round_to_spare(self) -> bool:
        """Beyond the one that the verdict may need."""
        return self.tests > 0 and self.box.left >= 2 * (1 + SHRINK_SHARE) * self.tests

    async def refute(
        self,
        path: str,
        source: str,
        known: Sequence[Example],
        seen: Collection[str],
        seed: int,
        tests: Sequence[Case] = (),
    ) -> Refutation:
        """Test until a wave finds a difference. `seen` holds the keys of all that is evidence.

        `tests` have been run already, and count with the new ones.
        """
        task, rng, result = self._task, Random(seed), Refutation(list(tests))
        runner = Runner(source, task.puzzle, self._execute)
        self.box.hangs = 0
        sealed = [value for value in task.held_out_inputs if canonical(value) not in seen]
        await self._test(f"{path}/sealed", runner, sealed, result)
        if self.tests and not result.misses:
            barred = {*seen, *(canonical(case.input) for case in result.tests)}
            if not self._draw and (domain := members(self._shape, self.tests + len(seen))) is not None:
                await self._test_whole(path, runner, domain, barred, result)
            else:
                await self._test_aimed(path, runner, known, barred, rng, result)
        if result.misses:
            await self._confirm(f"{path}/again", result)
            result.shrunk = await self._shrink_some(f"{path}/shrink", runner, result.misses, seen)
        elif self.box.hangs >= MOST_HANGS and len(result.tests) < self.tests * ENOUGH and not result.whole:
            result.doubt = "the box hung too often to be tested; narrow the domain, or raise --oracle-timeout"
        return result

    async def _confirm(self, path: str, result: Refutation) -> None:
        """A box that gives two answers to one input refutes nothing."""
        misses = result.misses[: max(0, min(MISSES_CONFIRMED, self.box.left - 1))]
        replies = await self.box.ask(path, [case.input for case in misses]) if misses else []
        matches = self._task.puzzle.comparison.matches
        for case, reply in zip(misses, replies):
            if reply.inconsistent or not (reply.failure or matches(case.expected, reply.output)):
                result.doubt = f"the box gave two answers for {brief(case.input)}; make it repeatable"
                result.tests = [each for each in result.tests if each.passed]

    async def _test_whole(
        self, path: str, runner: Runner, domain: list[Json], barred: set[str], result: Refutation
    ) -> None:
        rest, before = [value for value in domain if canonical(value) not in barred], len(result.tests)
        await self._test(f"{path}/whole", runner, rest, result)
        if len(result.tests) - before + len(result.unanswered) == len(rest):
            result.whole = len(domain)

    async def _test_aimed(
        self,
        path: str,
        runner: Runner,
        known: Sequence[Example],
        barred: set[str],
        rng: Random,
        result: Refutation,
    ) -> None:
        literals = [*clues.of_program(parse(runner.source)), *await self.box.literals()]
        aim, learnt = Aim(self._shape, known, literals, barred, rng, self._task.samples), 0
        for number, share in enumerate(WAVES, 1):
            aim.learn((case.input, case.expected) for case in result.tests[learnt:])
            learnt = len(result.tests)
            if number == len(WAVES):
                aim.admit_unusual_characters()
            count = max(0, round(share * self.tests) - len(result.tests) - len(result.unanswered))
            if self._draw:
                used = [*(each.input for each in known), *(case.input for case in result.tests)]
                inputs = await self._draw(count, rng.getrandbits(32), used)
            else:
                turning = await self._turning_points(runner, result.tests, rng) if number > 1 else []
                inputs = aim.take(count, turning[: count // 6])
            await self._test(f"{path}/wave{number}", runner, inputs, result)
            if result.misses or self.box.is_spent or runner.cpu_seconds > MOST_PROGRAM_SECONDS:
                return

    async def _turning_points(self, runner: Runner, tests: Sequence[Case], rng: Random) -> list[Json]:
        entry = self._task.puzzle.entry
        inputs = [case.input for case in rng.sample(tests, min(len(tests), WATCHED_INPUTS))]
        return await turning_points(
            runner.source,
            entry,
            self._shape,
            inputs,
            lambda source, on: self._execute(source, entry, on),
            rng,
        )

    async def _test(self, path: str, runner: Runner, inputs: Sequence[Json], result: Refutation) -> None:
        replies = await self.box.replies(path, inputs)
        result.unanswered += [(value, reply.failure) for value, reply in replies if reply.failure]
        answered = [(value, reply.output) for value, reply in replies if not reply.failure]
        result.tests += await runner.cases(answered, until_stuck=True)

    async def _shrink_some(
        self, path: str, runner: Runner, misses: Sequence[Case], seen: Collection[str]
    ) -> list[Case]:
        """Misses from across the range of sizes, which are likelier to have different causes."""
        quick = [case for case in misses if case.outcome.status != "timeout"]
        chosen = quick[:: max(1, len(quick) // MISSES_SHRUNK)][:MISSES_SHRUNK]
        floor = self.box.left - round(SHRINK_SHARE * self.tests)
        shrunk = [
            await self._shrink(f"{path}{n}", runner, case, seen, floor) for n, case in enumerate(chosen, 1)
        ]
        return sorted(shrunk, key=lambda case: complexity(case.input))

    async def _shrink(self, path: str, runner: Runner, case: Case, seen: Collection[str], floor: int) -> Case:
        """Stops when the box's allowance is down to `floor`."""
        waiting, at_once = simpler(case.input), max(4, self.tests // 100)
        for step in range(SHRINK_STEPS):
            waiting = [
                value for value in waiting if self._shape.contains(value) and canonical(value) not in seen
            ]
            size = min(at_once, self.box.left - floor)
            if not waiting or size <= 0:
                break
            tried = Refutation()
            await self._test(f"{path}/step{step}", runner, waiting[:size], tried)
            if tried.misses and tried.misses[0].outcome.status != "timeout":
                case = tried.misses[0]
                waiting = simpler(case.input)
            else:
                waiting = waiting[size:]
        return case
