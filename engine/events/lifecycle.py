"""Runs and jobs starting, stopping and being told what to do."""

from typing import Literal

from engine.candidates import Candidate
from engine.events.base import Event
from engine.puzzle import Example
from engine.settings import Settings
from engine.values import Frozen, Json
from sandbox.results import SandboxInfo

Failure = Literal["crashed", "skipped", "infrastructure_error"]


class RunCreated(Event):
    settings: Settings
    version: str
    data_versions: dict[str, str]  # by suite
    directory: str  # what the relative paths in the settings are relative to


class SettingsChanged(Event):
    changes: dict[str, Json]
    model_was_used: bool = False  # so some results may come from the model before this change


class Commanded(Event):
    """A person's order, for one job or for the run. It holds until another order lifts it."""

    action: Literal["pause", "resume", "cancel"]
    reason: str = ""


class Steered(Event):
    """A person's help for one job. It opens an attempt that starts from all that the job knows."""

    hint: str = ""
    program: str | None = None
    ask: tuple[Json, ...] = ()  # inputs for the oracle
    changes: dict[str, Json] = {}  # to the job's own settings


class EngineStarted(Event):
    version: str


class SandboxOpened(Event):
    info: SandboxInfo


class RunStopped(Event):
    status: Literal["paused", "finished", "cancelled"]
    reason: str = ""


class JobStarted(Event):
    baseline: float  # the fitness of returning the input


class JobSuspended(Event):
    """The job's work in flight has drained, and it can go on later."""


class AttemptStarted(Event):
    """The job starts over. Its history stays."""

    reason: str
    replays: bool  # whether recorded effects that still match may be used again
    continues: bool = False  # only the code has changed, so paid replies stand even where they do not match
    recalls: bool = False  # it starts from the evidence and the programs of the attempts before it


class Escalated(AttemptStarted):
    """A rung of --escalate found no convincing fit, so the job starts over on the next."""

    replays: bool = True
    best: tuple[Candidate, ...]  # in case no later rung does better
    answers: tuple[Example, ...]  # all that the oracle has given


class JobFailed(Event):
    status: Failure
    reason: str
    details: str = ""
    start_afresh: bool = False


class Verdict(Frozen):
    solved: bool | None  # None where the answers are unknown
    fitted: bool  # what was submitted fits every example that the job knew
    peeked: bool
    held_out_passed: int
    held_out_total: int
    held_out_seen: int = 0
    stop_reason: str = ""
    evidence: int | None = None  # fresh inputs that the program predicted before it was submitted
    warnings: tuple[str, ...] = ()
    inconclusive: str = ""  # why the tests cannot tell, and the remedy; then `solved` is false
    # The fit is unlikely to be an accident, judged without any held-out output. Format 1 does not say.
    convincing: bool | None = None
    explanation: str = ""  # the rule in a sentence or two
    rests_on: str = ""  # which tests, and over which domain, in one line
    pattern: str = ""  # what the misses have in common
    tests: tuple[int, int] | None = None  # against a live box: passed and counted, none of them evidence
    largest_error: float = 0.0  # among the answers that passed within a tolerance

    @property
    def outcome(self) -> str:
        if self.solved is None:
            return "unscored"
        if self.solved or self.inconclusive:
            return "solved" if self.solved else "inconclusive"
        return "overfitted" if self.fitted else "unsolved"


class Miss(Frozen):
    """A known case that the submission gets wrong."""

    input: Json
    expected: Json
    got: Json
    line: int | None = None  # in a table
    error: str = ""  # if the program gave no value


class JobJudged(Event):
    verdict: Verdict
    passed: tuple[bool, ...]  # for each held-out input; empty where the answers are unknown
    attempts: tuple[tuple[Json, ...], ...]  # for each held-out input
    programs: tuple[str, ...]  # behind the attempts, best first
    candidates: tuple[str, ...]  # ids of the candidates behind the attempts, best first
    failures: tuple[Miss, ...] = ()  # visible or held out, smallest or earliest first
    earlier_rung: int | None = None  # under --escalate, whose answer this is, if not the last one tried
