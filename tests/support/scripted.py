"""Runs a method against a scripted proposer. The journal is in memory, and programs run in this process."""

import copy
import inspect
import random
from dataclasses import dataclass, field

from engine import domain
from engine.candidates import Proposal
from engine.events.progress import Decided, OracleQueried
from engine.job import Job
from engine.journal import Journal
from engine.judge import Judge
from engine.methods import run_method
from engine.proposers.requests import SEARCH_TRAITS, Abstraction, InputRequest, ProposalRequest, Traits
from engine.puzzle import Comparison, Example, Puzzle
from engine.settings import Settings
from engine.tasks.task import Task
from engine.values import canonical
from sandbox.results import Execution, Outcome


def solve(expression):
    return f"def solve(x):\n    return {expression}\n"


def transform(expression):
    return f"def transform(grid):\n    return {expression}\n"


def function_task(function, schema, shown=(), held_out=(), rule="standard"):
    puzzle = Puzzle(
        kind="value",
        examples=[Example(input=x, output=function(x)) for x in shown],
        domain=schema,
        comparison=Comparison(rule=rule),
    )
    outputs = [function(x) for x in held_out]
    return Task(
        id="made-up", suite="made-up", puzzle=puzzle, held_out_inputs=held_out, held_out_outputs=outputs
    )


def fresh_inputs(request):
    """What a proposer that follows the rules might choose."""
    rng, used = random.Random(request.seed), set(map(canonical, request.used))
    drawn = [domain.random_input(request.puzzle.domain, rng) for _ in range(200)]
    return list({canonical(x): x for x in drawn if canonical(x) not in used}.values())[: request.count]


class Scripted:
    """A proposer. `programs` is a function of the request, or a list with one entry for each request.

    An entry is a source, a Proposal, a list of those, or an error to raise. The last entry repeats.
    """

    traits = Traits()

    def __init__(self, programs, inputs=fresh_inputs, abstraction=lambda request: Abstraction()):
        self._programs, self._inputs, self._abstraction = programs, inputs, abstraction
        self.requests = []

    def asked_for(self, kind=ProposalRequest):
        return [request for request in self.requests if isinstance(request, kind)]

    async def propose(self, path, request, tools=()):
        self.requests.append(request)

        async def use(name, **arguments):
            use.count += 1
            return await {tool.name: tool for tool in tools}[name].run(f"{path}/tool{use.count}", arguments)

        use.count = 0
        if inspect.iscoroutinefunction(self._programs):  # it holds a conversation
            entry = await self._programs(request, use)
        else:
            entry = self._next(self._programs, request, ProposalRequest)
        return [
            each if isinstance(each, Proposal) else Proposal(source=each)
            for each in (entry if isinstance(entry, list) else [entry] * request.count)
        ]

    async def choose_inputs(self, path, request):
        self.requests.append(request)
        return self._next(self._inputs, request, InputRequest)

    async def abstract(self, path, request):
        self.requests.append(request)
        return self._abstraction(request)

    def _next(self, script, request, kind):
        entry = script if callable(script) else script[min(len(self.asked_for(kind)), len(script)) - 1]
        if isinstance(entry, Exception):
            raise entry
        return entry(request) if callable(entry) else entry


@dataclass
class Services:
    task: Task
    oracle: object
    helpers: tuple = ()

    async def execute(self, source, entry, inputs, seconds=None):
        return await execute_here(source, entry, inputs)

    async def ask(self, value, source):
        try:
            return OracleQueried(input=value, output=self.oracle(value), source=source)
        except Exception as error:
            return OracleQueried(input=value, failure=f"{type(error).__name__}: {error}", source=source)

    async def draw(self, count, seed, avoid):
        used = (*avoid, *self.task.held_out_inputs)
        return fresh_inputs(InputRequest(puzzle=self.task.puzzle, count=count, used=used, seed=seed))

    def is_sealed(self, value):
        return value in self.task.held_out_inputs

    async def has_later_wave(self):
        return True

    async def earlier_helpers(self):
        return list(self.helpers)


async def execute_here(source, entry, inputs, seconds=None):
    namespace = {}
    try:
        exec(source, namespace)
        function = namespace[entry]
    except Exception as error:
        return Execution((Outcome("crash", message=repr(error)),) * len(inputs))
    return Execution(tuple(_outcome(function, copy.deepcopy(value)) for value in inputs))


def _outcome(function, value):
    try:
        return Outcome("value", function(value))
    except Exception as error:
        return Outcome("exception", error_type=type(error).__name__, message=repr(error))


@dataclass
class Result:
    events: list = field(default_factory=list)
    effects: list = field(default_factory=list)
    keys: list = field(default_factory=list)
    judged: object = None

    @property
    def verdict(self):
        return self.judged.verdict

    @property
    def program(self):
        return self.judged.programs[0]

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def decisions(self, subject):
        return [event for event in self.of(Decided) if event.subject == subject]

    @property
    def streaks(self):
        return [event.streak for event in self.decisions("promotion")]

    async def record(self, events, *, effect=None, key=None):
        self.events += events
        self.effects += [effect] if effect else []
        self.keys += [key] if key else []


async def run(method, task, proposer, *, oracle=None, search=None, helpers=(), after=None, **settings):
    """Run and judge a job. With `after`, it resumes from that result's record."""
    result, services = Result(), Services(task, oracle, helpers)
    chosen = Settings(model="search" if search is proposer else "scripted", **settings)
    judge = Judge(task, services.execute, peeked=chosen.peek)
    if isinstance(search, Scripted):
        search.traits = SEARCH_TRAITS
    job = Job(
        puzzle=task.puzzle,
        settings=chosen,
        journal=Journal(result.record, 1, after.effects if after else (), after.keys if after else ()),
        proposer=proposer,
        search=search or Scripted([AssertionError("the search was not expected")]),
        services=services,
        seed="seed",
        peek=judge.peek if chosen.peek else None,
    )
    result.judged = await judge.judge(await run_method(method, job), job.knowledge)
    return result
