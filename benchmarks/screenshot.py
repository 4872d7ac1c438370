"""Makes docs/screenshot.svg from a real demo run: `python -m benchmarks.screenshot`."""

import asyncio
import re
import tempfile
from pathlib import Path

from app.dashboard.application import Dashboard
from app.dashboard.orders import Orders
from app.dashboard.run.screen import RunScreen
from app.view.names import job_name
from app.view.run.state import RunView
from engine.running import control
from engine.running.demo import demo_plan
from engine.state import LIVE, OPEN
from engine.store.opening import open_store

OUT = Path(__file__).parents[1] / "docs" / "screenshot.svg"
SIZE = (176, 52)
SHARE_ENDED = 0.35  # of the jobs, when the picture is taken


def far_enough(view: RunView) -> bool:
    ended = sum(job.status not in OPEN for job in view.jobs)
    return bool(view.jobs) and (ended >= SHARE_ENDED * len(view.jobs) or not view.live)


async def photograph(app: Dashboard) -> str:
    async with app.run_test(size=SIZE) as pilot:
        run = await Orders(app).start(await asyncio.to_thread(demo_plan, "demo"))
        try:
            app.open_run(run)
            screen = app.screen
            assert isinstance(screen, RunScreen)
            screen.jobs.table.touched = True
            while not far_enough(screen.feed.view):
                await asyncio.sleep(0.5)
            # A grid that took several rounds shows the most: a rule, its pictures, and curves that rise.
            grids = [job for job in screen.feed.view.jobs if job.kind == "grid" and job.curve]
            chosen = max(grids, key=lambda job: (job.method == "evolve" and bool(job.solved), len(job.curve)))
            screen.jobs.select(chosen)
            screen.poll_soon()
            while job_name(chosen) not in str(screen.glimpse.border_title):
                await pilot.pause(0.1)
            await pilot.pause(0.1)
            return app.export_screenshot(simplify=True)
        finally:
            await control.cancel(app.store, run.id)
            while (await app.store.run(run.id)).status in LIVE or app.store.locks.has_engine(run.id):
                await asyncio.sleep(0.2)


def self_contained(svg: str) -> str:
    """With the reader's own fonts, so that showing it fetches nothing."""
    svg = re.sub(r"@font-face\s*{.*?}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code", "'DejaVu Sans Mono', Menlo, Consolas")
    return svg.replace("<svg ", '<svg xml:space="preserve" shape-rendering="crispEdges" ', 1)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_store(Path(folder) / "runs.db") as store:
            OUT.write_text(self_contained(await photograph(Dashboard(store))), encoding="utf-8")
    print(f"Wrote {OUT}")


if __name__ == "__main__":
    asyncio.run(main())
