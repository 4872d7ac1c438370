"""Where the endpoint is, and the key that opens it. The key is read here and stored nowhere."""

import io
import ipaddress
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values

from engine.errors import UserError
from engine.settings import Settings
from engine.settings.model import url_problem

OPENAI_URL = "https://api.openai.com/v1"
HIDDEN = "[key]"
_SHORTEST_SECRET = 8  # a shorter key is a local server's placeholder, and may be an ordinary word
_MASKED_KEY = re.compile(r"[\w-]{3,}\*{4,}[\w-]{2,}|\*{4,}[\w-]{4}\b")


@dataclass(frozen=True)
class Access:
    url: str
    key: str = field(repr=False)  # empty for a local server that needs none

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_openai(self) -> bool:
        return f".{self.host}".endswith(".api.openai.com")

    @property
    def is_openrouter(self) -> bool:
        return f".{self.host}".endswith(".openrouter.ai")

    @property
    def is_local(self) -> bool:
        """On this machine or its private network."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith((".localhost", ".local", ".internal", ".lan"))

    def conceal(self, text: str) -> str:
        return text.replace(self.key, HIDDEN) if len(self.key) >= _SHORTEST_SECRET else text

    def conceal_in_error(self, text: str) -> str:
        """Providers quote a refused key, whole or with its middle starred out."""
        return _MASKED_KEY.sub(HIDDEN, self.conceal(text)[:2000])


def find_access(settings: Settings) -> Access:
    name = settings.api_key_env
    access = Access(base_url(settings), _variable(name))
    if not access.key and not access.is_local:
        raise UserError(f"no key for {access.host}: set {name} in the environment or in .env")
    if not re.fullmatch(r"[!-~]*", access.key):
        raise UserError(f"{name} holds a space or another character that no key has")
    return access


def ignored_setting(settings: Settings) -> str | None:
    """Says so if the endpoint is known to accept a setting and do nothing with it."""
    if settings.reasoning_effort and urlsplit(settings.base_url or "").hostname == "api.anthropic.com":
        return (
            "api.anthropic.com ignores --reasoning-effort, so runs that differ in it are alike; "
            "set `thinking` with --extra-body"
        )
    return None


def base_url(settings: Settings) -> str:
    # Whoever has set OPENAI_BASE_URL has set the key for that endpoint, and it must not go to another.
    url = settings.base_url or _variable("OPENAI_BASE_URL") or OPENAI_URL
    if problem := url_problem(url):
        raise UserError(f"OPENAI_BASE_URL {problem}")
    return url.rstrip("/")


def _variable(name: str) -> str:
    return (os.environ.get(name) or _dotenv().get(name) or "").strip()


def _dotenv() -> dict[str, str | None]:
    """Read without touching the environment, which oracles and workers inherit."""
    path = Path(".env")
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise UserError(f"cannot read .env: {error.strerror}") from None
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return dotenv_values(stream=io.StringIO(data.decode(encoding, "replace")))
