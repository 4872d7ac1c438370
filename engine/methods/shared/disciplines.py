"""The five disciplines, which keep paper-active from merely confirming its own guess."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine import domain
from engine.candidates import Candidate
from engine.events.progress import Decided
from engine.methods.shared.coverage import Coverage
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.stage_score import complexity, embedded_inputs
from engine.proposers.briefing import hides_range
from engine.puzzle import Example, Puzzle
from engine.settings import Settings
from engine.values import Json

MEMORISED = 3  # known inputs that stand in the program
REWRITES = 2  # demanded in a row, before the gate lets a program by
TOO_COMPLEX = 0.8
PATIENCE = 3  # how often the complexity gate, or one set of missing kinds, may hold a promotion back


@dataclass(frozen=True)
class Ruling:
    """What the gates make of a program that passes every known example."""

    objection: str = ""  # why the promotion does not count
    restarts_streak: bool = False
    grants_batch: bool = True
    advice: tuple[str, ...] = ()


class InputRules:
    """The disciplines that bear on which inputs are asked."""

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self._schema, self._chosen = puzzle.domain or {}, settings.disciplines
        self._benchmark = hides_range(puzzle)  # a list of any length is valid there, too
        self.reveals_range = self._chosen.domain_check or not self._benchmark

    def random_part(self, size: int) -> int:
        return round(size * self._chosen.random_share)

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self._schema, any_length=self._benchmark)

    def missing(self, examples: Iterable[Example]) -> tuple[str, ...]:
        return self.coverage.missing(each.input for each in examples) if self._chosen.coverage_gate else ()

    def allows(self, value: Json) -> bool:
        if not self._chosen.domain_check:
            return True
        if self._benchmark:
            return isinstance(value, str) or _within_range(self._schema, value)
        return domain.contains(self._schema, value)


class Gates:
    """The disciplines that bear on whether a pass counts."""

    def __init__(self, evidence: Evidence, rules: InputRules) -> None:
        self._evidence, self._rules = evidence, rules
        self._job, self._chosen = evidence.job, evidence.job.settings.disciplines
        self._rewrites = self._too_complex = 0
        self._lacked: Counter[tuple[str, ...]] = Counter()

    async def rule(self, path: str, program: Candidate) -> Ruling:
        """Memorisation first, then complexity, then coverage. The first objection stands."""
        advice: tuple[str, ...] = ()
        if memorised := await self._memorised(path, program):
            advice = ("Your program lists known inputs. Rewrite it as a general rule, with no lookup table.",)
            if self._rewrites:
                return Ruling("it memorises known inputs", grants_batch=False, advice=advice)
        if await self._over_complex(path, program):
            simpler = "Your program is far more complex than the rule is likely to be. Find a simpler one."
            return Ruling("it is too complex", advice=(*advice, simpler))
        if await self._uncovered(path, program):
            return Ruling("the evidence lacks some kinds of input", advice=advice)
        return Ruling(restarts_streak=memorised, advice=advice)

    async def _memorised(self, path: str, program: Candidate) -> bool:
        if not self._chosen.memorisation_gate:
            return False
        count = embedded_inputs(program.source or "", self._evidence.examples)
        if caught := count >= MEMORISED:
            self._rewrites = (self._rewrites + 1) % (REWRITES + 1)
        finding = f"{count} known inputs stand in the program"
        await self._record(path, "memorisation", program, finding, caught, waived=not self._rewrites)
        return caught

    async def _over_complex(self, path: str, program: Candidate) -> bool:
        if not self._chosen.complexity_gate:
            return False
        measure = complexity(program.source or "")
        self._too_complex += (caught := measure >= TOO_COMPLEX)
        finding = f"complexity {measure:.2f}, where {TOO_COMPLEX} is too much"
        return await self._record(path, "complexity", program, finding, caught, self._too_complex > PATIENCE)

    async def _uncovered(self, path: str, program: Candidate) -> bool:
        if not self._chosen.coverage_gate:
            return False
        missing = self._rules.missing(self._evidence.examples)
        self._lacked[missing] += 1
        finding = f"the evidence lacks {'; '.join(missing)}" if missing else "every kind of input is covered"
        waived = self._lacked[missing] > PATIENCE
        return await self._record(path, "coverage", program, finding, bool(missing), waived, missing)

    async def _record(
        self,
        path: str,
        gate: str,
        program: Candidate,
        finding: str,
        caught: bool,
        waived: bool,
        missing: tuple[str, ...] = (),
    ) -> bool:
        """Record a gate's decision, and say whether it holds the program back."""
        holds = caught and not waived
        reason = f"{finding}, but the gate has objected often enough" if caught and waived else finding
        await self._job.decide(
            path,
            Decided(subject=gate, accepted=not holds, reason=reason, candidate=program.id, missing=missing),
        )
        return holds


def _within_range(schema: dict[str, Json], value: Json) -> bool:
    if isinstance(value, list):
        return "items" in schema and all(_within_range(schema["items"], item) for item in value)
    return domain.contains(schema, value)
