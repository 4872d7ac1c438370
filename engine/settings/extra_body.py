"""Checks --extra-body: any field of a provider's, except those that budgets and records rest on."""

import json
import re

from engine.values import Json

# Names are compared without case or underscores, since Google writes maxOutputTokens.
_CAP = re.compile(r"max(completion|output|new|gen)?(tokens|len)|(n|num)predict")
_COPIES = {"n", "bestof", "candidatecount"}
_THINKING = {"reasoning", "thinking"}  # a max_tokens in there is a share of the cap
_SECRETS = {"apikey", "authorization", "xapikey"}
_OURS = {"model", "models", "messages", "input", "tools", "tool_choice", "stream", "background"}
_DEEPEST = 16


def checked_extra_body(given: object) -> str:
    """The fields as JSON text, from such text or from a table. An error never repeats a value."""
    try:
        fields = json.loads(given) if isinstance(given, str) else given
        text = json.dumps(fields, allow_nan=False, sort_keys=True)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"--extra-body is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise ValueError('--extra-body must be a JSON object, such as {"service_tier": "flex"}')
    if ours := sorted(_OURS & fields.keys()):
        raise ValueError(f"--extra-body cannot set {ours[0]!r}, which rulehunt sets or relies on")
    _check(fields, ())
    return text


def _check(fields: dict[str, Json], within: tuple[str, ...]) -> None:
    if len(within) > _DEEPEST:
        raise ValueError("--extra-body is nested too deeply")
    for key, value in fields.items():
        name = re.sub(r"[_-]", "", str(key).lower())
        if _CAP.fullmatch(name) and not _THINKING.intersection(within):
            raise ValueError(f"--extra-body cannot set {key!r}: budgets rest on --max-output-tokens")
        if name in _COPIES:
            raise ValueError(f"--extra-body cannot set {key!r}: budgets rest on one reply to a call")
        if name in _SECRETS:
            raise ValueError("--extra-body is stored with the run; a key goes in the environment or in .env")
        if isinstance(value, dict):
            _check(value, (*within, name))
