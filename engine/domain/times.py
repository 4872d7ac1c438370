"""Times of day, alone or after a date. They have whole seconds and no time zone."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from engine.domain.numbers import Dates
from engine.domain.shape import Shape, noun
from engine.values import Json

_ANY_DAY = "2000-01-02"
_DAY = 86_400  # seconds
_UNITS = (1, 60, 900, 3600, 3600)  # rules turn on the hour or the quarter far more often than between


@dataclass(frozen=True)
class Times(Shape):
    dated: bool

    def contains(self, value: Json) -> bool:
        try:
            return isinstance(value, str) and self._written(self._read(value)) == value
        except ValueError:
            return False

    def draw(self, rng: Random) -> Json:
        return self.draw_on(Dates().draw(rng), rng)

    def draw_on(self, day: str, rng: Random) -> str:
        unit = rng.choice(_UNITS)
        seconds = (rng.randrange(0, _DAY, unit) + rng.choice((-1, 0, 0, 1))) % _DAY
        return self._written(datetime.fromisoformat(day) + timedelta(seconds=seconds))

    def boundaries(self) -> list[Json]:
        clocks = ["00:00:00", "23:59:59", "12:00:00"]
        if not self.dated:
            return [*clocks]
        return [f"{day}T{clock}" for day in Dates().boundaries() for clock in clocks]

    def size(self) -> int | None:
        return None

    def describe(self, ranges: bool, plural: bool = False) -> str:
        return noun("a time", "times", plural) + f' written "{"YYYY-MM-DDT" * self.dated}hh:mm:ss"'

    def nudge(self, value: Json, rng: Random) -> Json:
        moment = self._read(value)
        if moment.toordinal() not in Dates.DRAWN:
            return self.draw(rng)
        return self._written(moment + timedelta(seconds=rng.choice((-1, 1)) * rng.choice((*_UNITS, _DAY))))

    def _read(self, text: str) -> datetime:
        return datetime.fromisoformat(text if self.dated else f"{_ANY_DAY}T{text}")

    def _written(self, moment: datetime) -> str:
        whole = moment.replace(microsecond=0, tzinfo=None)
        return (whole if self.dated else whole.time()).isoformat()
