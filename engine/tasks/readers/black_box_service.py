"""The keys of a black-box file that names a web service. No message here may quote a header or the URL."""

import re
from urllib.parse import parse_qsl, urlsplit

from engine.errors import UserError
from engine.oracles.http import HttpBox, is_passing
from engine.oracles.secrets import VARIABLE
from engine.oracles.templates import PLACEHOLDER
from engine.tasks.readers.black_box import Description
from engine.tasks.readers.black_box_keys import REPLY_KEYS, check_reply, placed, validated
from engine.values import Json

KEYS = (*REPLY_KEYS, "method", "headers", "requests_per_second")
_SECRET_NAME = re.compile(r"authorization|cookie|api[-_]?key|token$|secret|password", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_FROM_THE_ENVIRONMENT = "a run stores this file's keys, so write ${NAME} and put the secret in that variable"


def read(settings: dict[str, Json], folder: str, description: Description) -> tuple[HttpBox, Description]:
    _check_headers(settings.get("headers", {}))
    box = validated(HttpBox, {**settings, "url": _checked_url(settings["url"])})
    check_reply(box)
    if box.method == "GET" and "send" in settings:
        raise UserError('send describes the body of a request, so it goes with method = "POST"')
    for status in (*box.ok_statuses, *box.error_statuses):
        if is_passing(status) or status < 200:
            raise UserError(
                f"the status {status} is never behaviour: only one from 200 to 499 is, but for 408 and 429"
            )
    names, description = placed([box.url], description, sent_whole=box.method == "POST")
    for stray in (name for name in PLACEHOLDER.findall(box.url) if name not in names):
        raise UserError(f"the url has {{{stray}}}, which is no part of the input")
    return box.model_copy(update={"placeholders": tuple(names)}), description


def _checked_url(given: Json) -> str:
    url = str(given).strip()
    try:
        parts = urlsplit(url)
        if "{" in parts.scheme + parts.netloc and "@" not in parts.netloc:
            raise UserError(
                "the url's host and port must be written out: neither an input nor a variable may choose them"
            )
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise UserError('url must look like "https://HOST/PATH?n={input}"')
    if "@" in parts.netloc:
        raise UserError(
            f"the url holds a login, which goes in an Authorization header; {_FROM_THE_ENVIRONMENT}"
        )
    if "#" in url:
        raise UserError("what follows # in a url is never sent; write %23 for that character")
    for name, value in parse_qsl(parts.query):
        if _SECRET_NAME.search(name) and "{" not in value:
            raise UserError(f"the url's {name} looks like a secret; {_FROM_THE_ENVIRONMENT}")
    return url


def _check_headers(headers: Json) -> None:
    if not isinstance(headers, dict):
        raise UserError('headers must be a table, such as { Authorization = "Bearer ${TOKEN}" }')
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise UserError("a header's name may hold letters, digits and dashes, but no space or colon")
        if not (
            isinstance(value, str) and value.isascii() and value.isprintable() and value == value.strip()
        ):
            raise UserError(f"the header {name} must be one line of ASCII in quotes, with no space around it")
        if _SECRET_NAME.search(name) and not VARIABLE.search(value):
            raise UserError(f"the header {name} looks like a secret; {_FROM_THE_ENVIRONMENT}")
