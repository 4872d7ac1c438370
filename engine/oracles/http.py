"""The user's web service, and the request that asks it about an input."""

from typing import ClassVar, Literal
from urllib.parse import quote, urlsplit

from pydantic import Field

from engine.oracles.box import Connection, OracleReply
from engine.oracles.printed import PrintingBox
from engine.oracles.templates import Unsendable, fill
from engine.values import Json

POLITE_RATE = 10.0
REFUSED = "the service answered with status"
TRIES = 6  # of one request, while the service is busy, failing or silent


class HttpBox(PrintingBox):
    metered: ClassVar[bool] = True

    kind: Literal["http"] = "http"
    url: str  # with placeholders for the input, and ${NAME} for secrets
    method: Literal["GET", "POST"] = "GET"
    send: Literal["json", "text"] = "json"  # the body of a POST
    headers: dict[str, str] = {}  # with ${NAME} for secrets
    requests_per_second: float = Field(POLITE_RATE, gt=0)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def connect(self) -> Connection:
        from engine.oracles.http_client import HttpClient  # its library is slow to import

        return HttpClient(self)

    def remedy(self, reply: OracleReply) -> str:
        if reply.failure.startswith(REFUSED) and not reply.timed_out:
            return "narrow [input] or, if that status is behaviour, list it in error_statuses"
        return super().remedy(reply)

    def address(self, value: Json) -> str:
        """The URL for `value`. Every special character is encoded, so an input stays in its own place."""
        url = fill(self.url, value, self.placeholders, encode)
        if {".", ".."} & set(urlsplit(url).path.split("/")):
            raise Unsendable("it was not sent, as dots alone in a URL's path would name another resource")
        return url


def encode(text: str) -> str:
    return quote(text, safe="", errors="surrogatepass")


def is_passing(status: int) -> bool:
    """Whether a status says how the service is doing, and nothing of the rule behind it."""
    return status in (408, 429) or status >= 500
