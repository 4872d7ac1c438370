"""Responses, used without state on the server: each call carries the whole conversation."""

from engine.events.calls import ToolCall
from engine.model.failures import complaint
from engine.model.messages import Conversation, Message, Prompt, Reply, ToolResult
from engine.model.pictures import data_url
from engine.model.wires.base import (
    Object,
    Wire,
    as_arguments,
    as_object,
    as_text,
    objects,
    sendable,
)
from engine.settings import Settings

_ENDINGS = ("response.completed", "response.incomplete", "response.failed", "response.cancelled")


class Responses(Wire):
    path = "/responses"

    def __init__(self) -> None:
        super().__init__()
        self._items: list[Object] = []
        self._unfinished: list[str] = []  # the text so far, for a reply that ends before its item comes
        self._cap = 0

    def body(self, conversation: Conversation, settings: Settings, origin: str) -> Object:
        self._cap = settings.max_output_tokens
        body: Object = {
            "input": [item for message in conversation.messages for item in _items(message, origin)],
            "max_output_tokens": settings.max_output_tokens,
            "store": False,
        }
        if settings.reasoning_effort:
            body["reasoning"] = {"effort": settings.reasoning_effort, "summary": "auto"}
        if conversation.tools:
            # Left unsaid, strict lets the server tighten a schema, and an oracle's input may be anything.
            body["tools"] = [
                {"type": "function", "strict": False, **dict(tool)} for tool in conversation.tools
            ]
        return body

    def take_event(self, event: Object) -> None:
        kind = as_text(event.get("type"))
        if kind.endswith(".delta"):
            self.written.append(as_text(event.get("delta")))
            if kind == "response.output_text.delta":
                self._unfinished.append(self.written[-1])
        elif kind == "response.output_item.done":
            self._items.append(as_object(event.get("item")))
            self.unseen += len(str(self._items[-1]))
        elif kind in _ENDINGS:
            self.take_whole({**as_object(event.get("response")), "status": kind.removeprefix("response.")})
        elif kind == "error" or event.get("error"):
            raise complaint(event.get("error") or event)

    def take_whole(self, document: Object) -> None:
        self.take_usage(document.get("usage"), "input", "output")
        status = document.get("status")
        if document.get("error") or status in ("failed", "cancelled"):
            raise complaint(document.get("error") or f"the response is marked as {status}")
        if len(listed := objects(document.get("output"))) > len(self._items):
            self._items = listed
        if status == "incomplete":
            reason = as_object(document.get("incomplete_details")).get("reason")
            self.ending = as_text(reason).lower() or "length"
        elif status == "completed":  # which some servers say even at the cap
            self.ending = "length" if self.usage and 0 < self._cap <= self.usage.output_tokens else "stop"

    def reply(self) -> Reply:
        parts = [part for item in self._of_type("message") for part in objects(item.get("content"))]
        refusal = "".join(as_text(part.get("refusal")) for part in parts)
        texts = [as_text(item.get("content")) for item in self._of_type("message")]
        thoughts = [
            as_text(part.get("text"))
            for item in self._of_type("reasoning")
            for part in objects(item.get("content") or item.get("summary"))
        ]
        return Reply(
            text=refusal or "\n\n".join(filter(None, texts)) or "".join(self._unfinished),
            reasoning="\n\n".join(filter(None, thoughts)),
            tool_calls=tuple(
                ToolCall(
                    id=as_text(item.get("call_id")),
                    name=as_text(item.get("name")),
                    arguments=as_arguments(item.get("arguments")),
                )
                for item in self._of_type("function_call")
            ),
            outcome="refused" if refusal else self.outcome(),
            echo=self._items,
        )

    def _of_type(self, kind: str) -> list[Object]:
        return [item for item in self._items if item.get("type") == kind]


def _items(message: Message, origin: str) -> list[Object]:
    if isinstance(message, ToolResult):
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.text}]
    if isinstance(message, Prompt):
        return [{"role": "user", "content": _parts(message) if message.pictures else message.whole}]
    items: list[Object] = message.echo if message.origin == origin else _rebuilt(message)
    return [
        item | {"arguments": sendable(as_arguments(item.get("arguments")))}
        if item.get("type") == "function_call"
        else item
        for item in items
    ]


def _rebuilt(reply: Reply) -> list[Object]:
    said: list[Object] = [{"role": "assistant", "content": reply.text}] if reply.text else []
    return said + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
        for call in reply.tool_calls
    ]


def _parts(prompt: Prompt) -> list[Object]:
    parts: list[Object] = []
    for picture in prompt.pictures:
        parts.append({"type": "input_text", "text": picture.caption})
        parts.append({"type": "input_image", "image_url": data_url(picture.grid), "detail": "auto"})
    return [*parts, {"type": "input_text", "text": prompt.whole}]
