"""What each tab of the job screen says."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from app.view.drawing import code
from app.view.drawing.charts import score
from app.view.drawing.lines import Line, heading, one_line, paragraph, side_by_side, wrap, wrap_all
from app.view.job.answer import ROOM_FOR_CODE, answer
from app.view.job.ledger import ledger
from app.view.job.log import call_summary, log
from app.view.job.state import JobView
from app.view.job.steps import step_lines
from app.view.job.trials import trials, width_wanted
from app.view.names import candidate_name
from app.view.run.streams import text_in_flight
from engine.candidates import Candidate, Helper
from engine.events.calls import ModelCalled, ToolUsed
from engine.events.progress import LibraryExtended, LibraryInherited
from engine.reports import wording as words
from engine.state import JobState, RunState, job_settings

OF_A_CANDIDATE = ("Examples", "Code", "Diff", "Model", "Library")  # the other tabs are of the whole job
FOLDED = 3  # lines that stand for a long prompt


@dataclass(frozen=True)
class Focus:
    """What the reader has picked."""

    run: RunState
    job: JobState
    view: JobView
    candidate: Candidate | None
    parent: int = 0  # which of its parents to compare it with
    digits: bool = False
    all_calls: bool = False
    unfolded: bool = False  # prompts and helpers are shown whole
    in_flight: str = ""  # the text of calls that have not ended


Tab = Callable[[Focus, int, int], list[Line]]


def tabs_for(run: RunState, job: JobState, view: JobView) -> dict[str, Tab]:
    settings = job_settings(run.settings, job)
    tabs: dict[str, Tab] = {"Answer": _answer, "Examples": _examples, "Code": _code, "Diff": _diff}
    if settings.uses_model or job.model_calls:
        tabs["Model"] = _model
    if view.task.puzzle.has_oracle:
        tabs["Queries"] = lambda focus, width, _: ledger(job, focus.view, settings.max_queries, width)
    if job.wave is not None:
        tabs["Library"] = _library
    tabs["Log"] = lambda focus, width, _: log(focus.job, focus.view, width)
    if settings.uses_model and job.status == "running":
        tabs["Live"] = lambda focus, width, height: text_in_flight(focus.in_flight, width, height)
    return tabs


def _answer(focus: Focus, width: int, height: int) -> list[Line]:
    return answer(focus.run, focus.job, focus.view, width, height, focus.digits)


def _say(text: str, width: int, tone: str = "muted") -> list[Line]:
    return list(_wrapped(text, width, tone))


@lru_cache(maxsize=256)  # a tab is laid out again with each event of its job
def _wrapped(text: str, width: int, tone: str) -> tuple[Line, ...]:
    return tuple(wrap_all(paragraph(text, tone), width))


def _section(title: str, text: str, width: int, tone: str = "") -> list[Line]:
    return [heading(one_line(title), width), *_say(text, width, tone), []] if text.strip() else []


def _examples(focus: Focus, width: int, height: int) -> list[Line]:
    """With the program beside them, where they leave room for it."""
    view, candidate = focus.view, focus.candidate
    size = max(width_wanted(view), width // 2)
    if candidate is None or candidate.source is None or (spare := width - size - 3) < ROOM_FOR_CODE:
        return trials(view, candidate, width, height, focus.digits)
    program = [heading("Program", spare), *code.listing(candidate.source, spare)]
    return side_by_side([trials(view, candidate, size, height, focus.digits), program], width, gap=3)


def _code(focus: Focus, width: int, height: int) -> list[Line]:
    if (candidate := focus.candidate) is None:
        return _say("No candidate yet.", width)
    if candidate.source is None:
        lines = _say(candidate.problem or "This is a direct answer, with no program behind it.", width)
    else:
        lines = code.listing(candidate.source, width)
    errors = "\n\n".join(dict.fromkeys(trial.error for trial in candidate.trials if trial.error))
    lines += [[], *_section("Errors", "" if candidate.problem else errors, width, "bad")]
    in_comment = (candidate.source or "").startswith(f"# {candidate.explanation[:20]}")
    return (
        _section("Rule", "" if in_comment else candidate.explanation, width, "accent")
        + step_lines(focus.view.task.puzzle, candidate, width, height, focus.digits)
        + lines
        + _section("Reasoning", candidate.reasoning, width)
    )


def parents_of(view: JobView, candidate: Candidate | None) -> list[Candidate]:
    names = candidate.parents if candidate else ()
    known = view.lineage
    return [known[name] for name in names if name in known]


def _diff(focus: Focus, width: int, _: int) -> list[Line]:
    candidate, parents = focus.candidate, parents_of(focus.view, focus.candidate)
    if candidate is None or not parents:
        return _say(
            "No parent: this was written from the examples alone." if candidate else "No candidate yet.",
            width,
        )
    place = focus.parent % len(parents)
    parent = parents[place]
    change = f"score {score(parent.fitness)} → {score(candidate.fitness)}"
    which = f", parent {place + 1} of {len(parents)}" if len(parents) > 1 else ""
    changes = code.diff(parent.source or "", candidate.source or "", width)
    title = heading(f"From {candidate_name(parent.id)}", width, [(change + which, "muted")])
    return [title, *(changes or _say("The program is the same.", width))]


def _model(focus: Focus, width: int, _: int) -> list[Line]:
    """The conversation behind the candidate, or on request every call of the job."""
    lines: list[Line] = []
    steps = [event for event in focus.view.events if isinstance(event, ModelCalled | ToolUsed)]
    if not steps:
        return _say("No call has ended yet.", width)
    if not focus.all_calls and focus.candidate:
        if (path := focus.candidate.call) is None:
            return _say("No single call is behind this candidate. Press a for all calls.", width)
        folder = path.rpartition("/")[0] or path
        # Each attempt uses the same paths again.
        attempt = focus.view.attempt_of(focus.candidate)
        own = {id(record.event) for record in focus.view.records if record.attempt == attempt}
        steps = [
            step
            for step in steps
            if id(step) in own and (step.path == path or step.path.startswith(f"{folder}/"))
        ]
    for step in steps:
        lines += _call(step, width, focus.unfolded) if isinstance(step, ModelCalled) else _tool(step, width)
    return lines


def _call(call: ModelCalled, width: int, unfolded: bool) -> list[Line]:
    prompt = _section("Prompt", call.prompt, width, "muted")
    if not unfolded and (hidden := len(prompt) - 2 - FOLDED) > FOLDED:
        prompt[1 + FOLDED : -1] = [
            [(f"… {hidden:,} more lines; ", "muted"), ("f", "key"), (" shows them", "muted")]
        ]
    lines = [*wrap(call_summary(call), width, 2), [], *prompt]
    lines += _section("Reasoning", call.reasoning, width, "muted") + _section("Reply", call.reply, width)
    for tool in call.tool_calls:
        lines += _section(f"Calls {tool.name}", tool.arguments, width, "accent")
    return lines


def _tool(tool: ToolUsed, width: int) -> list[Line]:
    return _section(f"Result of {tool.name}", tool.result or "(nothing)", width)


def _library(focus: Focus, width: int, _: int) -> list[Line]:
    lines: list[Line] = []
    for kind, title in ((LibraryExtended, "Added by this job"), (LibraryInherited, "From earlier tasks")):
        helpers = [
            helper for event in focus.view.events if isinstance(event, kind) for helper in event.helpers
        ]
        lines.append(heading(title, width, [(words.count(len(helpers), "helper"), "muted")]))
        for helper in helpers:
            lines += _helper(helper, focus, width)
        lines += [] if helpers else [[]]
    return lines


def _helper(helper: Helper, focus: Focus, width: int) -> list[Line]:
    """Its source carries all that it calls, which would be repeated from one helper to the next."""
    title: list[Line] = [[(one_line(helper.name), "accent")]] if focus.unfolded else []
    if (user := focus.candidate) and re.search(rf"\b{re.escape(helper.name)}\b", user.source or ""):
        title.append([(f"✓ used by {candidate_name(user.id)}:", "good")])
    source = helper.source if focus.unfolded else code.definition(helper.source, helper.name)
    return [*title, *code.listing(source, width), []]
