"""The JSON documents of the command line. Scripts read them, so a key is never renamed or dropped."""

from dataclasses import asdict

from engine.events.lifecycle import JobJudged, Miss, Verdict
from engine.reports import findings
from engine.reports.comparison import Arm, Comparison, Measure, Pair, compare
from engine.reports.figures import (
    TOKEN_KINDS,
    Figures,
    Spend,
    by_group,
    failed_cost,
    figures,
    held_out_passed,
)
from engine.reports.record import run_record, timestamp
from engine.reports.rungs import by_rung
from engine.reports.significance import Rate
from engine.state import JobState, Reused, RunState, job_settings
from engine.store.reading import Reader
from engine.values import Json

Document = dict[str, Json]


async def judgements(store: Reader, run: RunState) -> dict[int, JobJudged]:
    records = await store.events(run.id, types=[JobJudged])
    return {r.job: r.event for r in records if r.job is not None and isinstance(r.event, JobJudged)}


async def run_document(store: Reader, run: RunState, task: str | None = None) -> Document:
    """The whole run, or with `task` only that task's jobs and their figures."""
    jobs = [job for job in await store.jobs(run) if task in (None, job.task)]
    judged = await judgements(store, run)
    return {
        **_heading(run),
        "record": asdict(await run_record(store, run)),
        "totals": figures_document(figures(jobs)),
        **_compared(compare([(run, jobs)])),
        "jobs": [
            job_document(run, job) | _answers(judged.get(job.index) if job.verdict else None) for job in jobs
        ],
    }


async def comparison_document(store: Reader, comparison: Comparison) -> Document:
    runs = [{**_heading(run), "record": asdict(await run_record(store, run))} for run in comparison.runs]
    return {"runs": runs, **_compared(comparison)}


def listing_document(run: RunState, total: Figures) -> Document:
    return {
        **_heading(run),
        "created": timestamp(run.created_at),
        "model": run.settings.models,
        "totals": figures_document(total),
    }


def job_document(run: RunState, job: JobState) -> Document:
    verdict = job.verdict
    return {
        "task": job.task,
        "method": job.method,
        "variant": job.variant,
        "repeat": job.repeat,
        "model": job_settings(run.settings, job).model,
        "suite": job.suite,
        "group": job.group,
        "status": job.status,
        "reason": verdict.stop_reason if verdict else job.reason,
        "verdict": verdict and verdict.outcome,
        "solved": job.solved,
        "fitted": job.fitted,
        "convincing": verdict and verdict.convincing,
        "assisted": job.assisted,
        "explanation": verdict.explanation if verdict else "",
        "peeked": run.settings.peek,
        "held_out_passed": held_out_passed(job),
        "held_out_total": job.held_out_total,
        "held_out_seen": verdict.held_out_seen if verdict else 0,
        **_tests(verdict),
        "evidence": verdict.evidence if verdict else None,
        "warnings": verdict.warnings if verdict else (),
        "queries": job.queries,
        "test_queries": job.test_queries,
        "model_calls": job.model_calls,
        "tokens": job.tokens,
        **{kind: getattr(job, kind) for kind in TOKEN_KINDS},
        "cost": job.cost,
        "incomplete_replies": job.incomplete_replies,
        "failed_tokens": job.failed_tokens,
        "failed_cost": failed_cost(job),
        **_reused(job.reused),
        "seconds": round(job.seconds, 3),
        "cpu_seconds": round(job.cpu_seconds, 3),
    }


def figures_document(total: Figures) -> Document:
    arc = total.arc and {
        "whole_tasks": total.arc.whole_tasks.share,
        "partial_credit": total.arc.partial_credit,
        "test_outputs": total.arc.test_outputs.share,
    }
    return {
        "jobs": total.jobs,
        "tasks": total.tasks,
        **_rate(total.solved, total.well_tested),
        # Several methods on one task are not independent trials, so their pooled rate has no interval.
        **({"interval": None} if total.tasks < total.jobs else {}),
        "fitted": total.fitted,
        "convincing": total.convincing,
        "overfitted": total.overfitted,
        "inconclusive": total.inconclusive,
        "assisted": total.assisted,
        "assisted_solved": total.assisted_solved,
        "unscored": total.unscored,
        "open": total.open,
        "unjudged": total.unjudged,
        "arc": arc,
        "queries": total.queries,
        "test_queries": total.test_queries,
        "model_calls": total.model_calls,
        **_spend(total.spend),
        **total.token_kinds,
        "failed_tokens": total.failed_tokens,
        "failed_cost": total.failed_cost,
        **_reused(total.reused),
        "per_solve": total.per_solve and _spend(total.per_solve),
    }


