"""The two protocols. Each writes a request's body and assembles a reply from what comes back."""

from engine.proposers.model.wires.base import Wire
from engine.proposers.model.wires.chat import Chat
from engine.proposers.model.wires.responses import Responses

WIRES: dict[str, type[Wire]] = {"chat": Chat, "responses": Responses}
