"""The state of a job and of a run. `engine.fold` makes it from their events."""

from typing import Literal

from pydantic import Field

from engine.events.lifecycle import (
    Failure,
    Verdict,
)
from engine.settings import Settings, revised
from engine.settings.variants import rungs, shown
from engine.values import Frozen, Json, digest
from sandbox.results import SandboxInfo

JobStatus = Literal["queued", "running", "paused", "finished", "cancelled"] | Failure
RunStatus = Literal["running", "pausing", "paused", "finished", "cancelled", "interrupted"]

OPEN = frozenset({"queued", "running", "paused"})
FAILED = frozenset({"crashed", "skipped", "infrastructure_error"})
LIVE = frozenset({"running", "pausing"})


class JobPlan(Frozen):
    """What is known of a job before it starts."""

    index: int
    task: str
    method: str
    suite: str
    group: str = ""
    kind: Literal["grid", "value"]
    held_out_total: int = 0
    has_answers: bool = True
    wave: int | None = None  # a job waits for its method's earlier waves
    # A literal {} would be deep-copied for each job that is read, which is slow.
    variant: dict[str, Json] = Field(default_factory=dict)  # its values of the settings that the run varies
    repeat: int = 1  # of `repeats`
    repeats: int = 1

    @property
    def varied(self) -> str:
        """Its variant as text, such as "model=small population=3"."""
        chosen = {key: value for key, value in self.variant.items() if key != "method"}
        return " ".join(f"{key.replace('_', '-')}={shown(value)}" for key, value in chosen.items())

    @property
    def arm(self) -> str:
        """What it is compared as: its method and variant, such as "evolve model=small"."""
        return f"{self.method} {self.varied}".strip() if self.variant else self.method

    @property
    def label(self) -> str:
        """What tells it from the other jobs of its task, such as "evolve model=small #2"."""
        return self.arm + (f" #{self.repeat}" if self.repeats > 1 else "")

    def seed(self, of_run: int) -> str:
        """Repeats differ in their luck, and variants share it."""
        repeat = f"/{self.repeat}" if self.repeat > 1 else ""
        return digest(f"{of_run}/{self.task}/{self.method}{repeat}")


class Reused(Frozen):
    """Calls that --reuse answered, and what an earlier run paid for them."""

    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0


class Spent(Frozen):
    """What a job has spent on models so far."""

    model_calls: int = 0
    unpriced_calls: int = 0
    tokens: int = 0
    priced_cost: float = 0.0


class JobState(JobPlan):
    status: JobStatus = "queued"
    held: bool = False  # paused on its own, whatever the run does
    reason: str = ""  # of a failure, or of the latest retry
    attempt: int = 1
    replays_from: int = 1  # the earliest attempt whose effects may be used again
    continues: int = 0  # how many attempts just before this one it takes the paid replies of
    start_afresh: bool = False
    baseline: float = 0.0
    curve: tuple[tuple[float, float], ...] = ()  # each generation's best and mean fitness
    fitted: bool = False
    streak: int | None = None
    candidates: int = 0
    queries: int = 0
    test_queries: int = 0  # put to the box by the judge
    model_calls: int = 0
    incomplete_replies: int = 0  # cut off, empty, refused, or rejected as too long
    retries: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # a part of the input tokens
    reasoning_tokens: int = 0  # a part of the output tokens
    priced_cost: float = 0.0
    unpriced_calls: int = 0
    failed_tokens: int = 0  # estimated for tries that broke off; budgets count them, since they may be billed
    failed_cost: float = 0.0
    reused: Reused = Reused()
    cpu_seconds: float = 0.0
    seconds: float = 0.0  # spent running, up to its latest event
    last_event_at: float = 0.0
    verdict: Verdict | None = None
    assisted: bool = False  # a person has steered it
    unassisted: Verdict | None = None  # its verdict before that
    help_waits: bool = False  # until the attempt that takes it up begins
    recalls_before: int = 0  # it starts from what it knew before this attempt
    left_rungs: tuple[Spent, ...] = ()  # under --escalate, as it left each
    earlier_rung: int | None = None  # whose answer was judged, if not the last one tried
    changes: dict[str, Json] = Field(default_factory=dict)  # to its own settings, since it was planned

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def cost(self) -> float | None:
        return None if self.unpriced_calls else self.priced_cost

    @property
    def spent(self) -> Spent:
        return Spent(**{name: getattr(self, name) for name in Spent.model_fields})

    @property
    def rung(self) -> int:
        return len(self.left_rungs)

    @property
    def solved(self) -> bool | None:
        return self.verdict.solved if self.verdict else None

    @property
    def unaided(self) -> "JobState":
        """The job as figures count it: with the verdict that it reached alone, if any."""
        return self.model_copy(update={"verdict": self.unassisted}) if self.assisted else self

    @property
    def runnable(self) -> bool:
        return self.status in OPEN and not self.held


class RunState(Frozen):
    id: int
    name: str
    created_at: float = 0.0
    status: RunStatus = "running"
    reason: str = ""
    order: Literal["pause", "cancel"] | None = None  # the standing order for the whole run
    settings: Settings = Settings()
    version: str = ""
    data_versions: dict[str, str] = {}
    directory: str = ""
    sandbox: SandboxInfo | None = None
    sandbox_kinds: tuple[str, ...] = ()  # every kind that was used, since a resume may find another
    modules: tuple[str, ...] | None = None  # of the first sandbox, which the prompts name
    earlier_models: tuple[str, ...] = ()  # that answered before a resume named another

    @property
    def model(self) -> str:
        return ", then ".join((*self.earlier_models, self.settings.models))


def job_settings(settings: Settings, job: JobState) -> Settings:
    """A job's own settings, from those of its run."""
    own = rungs(settings, job.variant)[job.rung]
    return revised(own, job.changes) if job.changes else own


def is_makeshift(sandbox: SandboxInfo, settings: Settings) -> bool:
    """A plain process that nobody asked for, which may run the search's programs but never a model's."""
    return sandbox.kind == "process" and settings.sandbox != "process"


def without_engine(job: JobState) -> JobState:
    """A job as it stands when its run has no engine, whatever it was last doing."""
    return job.model_copy(update={"status": "paused"}) if job.status == "running" else job
