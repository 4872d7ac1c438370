"""The state of a job and of a run, as a pure fold over events."""

from typing import Any, Literal

from engine.events import Event, Record
from engine.events.calls import CallFailed, ModelCalled
from engine.events.lifecycle import (
    AttemptStarted,
    Commanded,
    EngineStarted,
    Escalated,
    Failure,
    JobFailed,
    JobJudged,
    JobStarted,
    JobSuspended,
    RunCreated,
    RunStopped,
    SandboxOpened,
    SettingsChanged,
    Steered,
    Verdict,
)
from engine.events.progress import (
    COUNTEREXAMPLE,
    BoxTested,
    CandidateScored,
    Computed,
    Decided,
    GenerationScored,
    OracleQueried,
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
    variant: dict[str, Json] = {}  # its values of the settings that the run varies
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
        return f"{self.method} {self.varied}".strip()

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
    changes: dict[str, Json] = {}  # to its own settings, since it was planned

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


def fold_job(job: JobState, record: Record) -> JobState:
    changes = _job_changes(job, record.event)
    # Orders come from outside, perhaps long after the engine died, so they do not count as time worked.
    if not isinstance(record.event, Commanded | Steered | JobSuspended):
        if job.status == "running":
            changes["seconds"] = job.seconds + max(0.0, record.at - job.last_event_at)
        changes["last_event_at"] = record.at
    return job.model_copy(update=changes)


def _job_changes(job: JobState, event: Event) -> dict[str, Any]:
    match event:
        case Computed():
            return {"cpu_seconds": job.cpu_seconds + event.cpu_seconds}
        case CandidateScored():
            return {"candidates": job.candidates + 1}
        case GenerationScored():
            return {
                "curve": (*job.curve, (round(event.best, 4), round(event.mean, 4))),
                "fitted": event.fitted,
            }
        case OracleQueried() if event.source != COUNTEREXAMPLE:
            return {"queries": job.queries + 1}
        case BoxTested():
            return {"test_queries": job.test_queries + event.queries}
        case Decided(streak=int()):
            return {"streak": event.streak}
        case ModelCalled(reused=True):
            return {"reused": _with_reused(job.reused, event)}
        case ModelCalled():
            return _charge(job, event)
        case CallFailed():
            return {
                "retries": job.retries + 1,
                "reason": event.reason,
                "failed_tokens": job.failed_tokens + event.tokens,
                "failed_cost": job.failed_cost + (event.cost or 0.0),
            }
        case Commanded():
            return _obey(job, event)
        case Steered():
            return _take_help(job, event)
        case JobJudged() | JobFailed() if (
            job.help_waits and job.status in OPEN
        ):  # it came in as the job ended
            return {"status": "queued"}
        case JobStarted() if job.status in OPEN:
            return {"status": "running", "baseline": event.baseline, "reason": ""}
        case JobSuspended() if job.status in OPEN:
            return {"status": "paused"}
        case Escalated():
            return {**_start_over(job, event), "left_rungs": (*job.left_rungs, job.spent)}
        case AttemptStarted():
            return _start_over(job, event)
        case JobFailed() if job.status in OPEN:
            return {
                "status": event.status,
                "reason": event.reason,
                "held": False,
                "start_afresh": event.start_afresh,
            }
        case JobJudged(verdict=verdict):
            return {
                "status": "finished",
                "verdict": verdict,
                "earlier_rung": event.earlier_rung,
                "fitted": verdict.fitted,
                "held": False,
                "reason": "",
            }
    return {}


def _charge(job: JobState, call: ModelCalled) -> dict[str, Any]:
    return {
        "model_calls": job.model_calls + 1,
        "incomplete_replies": job.incomplete_replies + (call.outcome != "complete"),
        "input_tokens": job.input_tokens + call.input_tokens,
        "output_tokens": job.output_tokens + call.output_tokens,
        "cached_tokens": job.cached_tokens + call.cached_tokens,
        "reasoning_tokens": job.reasoning_tokens + call.reasoning_tokens,
        "priced_cost": job.priced_cost + (call.cost or 0.0),
        "unpriced_calls": job.unpriced_calls + (call.cost is None),
    }


def _with_reused(reused: Reused, call: ModelCalled) -> Reused:
    return Reused(
        calls=reused.calls + 1,
        tokens=reused.tokens + call.input_tokens + call.output_tokens,
        cost=None if reused.cost is None or call.cost is None else reused.cost + call.cost,
    )


def _obey(job: JobState, order: Commanded) -> dict[str, Any]:
    if order.action == "resume" and job.status in OPEN | FAILED:
        return {"held": False, "status": "running" if job.status == "running" else "queued"}
    if order.action == "pause" and job.status in OPEN:
        return {"held": True, "status": "running" if job.status == "running" else "paused"}
    if order.action == "cancel" and job.status in OPEN:
        return {"held": False, "status": "cancelled"}
    return {}


def _take_help(job: JobState, event: Steered) -> dict[str, Any]:
    return {
        "status": "running" if job.status == "running" else "queued",
        "held": False,
        "verdict": None,
        "assisted": True,
        "unassisted": job.unassisted if job.assisted else job.verdict,
        "help_waits": job.last_event_at > 0,  # a job that has not begun has no attempt to leave
        "changes": job.changes | event.changes,
    }


def _start_over(job: JobState, event: AttemptStarted) -> dict[str, Any]:
    attempt = job.attempt + 1
    return {
        "attempt": attempt,
        "continues": job.continues + 1 if event.continues else 0,
        "replays_from": job.replays_from if event.replays else attempt,
        "start_afresh": False,
        "recalls_before": attempt if event.recalls else job.recalls_before,
        "help_waits": job.help_waits and not event.recalls,
        "reason": event.reason,
        "curve": (),
        "fitted": False,
        "streak": None,
        "candidates": 0,
    }


def fold_run(run: RunState, record: Record) -> RunState:
    """Apply an event that belongs to no job."""
    changes: dict[str, Any] = {}
    match record.event:
        case RunCreated() as event:
            changes = {**dict(event), "created_at": record.at}
        case SettingsChanged(changes=changed, model_was_used=used):
            changes = {"settings": Settings.model_validate({**run.settings.model_dump(), **changed})}
            if used and "model" in changed:
                changes["earlier_models"] = (*run.earlier_models, run.settings.model)
        case EngineStarted():
            changes = {"status": "running", "reason": "", "order": None}
        case SandboxOpened(info=info):
            changes = {
                "sandbox": info,
                "sandbox_kinds": tuple(dict.fromkeys((*run.sandbox_kinds, info.kind))),
            }
            if run.modules is None and not is_makeshift(info, run.settings):
                changes["modules"] = info.modules
        case Commanded(action="pause", reason=reason) if run.status == "running" and run.order is None:
            changes = {"status": "pausing", "order": "pause", "reason": reason}
        case Commanded(action="resume") if run.order == "pause" and run.status == "pausing":
            changes = {"status": "running", "order": None, "reason": ""}
        case Commanded(action="cancel"):
            changes = {"order": "cancel"}
        case RunStopped(status=status, reason=reason):
            changes = {"status": status, "reason": reason}
    return run.model_copy(update=changes)


def without_engine(job: JobState) -> JobState:
    """A job as it stands when its run has no engine, whatever it was last doing."""
    return job.model_copy(update={"status": "paused"}) if job.status == "running" else job
