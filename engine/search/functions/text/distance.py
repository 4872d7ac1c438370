"""How far texts are from the ones that are wanted."""

from collections import defaultdict

from engine.values import Json


class Targets:
    """Counts the characters to insert and delete, with the bit-parallel longest common subsequence."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self._places: list[dict[str, int]] = []  # for each character, a bit for each place where it stands
        for text in texts:
            places: dict[str, int] = defaultdict(int)
            for place, char in enumerate(text):
                places[char] |= 1 << place
            self._places.append(places)
        self._known: dict[tuple[int, str], int] = {}

    def distance(self, row: int, text: Json) -> int:
        wanted = self.texts[row]
        if not isinstance(text, str):
            return 2 * len(wanted) + 1
        if text != wanted and (row, text) not in self._known:
            places, unmatched = self._places[row], (everywhere := (1 << len(wanted)) - 1)
            for char in text:
                matched = unmatched & places.get(char, 0)
                unmatched = ((unmatched + matched) | (unmatched - matched)) & everywhere
            self._known[row, text] = len(text) - len(wanted) + 2 * unmatched.bit_count()
        return self._known.get((row, text), 0)

    def total(self, texts: list[Json]) -> int:
        return sum(self.distance(row, text) for row, text in enumerate(texts))
