"""The examples that a job knows, which only ever grow, and how its programs stand against them."""

from collections.abc import Iterable, Sequence

from engine import domain, scoring
from engine.candidates import Candidate, Proposal, fittest
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.job import Job, Submission
from engine.journal import together
from engine.proposers.requests import InputRequest
from engine.puzzle import Example, Puzzle
from engine.values import Json, canonical

INPUTS_PER_RUN = 15  # the time limit is per run, so more evidence must not mean less time for each input


class Evidence:
    def __init__(self, job: Job, examples: Iterable[Example] = (), max_queries: int = 0) -> None:
        self.job = job
        self.examples = list(job.puzzle.examples if job.starts else examples)
        self._max_queries = max_queries
        self._known = {canonical(example.input) for example in self.examples}
        self._queries: dict[str, OracleQueried] = {}
        self._programs = {each.id: each for each in job.starts}  # as last checked, by id

    @property
    def puzzle(self) -> Puzzle:
        return self.job.puzzle.model_copy(update={"examples": tuple(self.examples)})

    @property
    def used(self) -> list[Json]:
        """Every input that was given or asked, including those that got no answer."""
        asked = [query.input for key, query in self._queries.items() if key not in self._known]
        return [*(example.input for example in self.examples), *asked]

    @property
    def queries_left(self) -> int:
        return self._max_queries - len(self.job.asked)

    def available(self, count: int) -> int:
        """How many of `count` new inputs the domain still has."""
        schema = self.job.puzzle.domain or {}
        size = domain.size(schema)
        if size is None:
            return count
        return max(0, min(count, size - sum(domain.contains(schema, value) for value in self.used)))

    def knows(self, value: Json) -> bool:
        return canonical(value) in self._known

    def is_fresh(self, value: Json) -> bool:
        return not self.knows(value) and canonical(value) not in self._queries

    async def ask(self, value: Json, source: str, *, again: bool = False) -> OracleQueried:
        """Query the oracle, unless this input has had its reply. The reply is not yet evidence."""
        key = canonical(value)
        if again or key not in self._queries:
            self._queries[key] = await self.job.ask(f"query{len(self.job.asked) + 1}", value, source)
        return self._queries[key]

    def admit(self, queries: Iterable[OracleQueried]) -> None:
        for query in queries:
            if not query.failure and not self.knows(query.input):
                self._known.add(canonical(query.input))
                self.examples.append(Example(input=query.input, output=query.output))

    async def learn(self, values: Iterable[Json], source: str) -> None:
        """Ask about the fresh ones, as far as the queries last, and admit the answers."""
        for value in values:
            if self.is_fresh(value) and self.queries_left:
                self.admit([await self.ask(value, source)])

    async def withstands(self, path: str, program: Candidate) -> bool:
        """Whether the judge fails to refute it. If not, the counterexamples join the evidence."""
        found = await self.job.counterexamples(f"{path}/tests", program)
        self.admit(found)
        return not found

    async def learn_at_random(self, path: str, count: int) -> None:
        if (count := min(count, self.queries_left)) > 0:
            await self.learn(await self.job.draw(f"{path}/draw", count, self.used), "random")

    def input_request(self, path: str, count: int, guess: Candidate | None) -> InputRequest:
        return InputRequest(
            puzzle=self.puzzle,
            count=count,
            programs=(guess,) if guess else (),
            used=tuple(self.used),
            seed=self.job.seed_for(path),
        )

    async def score(self, path: str, proposal: Proposal, generation: int) -> Candidate:
        unchanged = tuple(self.examples) == self.job.puzzle.examples
        program = await self.job.score(path, proposal, generation, None if unchanged else [*self.examples])
        self._programs[program.id] = program
        return program

    def explained(self, program: Candidate, reply: Proposal) -> Candidate:
        """A program that was checked in a conversation, with what its author said of it at the end."""
        words = reply.model_dump(include={"reasoning", "explanation", "doubt"})
        self._programs[program.id] = self._programs[program.id].model_copy(update=words)
        return self._programs[program.id]

    async def recheck(self, candidate: Candidate) -> Candidate:
        """The program with a trial for every example known now. Records the query that refutes it."""
        program = self._programs[candidate.id]
        while program.source is not None and len(program.trials) < len(self.examples):
            program = self._programs[program.id] = await self._try_next(program, program.source)
        return program

    async def recheck_all(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        return await together(map(self.recheck, candidates))

    async def ranking(self) -> list[Candidate]:
        """Every program so far on all the evidence, best first."""
        return fittest(await self.recheck_all(list(self._programs.values())))

    async def submit(self, reason: str, favourite: Candidate | None = None) -> Submission:
        """The best program on all the evidence; `favourite` wins a tie."""
        ranked = await self.ranking()
        if favourite:
            ranked.sort(key=lambda each: (-each.fitness, each.id != favourite.id))
        return self.commit(ranked, reason)

    def commit(self, ranked: Sequence[Candidate], reason: str) -> Submission:
        if not self._max_queries:
            return Submission(ranked, reason)
        return Submission(ranked, reason, evidence=self.predicted(ranked[0]) if ranked else 0)

    def predicted(self, program: Candidate) -> int:
        """For a program that fits: how many of its examples became known only after it was first written."""
        if not program.fits:
            return 0
        written_for = min(len(each.trials) for each in self.job.candidates if each.source == program.source)
        return len(program.trials) - written_for

    async def _try_next(self, program: Candidate, source: str) -> Candidate:
        start = len(program.trials)
        batch: Sequence[Example] = self.examples[start : start + INPUTS_PER_RUN]
        run = await self.job.execute(f"{program.id}/from{start + 1}", source, [each.input for each in batch])
        added = [scoring.trial(self.job.puzzle, each.output, got) for each, got in zip(batch, run.outcomes)]
        missed = [(each, got) for each, got, trial in zip(batch, run.outcomes, added) if not trial.passed]
        if missed and all(trial.passed for trial in program.trials):
            example, got = missed[0]
            predicted = next(iter(scoring.behaviour(got)), None)
            await self.job.journal.note(
                program.id,
                ProgramRefuted(
                    candidate=program.id, input=example.input, predicted=predicted, expected=example.output
                ),
            )
        trials = (*program.trials, *added)
        return program.model_copy(
            update={"trials": trials, "fitness": self.job.fitness(trials, self.examples)}
        )
