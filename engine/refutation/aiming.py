"""Fresh test inputs, aimed at where programs tend to differ."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from random import Random

from engine.domain.shape import Shape
from engine.domain.strings import Strings
from engine.domain.structured import regularised
from engine.puzzle import Example
from engine.refutation import clues, texts
from engine.refutation.drawing import Drawer, slots
from engine.refutation.places import is_number, replaced
from engine.refutation.relations import related
from engine.values import Json, canonical, raised_type

TRIES_PER_INPUT = 5  # most of those that fail are repeats
FEW_OUTPUTS = 40  # up to here, each output is a kind of behaviour of its own
OUTPUTS_FED_BACK = 25


class Aim:
    """Hands out each input once. What the box answers steers the later ones."""

    def __init__(
        self,
        shape: Shape,
        known: Sequence[Example],
        literals: Sequence[Json],
        barred: Iterable[str],
        rng: Random,
        samples: Sequence[Json] = (),
    ) -> None:
        self._shape, self._rng = shape, rng
        self._literals = literals
        self._taken = set(barred)
        self._known = [*filter(shape.contains, (*(example.input for example in known), *samples))]
        self._samples = deque(samples)
        self._answers = [(each.input, each.output) for each in known if shape.contains(each.input)]
        self._by_behaviour: list[list[Json]] = []
        self._unusual = False
        self._clues = clues.gather(literals)
        self._drawer = Drawer(self._clues, rng, unusual=False)
        self._sweeps: dict[int, deque[Json]] = {}  # by a part's shape, the edges not yet tried
        self._boundaries = deque(shape.boundaries())
        self._ways: dict[Callable[[], Json], int] = {  # with each one's share of the inputs, in percent
            self._swept: 26,
            lambda: self._drawer.aimed(shape): 17,
            lambda: self._drawer.corner(shape): 6,
            lambda: self._drawer.even(shape): 7,
            lambda: shape.draw(rng): 8,
            lambda: regularised(shape.draw(rng), rng): 5,
            lambda: related(self._ordinary(), rng): 9,
            self._near_rare: 14,
            self._near_known: 6,
            self._fed_back: 2,
        }

    def learn(self, answers: Iterable[tuple[Json, Json]]) -> None:
        self._answers += answers

    def admit_unusual_characters(self) -> None:
        """Left for last, so that an everyday fault is the one that gets reported."""
        self._unusual = True
        self._sweeps = {}

    def take(self, count: int, first: Iterable[Json] = ()) -> list[Json]:
        """Up to `count` new inputs, beginning with the new members among `first`."""
        self._prepare()
        rng = self._rng
        found: list[Json] = []
        edges = [self._boundaries.popleft() for _ in range(min(len(self._boundaries), count // 5))]
        edges += [self._samples.popleft() for _ in range(min(len(self._samples), count // 2))]
        ways = rng.choices(list(self._ways), list(self._ways.values()), k=TRIES_PER_INPUT * count)
        for values in (first, edges, (way() for way in ways)):
            for value in values:
                if len(found) == count:
                    return found
                if self._shape.contains(value) and (key := canonical(value)) not in self._taken:
                    self._taken.add(key)
                    found.append(value)
        return found

    def _prepare(self) -> None:
        outputs = Counter(canonical(output) for _, output in self._answers)
        groups: dict[object, list[Json]] = {}
        for value, output in self._answers:
            key = canonical(output) if len(outputs) <= FEW_OUTPUTS else _behaviour(value, output)
            groups.setdefault(key, []).append(value)
        self._by_behaviour = list(groups.values())
        sample = self._rng.sample(self._answers, min(len(self._answers), OUTPUTS_FED_BACK))
        scraps = [part for part in clues.of_outputs(output for _, output in sample) if isinstance(part, str)]
        inputs = canonical([value for value, _ in sample])
        added = [scrap for scrap in clues.gather(scraps).texts if scrap not in inputs][:OUTPUTS_FED_BACK]
        self._clues = clues.gather([*self._literals, *added])
        self._drawer = Drawer(self._clues, self._rng, unusual=self._unusual)

    def _ordinary(self) -> Json:
        rng = self._rng
        value = self._drawer.aimed(self._shape) if rng.random() < 0.4 else None
        return value if value is not None and self._shape.contains(value) else self._shape.draw(rng)

    def _rare(self) -> Json:
        """Each kind of behaviour is as likely as any other, however seldom it was met."""
        return self._rng.choice(self._rng.choice(self._by_behaviour)) if self._answers else self._ordinary()

    def _swept(self) -> Json:
        """The next edge of one part, among ordinary neighbours."""
        value = self._rare() if self._rng.random() < 0.3 else self._shape.draw(self._rng)
        if not (found := list(slots(self._shape, value))):
            return value
        place, shape, _ = self._rng.choice(found)
        if not (waiting := self._sweeps.setdefault(id(shape), deque())):
            waiting += self._drawer.sweep(shape)
        return replaced(value, place, waiting.popleft()) if waiting else value

    def _near_rare(self) -> Json:
        return self._near(self._rare())

    def _near_known(self) -> Json:
        """The known inputs hold the user's samples, and earlier counterexamples."""
        value = self._rng.choice(self._known) if self._known else self._ordinary()
        nearer = self._near(value)
        return self._near(nearer) if self._shape.contains(nearer) and self._rng.random() < 0.5 else nearer

    def _near(self, value: Json) -> Json:
        rng, found = self._rng, list(slots(self._shape, value))
        way = rng.randrange(6)
        if not found or way < 2:
            return self._shape.nudge(value, rng)
        if way == 2:
            return related(value, rng)
        place, shape, old = rng.choice(found)
        if not isinstance(shape, Strings):
            return replaced(value, place, self._drawer.aimed(shape))
        if way < 5:
            return replaced(value, place, texts.in_same_format(old, self._clues, rng))
        return replaced(value, place, texts.spliced(old, self._drawer.aimed(shape)[: rng.randint(1, 3)], rng))

    def _fed_back(self) -> Json:
        """An output as the input, or a part of one as a part."""
        value, output = self._rng.choice(self._answers) if self._answers else (self._ordinary(), None)
        found = list(slots(self._shape, value))
        if not found or self._shape.contains(output):
            return output
        return replaced(
            value, self._rng.choice(found)[0], self._rng.choice(clues.of_outputs([output]) or [0])
        )


def _behaviour(value: Json, output: Json) -> object:
    """What is left of an output when its details are ignored."""
    if error := raised_type(output):
        return error
    if is_number(output):
        return (output > 0) - (output < 0), output == value, abs(output) == 1
    if isinstance(output, str | list):
        growth = len(output) - len(value) if isinstance(value, str | list) else len(output)
        return type(output), not output, output == value, max(-3, min(growth, 3))
    return output if isinstance(output, bool) else type(output)
