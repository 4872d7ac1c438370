"""Arguments that have to do with each other, as independent draws almost never do."""

from random import Random

from engine.refutation.clues import LARGEST_NUMBER
from engine.refutation.places import is_number, parts, replaced
from engine.values import Json


def related(value: Json, rng: Random) -> Json:
    """`value` with one part made from another. It may lie outside the domain."""
    inner = [(place, part) for place, part in parts(value) if place]
    if len(inner) < 2:
        return _from_itself(value, rng)
    arguments = [entry for entry in inner if len(entry[0]) == 1]
    place, old = rng.choice(arguments if rng.random() < 0.7 else inner)
    others = [entry for entry in inner if entry[0][: len(place)] != place]
    peers = [entry for entry in others if len(entry[0]) <= len(place)]
    if not others:
        return replaced(value, place, _from_itself(old, rng))
    _, model = rng.choice(peers if peers and rng.random() < 0.7 else others)
    return replaced(value, place, _made_from(model, old, rng))


def _made_from(model: Json, old: Json, rng: Random) -> Json:
    """Something of the kind of `old`."""
    if is_number(old) and is_number(model) and abs(model) < LARGEST_NUMBER:
        new = rng.choice(
            (model, model, model, model + 1, model - 1, -model, 2 * model, model // 2, 3 * model)
        )
        return round(new, 9) if isinstance(old, float) else round(new)
    if isinstance(model, str | list) and type(old) is type(model):
        return _rearranged(model, old, rng)
    if isinstance(model, str | list) and is_number(old):
        numbers: list[Json] = [item for item in model if is_number(item)]
        sizes = [len(model), len(model) - 1, len(model) + 1, -len(model)]
        if not numbers or rng.random() < 0.3:
            return rng.choice(sizes)
        pair = sum(rng.sample(numbers, min(2, len(numbers))))
        return rng.choice((*rng.choices(numbers, k=3), sum(numbers), max(numbers), min(numbers), pair))
    if isinstance(model, list) and model:
        return rng.choice(model)
    if isinstance(model, dict) and model and not isinstance(old, dict):
        return rng.choice([*model, *model.values()])
    if isinstance(old, list):
        at = rng.randint(0, len(old))
        return [*old[:at], model, *old[at + 1 :]]
    return model


def _rearranged(model: Json, old: Json, rng: Random) -> Json:
    """Equal, permuted, contained or containing."""
    start, end = sorted(rng.randint(0, len(model)) for _ in range(2))
    shuffled = _like(model, rng.sample(list(model), len(model)))
    options = [
        *(model, model[::-1], shuffled, shuffled, model[start:] + model[:start]),
        *(model[start:end], model[:end], model[start:], model[::2], model[:start] + model[start + 1 :]),
        *(model + old[:2], old[:2] + model, old[:1] + model + old[1:2], model[:end] + old[end:]),
        _like(model, rng.choices(list(model), k=len(model)) if model else []),
    ]
    if isinstance(model, str):
        options += [model.swapcase(), shuffled.upper(), f"{shuffled[:start]} {shuffled[start:]}"]
    return rng.choice(options)


def _from_itself(value: Json, rng: Random) -> Json:
    """Repeated or mirrored."""
    if not isinstance(value, str | list):
        return value
    half: Json = value[: rng.randint(1, len(value) // 2 + 1)]
    return half + rng.choice((half[::-1], half[-2::-1], _rearranged(half, value, rng)))


def _like(model: Json, items: list[Json]) -> Json:
    return "".join(items) if isinstance(model, str) else items
