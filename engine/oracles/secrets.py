"""What a box gets from the environment, and how that is kept out of everything that is stored or shown."""

import json
import os
import re
from collections.abc import Callable, Iterable
from urllib.parse import quote, quote_plus

from engine.errors import InfrastructureError
from engine.oracles.box import Box

VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
SHORTEST_SECRET = 6  # a shorter value, such as a region's code, turns up in honest replies by chance


def environment_for(box: Box) -> dict[str, str]:
    """Every variable but those that hold a model's key, under whatever name."""
    keys = {os.environ.get(name) for name in ("OPENAI_API_KEY", *box.key_variables)} - {""}
    return {name: value for name, value in os.environ.items() if value not in keys}


class Secrets:
    """The values of the variables that some templates name as ${NAME}."""

    def __init__(self, box: Box, templates: Iterable[str]) -> None:
        allowed = environment_for(box)
        self._values: dict[str, str] = {}
        for name in (name for template in templates for name in VARIABLE.findall(template)):
            if name in os.environ and name not in allowed:
                raise InfrastructureError(f"the variable {name} holds the model's key, which no box may get")
            value = self._values[name] = allowed.get(name, "").strip()
            if not value:
                raise InfrastructureError(f"the box needs the environment variable {name}, which is not set")
            if not (value.isascii() and value.isprintable()):
                raise InfrastructureError(f"the variable {name} must hold one line of printable ASCII")

    def fill(self, template: str, encode: Callable[[str], str] = str) -> str:
        return VARIABLE.sub(lambda match: encode(self._values[match[1]]), template)

    def hide(self, text: str, shortest: int = 1) -> str:
        """`text` with ${NAME} in place of each value, as it is or as a URL or JSON would write it."""
        for name, value in sorted(self._values.items(), key=lambda item: -len(item[1])):
            if len(value) >= shortest:
                escaped = json.dumps(value)[1:-1]
                for form in (
                    value,
                    quote(value, safe=""),
                    quote_plus(value),
                    escaped,
                    escaped.replace("/", "\\/"),
                ):
                    text = text.replace(form, f"${{{name}}}")
        return text
