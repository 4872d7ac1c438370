"""The keys that commands and services share: how the input gets in, and how the reply is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError

from engine.domain.schema import merged
from engine.errors import UserError
from engine.oracles.box import Box
from engine.oracles.printed import PrintingBox
from engine.oracles.templates import PLACEHOLDER, WHOLE
from engine.quoting import brief
from engine.tasks.readers.black_box import Description, bounded_domain
from engine.values import Json

REPLY_KEYS = ("send", "reply", "pick", "ok_statuses", "error_statuses")
_CHOICES = {"send": str.lower, "reply": str.lower, "method": str.upper}

B = TypeVar("B", bound=Box)


def validated(kind: type[B], settings: dict[str, Json]) -> B:
    fields = dict(settings)
    for key, value in settings.items():
        if key in _CHOICES and isinstance(value, str):
            fields[key] = _CHOICES[key](value.strip())
        elif key.endswith("_statuses") and not isinstance(value, list):
            fields[key] = [value]
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        given = brief(first["input"] if isinstance(first["input"], int | float) else str(first["input"]))
        raise UserError(f"{first['loc'][0]}{first['msg'].removeprefix('Input')}, not {given}") from None


def check_reply(box: PrintingBox) -> None:
    if box.pick and not box.pick.startswith("/"):
        pointer = "/" + box.pick.lstrip("$.").replace(".", "/")
        raise UserError(f'pick is a JSON Pointer, which begins with a slash: "{pointer}"')
    if box.pick and box.reply == "status":
        raise UserError('with reply = "status" the reply is not read, so pick has no use')
    for status in sorted({*box.ok_statuses} & {*box.error_statuses}):
        raise UserError(f"{status} is in both ok_statuses and error_statuses")


def placed(
    templates: Sequence[str], description: Description, *, sent_whole: bool = False
) -> tuple[list[str], Description]:
    """The placeholders of `templates`, and the domain in which the fields that they name are always present.

    Unless the input is also `sent_whole`, they must carry all of it: a part that is never sent is a slip.
    """
    schema, _ = bounded_domain(description)
    fields = list(schema.get("properties", {}))
    parts = fields or [str(index) for index in range(schema.get("maxItems", 0))]
    found = dict.fromkeys(name for template in templates for name in PLACEHOLDER.findall(template))
    names = [name for name in found if name == WHOLE or name in parts]
    unsent = [] if WHOLE in names and WHOLE not in fields else [part for part in parts if part not in names]
    if not sent_whole and (unsent or not names):
        wanted = ", ".join(f"{{{part}}}" for part in (unsent if names or fields else [WHOLE]))
        strays = "".join(f"; {{{name}}} is no part of it" for name in found if name not in names)
        raise UserError(
            f"{'part of ' if names else ''}the input is never sent: write {wanted} where it goes{strays}"
        )
    needed = [name for name in names if name in fields]
    return names, replace(
        description, schema=merged(description.schema, {"required": needed}) if needed else description.schema
    )
