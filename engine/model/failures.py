"""What an endpoint's complaint means. Providers agree on little, so its words count as well as its status."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from engine.model.messages import Usage
from engine.values import Json


class Trouble(Enum):
    PASSING = auto()  # try again
    DEADLINE = auto()  # try again, though the endpoint may have finished the work and billed it
    DIALECT = auto()  # try again at once, without something that the endpoint does not take
    RATE = auto()  # try again, with fewer calls at once
    CUT_OFF = auto()  # no failure: the reply reached the output cap, and what came of it stands
    ALLOWANCE = auto()  # one call is more than the account may send in a minute
    KEY = auto()
    CREDIT = auto()
    MODEL = auto()
    WIRE = auto()
    SETTING = auto()  # every call would be refused for the same parameter
    TOO_LONG = auto()
    POLICY = auto()
    REQUEST = auto()  # this request is refused, for no reason that we know


class Failure(Exception):
    """A try that gave no reply."""

    def __init__(self, message: str, trouble: Trouble = Trouble.PASSING, wait: float | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.trouble = trouble
        self.wait = wait  # seconds, as the endpoint asked
        self.usage = Usage()  # what the try is thought to have used


_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active|spend_limit_exceeded"
    r"|usage_limit_exceeded|insufficient (balance|credits)|credit balance is too low"
    r"|reached your specified.{0,30}usage limit|spend_limit_reached|token_limit_exceeded"
)
_TOO_LONG = re.compile(
    r"context_length_exceeded|maximum context length|exceed_context_size|context (window|size)"
    r"|prompt is too long|context length is only|maximum (input|model) length|input token count.{0,40}exceeds"
)
_BAD_TOOL_CALL = re.compile(r"tool_use_failed|output_parse_failed")
_OVER_ALLOWANCE = re.compile(r"request too large.{0,200}tokens per min")
_CACHE_IS_FULL = "context size has been exceeded"  # llama.cpp, to all the requests that share its cache
_POLICY = re.compile(r"content_filter|content_policy|invalid_prompt|moderation")
_KEY = re.compile(r"invalid_api_key|authentication_error|api key not valid|valid api key")
_MODEL = re.compile(
    r"model_not_found|not a valid model|(invalid|unknown) model|model\b.{0,80}not (exist|found)"
)
_USE_RESPONSES = re.compile(r"(use|only supported in)( the)? /?v1/responses")
_SETTING = re.compile(
    r"temperature|effort|max_\w*tokens|image|multimodal|stream|unsupported_(parameter|value)"
    r"|support.{0,20}(thinking|reasoning)"
)


def complaint(error: Json, status: int | None = None, headers: Mapping[str, str] | None = None) -> Failure:
    """From the body of an HTTP error, or from an error that came inside a reply, which has no status."""
    fields = error if isinstance(error, dict) else {"message": error}
    said = str(fields.get("message") or fields.get("detail") or error or "no reason given")
    code = str(fields.get("code"))
    if status is None and re.fullmatch(r"[45]\d\d", code):
        status = int(code)
    wait = _retry_after(headers or {})
    trouble = _trouble(str(error)[:4000].lower(), status, wait is not None)
    return Failure(f"HTTP {status}: {said}" if status else said, trouble, wait)


def _trouble(text: str, status: int | None, invited_back: bool) -> Trouble:
    if _BAD_TOOL_CALL.search(text):  # first, since it quotes the model, which may have written anything
        return Trouble.PASSING
    if "max_tokens_exceeded" in text:
        return Trouble.CUT_OFF
    if _OVER_ALLOWANCE.search(text):
        return Trouble.ALLOWANCE
    if (status == 402 and invited_back) or (_CACHE_IS_FULL in text and "exceed_context_size" not in text):
        return Trouble.RATE
    if status == 402 or _CREDIT.search(text):
        return Trouble.CREDIT
    if status == 429 or (status is None and "rate_limit" in text):
        return Trouble.RATE
    if status == 413 or _TOO_LONG.search(text):
        return Trouble.TOO_LONG
    if status in (None, 400, 403) and _POLICY.search(text):
        return Trouble.POLICY
    if status in (401, 403) or _KEY.search(text):
        return Trouble.KEY
    if status is None or status in (408, 409, 425) or status >= 500:
        return Trouble.PASSING
    if _USE_RESPONSES.search(text):
        return Trouble.WIRE
    if status in (404, 405, 410) or status < 400 or _MODEL.search(text):
        return Trouble.MODEL
    return Trouble.SETTING if _SETTING.search(text) else Trouble.REQUEST


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * scale
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None
