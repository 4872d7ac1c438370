"""The live panels beside a run's tasks."""

from collections.abc import Callable
from typing import Any

from app.dashboard.widgets.table import Stream, Table
from app.dashboard.widgets.text import Document, Pane
from app.view.names import job_name
from app.view.run import held_out, streams
from app.view.run.scores import scores
from app.view.run.state import Problem, Query, RunView
from engine.state import JobState


class Panels:
    def __init__(self) -> None:
        self.scores = Document("2 Scores", "scores")
        self.queries = Stream[Query]("3 Oracle queries", lambda query: query.seq, "queries", "No query yet.")
        self.results = Stream[JobState]("4 Held-out", lambda job: job.index, "results", "No verdict yet.")
        self.problems = Stream[Problem]("6 Failures and retries", lambda each: each.seq, "problems", "None.")
        self.live = Document("Model", "live")
        self.live.add_class("-idle")
        self._charted: object = None
        self._streams: dict[Table[Any], Callable[[RunView], None]] = {
            self.queries: self._show_queries,
            self.results: self._show_results,
            self.problems: self._show_problems,
        }

    def show_scores(self, view: RunView, job: JobState) -> None:
        """Of every method on this job's task."""
        rivals = [each for each in view.jobs_of(job.task) if each.repeat == job.repeat]
        rounds, solves = view.run.settings.generations, view.solves
        charted = [(each.index, each.curve, each.fitted, each.queries) for each in rivals], solves
        if charted != self._charted:
            self._charted = charted
            self.scores.label("2 Scores", job.task)
            self.scores.show(lambda width, height: scores(rivals, solves, rounds, width, height))

    def show_streams(self, view: RunView) -> None:
        for table in self._streams:
            self.show_stream(table, view)

    def show_stream(self, table: Table[Any], view: RunView) -> None:
        if show := self._streams.get(table):
            show(view)

    def _show_queries(self, view: RunView) -> None:
        queries = self.queries
        _make_room(queries, bool(view.queries), view.asks_oracles and bool(view.total.open))
        queries.feed(streams.query_columns(view, queries.room), list(reversed(view.queries)))
        legend = "✗ refuted a program" * any(query.refuted for query in view.queries)
        asked = sum(job.queries for job in view.jobs)
        queries.label("3 Oracle queries" + f": {asked:,}" * bool(asked), _held(queries) or legend)

    def _show_results(self, view: RunView) -> None:
        results, verdicts = self.results, held_out.latest_verdicts(view)
        _make_room(results, bool(verdicts), bool(view.total.open))
        results.preface = held_out.tallies(view, results.room, results.size.height)
        results.feed(held_out.verdict_columns(view, verdicts, results.room), verdicts)
        results.label("4 Held-out" + ", peeked" * view.run.settings.peek, _held(results))

    def _show_problems(self, view: RunView) -> None:
        self.problems.feed(streams.problem_columns(view), list(reversed(view.problems)))
        self.problems.label("6 Failures and retries", _held(self.problems))

    def show_reply(self, view: RunView, writing: JobState | None) -> None:
        """Once a reply has been seen, the pane stays between calls, or the screen would jump at each."""
        waiting = view.waiting.get(writing.index) if writing else None
        text = waiting.text if waiting else ""
        if text or not writing:
            self.live.set_class(not text, "-idle")
        if writing:
            self.live.label(f"Model · {job_name(writing)}")
            self.live.show(lambda width, height: streams.text_in_flight(text, width, height))


def _make_room(pane: Pane, filled: bool, to_come: bool) -> None:
    pane.set_class(not filled and to_come, "-waiting")
    pane.set_class(not filled and not to_come, "-idle")


def _held(stream: Stream[Any]) -> str:
    return "held; g follows" if stream.held else ""
