"""The figures that every set of tasks for the function search reports."""

from statistics import median

from engine.values import Json


def is_right(job: Json) -> bool:
    """Right on every test, even where the tests are too much alike for a verdict of solved."""
    return bool(job["held_out_total"]) and job["held_out_passed"] == job["held_out_total"]


def outcomes(jobs: list[Json], right: list[bool]) -> dict[str, str]:
    convincing = [is_good for job, is_good in zip(jobs, right) if job["convincing"]]
    doubtful = sum(is_good and not job["solved"] for job, is_good in zip(jobs, right))
    seconds = [job["cpu_seconds"] for job in jobs]
    return {
        "right": f"{sum(right)}/{len(jobs)}",
        "of those, inconclusive": str(doubtful),
        "convincing, and right": f"{sum(convincing)}/{len(convincing)}",
        "CPU s, median (most)": f"{median(seconds):.1f} ({max(seconds):.0f})",
        "missed": ", ".join(job["task"] for job, is_good in zip(jobs, right) if not is_good),
    }
