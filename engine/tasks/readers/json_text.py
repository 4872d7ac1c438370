"""JSON and JSON Lines as people save them."""

import json
import re
from contextlib import suppress
from pathlib import Path

from engine.errors import UserError
from engine.values import Json
from sandbox.plain import BadValue, to_plain

MOST_DEPTH = 32
MOST_CASES = 100_000
MOST_COMMAS = 4_000_000
MOST_BRACKETS = 1_000_000
MOST_STRINGS = 1_800_000
_SPACE = re.compile(r"\s*")
_EXAMPLES = re.compile(r"\s*+(?:\[|\{[^[{]{,10000}\[(?=\s*\{))\s*")  # a list, or one of objects under a key
_COMMA = re.compile(r"\s*,\s*")


def looks_like_json(path: Path, text: str) -> bool:
    suffix = path.suffix.lower()
    by_content = suffix not in (".csv", ".tsv") and text.startswith(("{", "["), _skip_space(text, 0))
    return by_content or suffix in (".json", ".jsonl", ".ndjson")


def documents(text: str) -> list[tuple[int, Json]]:
    """Each JSON value in `text` with its line: one for a JSON file, many for JSON Lines."""
    check_values(text)
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    found, position, line, counted = [], _skip_space(text, 0), 1, 0
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UserError(f"line {error.lineno}, column {error.colno}: {_cause(error)}") from None
        except RecursionError:
            raise UserError(f"from line {line}: a value is nested more than {MOST_DEPTH} deep") from None
        except ValueError:
            raise UserError(f"from line {line}: a number has more than 4,300 digits") from None
        found.append((line, value))
        check_count(len(found))
        position = _skip_space(text, position)
    return found


def check_values(text: str) -> None:
    """Before parsing, after which each value takes up to 30 times its room in the file."""
    commas = text.count(",")
    if commas > MOST_COMMAS or text.count("[") + text.count("{") > MOST_BRACKETS:
        raise UserError(
            f"has more than the limit of {MOST_COMMAS:,} values or {MOST_BRACKETS:,} lists and objects"
        )
    if text.count('"') // 2 - text.count('":') > MOST_STRINGS:  # a key is stored once
        raise UserError(f"has more than the limit of {MOST_STRINGS:,} strings")
    check_count(text.count("}\n{") + text.count("}\r\n{"))
    if commas >= MOST_CASES:
        check_count(_listed_examples(text))


def _listed_examples(text: str) -> int:
    """Counted as far as the limit, and none is kept."""
    decoder, found, examples = json.JSONDecoder(), _EXAMPLES.match(text), 0
    with suppress(ValueError, RecursionError):  # `documents` names the cause
        while found and examples <= MOST_CASES:
            found = _COMMA.match(text, decoder.raw_decode(text, found.end())[1])
            examples += 1
    return examples


def check_count(examples: int) -> None:
    if examples > MOST_CASES:
        raise UserError(f"has more than the limit of {MOST_CASES:,} examples")


def checked(value: Json, place: str) -> Json:
    """An input or output in the form that the engine stores, if it is within the limits."""
    level = [value]
    for _ in range(MOST_DEPTH + 1):
        containers = [item for item in level if isinstance(item, list | dict)]
        if not containers:
            break
        level = [part for item in containers for part in (item.values() if isinstance(item, dict) else item)]
    else:
        raise UserError(f"{place}: the value is nested more than {MOST_DEPTH} deep")
    try:
        return to_plain(value)
    except BadValue as error:
        raise UserError(f"{place}: {error}") from None


def with_plain_keys(record: dict[str, Json]) -> dict[str, Json]:
    """For the keys of a file format, in which letter case and padding mean nothing."""
    return _object([(key.strip().lower(), value) for key, value in record.items()])


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    result: dict[str, Json] = {}
    for key, value in pairs:
        if key in result:
            raise UserError(f"an object has the key {key!r} twice")
        result[key] = value
    return result


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 5]
    if not after.strip():
        return "the JSON ends too early; is the file cut short?"
    if before.endswith(",") and after[0] in "]}":
        return "JSON allows no comma before a closing bracket"
    if after.startswith(("//", "/*", "#")):
        return "JSON allows no comments"
    if after[0] in "'‘“":
        return 'JSON needs straight double quotes (")'
    if after.startswith(("True", "False", "None")):
        return "JSON spells these true, false and null"
    return f"not valid JSON ({error.msg.removesuffix(' at')})"
