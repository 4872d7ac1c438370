"""The answers of a first draw that was cut short. There is no run yet to hold them, so a file does."""

import json
import os
import time
from contextlib import suppress

from platformdirs import user_cache_path

from engine.oracles.box import Box
from engine.values import Json, canonical, digest

WORTH_KEEPING_SECONDS = 1.0  # a draw that ends sooner is as good as free
LIFETIME_SECONDS = 7 * 24 * 3600
_NO_BEARING_ON_ANSWERS = {"timeout", "tolerance", "parallel", "requests_per_second", "key_variables"}


class KeptAnswers:
    """A disk that is full or read-only costs only the keeping."""

    def __init__(self, box: Box) -> None:
        edited = [os.path.getmtime(file) for file in box.files() if os.path.isfile(file)]
        name = digest(canonical([box.model_dump(exclude=_NO_BEARING_ON_ANSWERS), edited]))
        self._path = user_cache_path("rulehunt") / "answers" / f"{name}.jsonl"
        self._metered = box.metered
        self._first_at: float | None = None
        self._unwritten: list[str] = []
        self.earlier = self._read()  # outputs, by canonical input

    def add(self, value: Json, output: Json) -> None:
        self._first_at = self._first_at or time.monotonic()
        self._unwritten.append(
            "\n" + json.dumps([value, output])
        )  # on a line of its own, even after a torn one
        if self._metered or time.monotonic() - self._first_at > WORTH_KEEPING_SECONDS:
            self.write()

    def write(self) -> None:
        if not self._unwritten:
            return
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.writelines(self._unwritten)
            self._unwritten.clear()

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _read(self) -> dict[str, Json]:
        answers = {}
        with suppress(OSError):
            for file in self._path.parent.glob("*.jsonl"):
                if time.time() - file.stat().st_mtime > LIFETIME_SECONDS:
                    file.unlink()
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    value, output = json.loads(line)
                    answers[canonical(value)] = output
        return answers
