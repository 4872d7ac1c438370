"""Chat Completions."""

from collections import defaultdict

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
    is_object,
    mended,
    objects,
    sendable,
)
from engine.settings import Settings

_REASONING_KEYS = ("reasoning_content", "reasoning")


class Chat(Wire):
    path = "/chat/completions"

    def __init__(self) -> None:
        super().__init__()
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._details: list[Object] = []
        self._calls: list[Object] = []
        self._latest: dict[int | None, Object] = {}  # the call that each index last stood for

    def body(self, conversation: Conversation, settings: Settings, origin: str) -> Object:
        body: Object = {
            "messages": [_message(message, origin) for message in conversation.messages],
            "max_tokens": settings.max_output_tokens,
        }
        if settings.stream:
            body["stream_options"] = {"include_usage": True}
        if settings.reasoning_effort:
            body["reasoning_effort"] = settings.reasoning_effort
        if conversation.tools:
            body["tools"] = [{"type": "function", "function": dict(tool)} for tool in conversation.tools]
        return body

    def take_event(self, event: Object) -> None:
        if event.get("usage"):
            self.take_usage(event["usage"], "prompt", "completion")
        if event.get("error") or event.get("object") == "error":
            raise complaint(event.get("error") or event)
        if choices := objects(event.get("choices")):
            choice = choices[0]
            self._take_delta(as_object(choice.get("delta") or choice.get("message")))
            if choice.get("error"):
                raise complaint(choice["error"])
            if choice.get("finish_reason"):
                self.ending = str(choice["finish_reason"]).lower()

    def take_whole(self, document: Object) -> None:
        self.take_event(document)

    def reply(self) -> Reply:
        texts = {key: mended("".join(chunks)) for key, chunks in self._texts.items()}
        echo: Object = {key: texts[key] for key in _REASONING_KEYS if key in texts}  # even if empty
        reasoning = next(filter(None, echo.values()), "") or mended(as_text(self._details))
        if self._details:
            echo["reasoning_details"] = self._details
        calls = self._calls
        if any(call["extras"] for call in calls):
            echo["tool_calls"] = [call["extras"] for call in calls]
        return Reply(
            text=texts.get("refusal") or texts.get("content", ""),
            reasoning=reasoning,
            tool_calls=tuple(
                ToolCall(id=call["id"] or f"call_{place}", name=call["name"], arguments=call["arguments"])
                for place, call in enumerate(calls)
            ),
            outcome="refused" if texts.get("refusal") else self.outcome(),
            echo=echo,
        )

    def _take_delta(self, delta: Object) -> None:
        shown = ""
        for key in (*_REASONING_KEYS, "content", "refusal"):
            if delta.get(key) is not None:
                chunk = as_text(delta[key])
                self._texts[key].append(chunk)
                if chunk and chunk != shown:  # some servers send reasoning under both keys
                    self.written.append(shown := chunk)
        if "reasoning_details" in delta:
            for detail in objects(delta["reasoning_details"]):
                self._take_detail(detail)
        if "tool_calls" in delta:
            for fragment in objects(delta["tool_calls"]):
                self._take_call(fragment)

    def _take_detail(self, detail: Object) -> None:
        """A block of reasoning streams in chunks, and its signature holds only for the whole."""
        last = self._details[-1] if self._details else {}
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(as_text(detail.get("type")))
        if key and all(last.get(name) == detail.get(name) for name in ("type", "index")):
            self.unseen += len(as_text(detail.get(key)))
            joined = as_text(last.get(key)) + as_text(detail.get(key))
            last |= {name: value for name, value in detail.items() if value} | {key: joined}
        else:
            self.unseen += len(str(detail))
            self._details.append(detail)

    def _take_call(self, fragment: Object) -> None:
        function, call_id = as_object(fragment.get("function")), as_text(fragment.get("id"))
        index = fragment["index"] if isinstance(fragment.get("index"), int) else None
        call = self._latest.get(index)
        if call is None or _starts_another(call, call_id, function):
            call = {"id": "", "name": "", "arguments": "", "extras": {}}
            self._calls.append(call)
            self.unseen += len(str(fragment))
        self._latest[index] = self._latest[None] = call
        call["id"] = call["id"] or call_id
        call["name"] = call["name"] or as_text(function.get("name"))
        call["arguments"] += (chunk := as_arguments(function.get("arguments")))
        call["extras"] |= {k: v for k, v in fragment.items() if k not in ("index", "id", "type", "function")}
        self.written.append(chunk)


def _starts_another(call: Object, call_id: str, function: Object) -> bool:
    """Gemini gives parallel calls one index, and some servers give none. Others repeat a call's name."""
    if not (function.get("name") and call["name"]):
        return False
    if call_id and call["id"]:
        return bool(call_id != call["id"])
    return function["name"] != call["name"] or bool(
        function.get("arguments") and is_object(call["arguments"])
    )


def _message(message: Message, origin: str) -> Object:
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if isinstance(message, Prompt):
        return {"role": "user", "content": _parts(message) if message.pictures else message.whole}
    echo = dict(message.echo) if message.origin == origin else {}
    extras = echo.pop("tool_calls", [{}] * len(message.tool_calls))
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": sendable(call.arguments)},
        }
        | extra
        for call, extra in zip(message.tool_calls, extras)
    ]
    return {"role": "assistant", "content": message.text, **echo, **({"tool_calls": calls} if calls else {})}


def _parts(prompt: Prompt) -> list[Object]:
    parts: list[Object] = []
    for picture in prompt.pictures:
        parts.append({"type": "text", "text": picture.caption})
        parts.append({"type": "image_url", "image_url": {"url": data_url(picture.grid)}})
    return [*parts, {"type": "text", "text": prompt.whole}]
