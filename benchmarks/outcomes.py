"""The figures that every set of tasks for the function search reports."""

from statistics import median

from engine.values import Json


def outcomes(jobs: list[Json]) -> dict[str, str]:
    convincing = [bool(job["solved"]) for job in jobs if job["convincing"]]
    seconds = [job["cpu_seconds"] for job in jobs]
    return {
        "solved": f"{sum(bool(job['solved']) for job in jobs)}/{len(jobs)}",
        "convincing, and right": f"{sum(convincing)}/{len(convincing)}",
        "CPU s, median (most)": f"{median(seconds):.1f} ({max(seconds):.0f})",
        "missed": ", ".join(job["task"] for job in jobs if not job["solved"]),
    }
