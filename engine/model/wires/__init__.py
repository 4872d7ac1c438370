"""The two protocols. Each writes a request's body and assembles a reply from what comes back."""

from engine.model.wires.base import Wire
from engine.model.wires.chat import Chat
from engine.model.wires.responses import Responses

WIRES: dict[str, type[Wire]] = {"chat": Chat, "responses": Responses}