def _heading(run: RunState) -> Document:
    return {"run": run.name, "status": run.status, "reason": run.reason, "peeked": run.settings.peek}


def _answers(judged: JobJudged | None) -> Document:
    answers = {key: getattr(judged, key) if judged else () for key in ("passed", "programs", "attempts")}
    return {**answers, "failures": [miss_document(miss) for miss in judged.failures] if judged else []}


def miss_document(miss: Miss) -> Document:
    """A line and an error are there only where there is one."""
    return miss.model_dump(exclude_defaults=True)


def _tests(verdict: Verdict | None) -> Document:
    passed, total = (verdict and verdict.tests) or (None, None)
    return {
        "fresh_passed": passed,
        "fresh_tests": total,
        "rests_on": verdict.rests_on if verdict else "",
        "inconclusive": verdict.inconclusive if verdict else "",
        "pattern": verdict.pattern if verdict else "",
        "largest_error": verdict and verdict.largest_error,
    }


def _compared(comparison: Comparison) -> Document:
    return {
        "caveats": findings.caveats(comparison),
        "methods": [_arm(arm, comparison.measure) for arm in comparison.arms],
        "unions": [{"peeked": u.peeked, **_rate(u.solved, u.well_tested)} for u in comparison.unions],
        "pairs": [_pair(pair) for pair in comparison.pairs],
        "conclusion": findings.overall(comparison) or None,
    }


def _arm(arm: Arm, measure: Measure) -> Document:
    return {
        **_arm_name(arm),
        **figures_document(arm.figures),
        "interval": arm.figures.solved.interval,
        **_over_repeats(arm),
        "rungs": [asdict(rung) for rung in by_rung(arm.run.settings, list(arm.jobs.values()))],
        "groups": {group: figures_document(part) for group, part in by_group(arm.jobs.values()).items()},
        "solved_against_spend": {"measure": measure, "steps": arm.solved_against(measure)},
    }


def _arm_name(arm: Arm) -> Document:
    return {"run": arm.run.name, "method": arm.method, "variant": arm.variant, "peeked": arm.peeked}


def _over_repeats(arm: Arm) -> Document:
    repeats, planned = arm.repeats, arm.run.settings.repeats
    return {
        "repeats": planned,
        "repeat_rates": repeats.rates,
        "mean": repeats.mean,
        "sd": repeats.deviation,
        "pass_at": {str(k): repeats.pass_at(k) for k in range(1, planned + 1)},
    }


def _reused(reused: Reused) -> Document:
    return {"reused_calls": reused.calls, "reused_tokens": reused.tokens, "reused_cost": reused.cost}


def _pair(pair: Pair) -> Document:
    return {
        "first": _arm_name(pair.first),
        "second": _arm_name(pair.second),
        "shared": pair.shared,
        "left_out": pair.left_out,
        "both": pair.both,
        "only_first": pair.only_first,
        "only_second": pair.only_second,
        "p_value": pair.p_value,
        "adjusted_p_value": pair.adjusted_p_value,
        "significant": pair.winner is not None,
        "more_tasks": pair.more_tasks,
        "conclusion": findings.conclusion(pair),
    }


def _rate(solved: Rate, well_tested: int | None) -> Document:
    return {
        "scored": solved.total,
        "solved": solved.hits,
        "solve_rate": solved.share,
        "interval": solved.interval,
        "well_tested": well_tested,
    }


def _spend(spend: Spend) -> Document:
    return {**asdict(spend), "seconds": round(spend.seconds, 3), "cpu_seconds": round(spend.cpu_seconds, 3)}
