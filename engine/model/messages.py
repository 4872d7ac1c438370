"""A conversation, in a form that belongs to neither wire."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from engine.events.calls import ToolCall
from engine.values import Frozen, Grid, Json


class Picture(Frozen):
    caption: str
    grid: Grid


class Prompt(Frozen):
    text: str
    pictures: tuple[Picture, ...] = ()
    aside: str = ""  # about this machine; a recorded reply still counts when it changes
    shared: int = 0  # the job's later prompts start with this many characters of it
    entry: str = ""  # the function that it asks for, if it asks for a program

    @property
    def whole(self) -> str:
        return f"{self.text}\n{self.aside}" if self.aside else self.text


class ToolResult(Frozen):
    call_id: str
    text: str


class ToolSpec(Frozen):
    name: str
    description: str
    parameters: dict[str, Json]


class Usage(Frozen):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # these two are parts of the input tokens
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0  # a part of the output tokens
    billed: float | None = None  # in US dollars, where the endpoint says so
    estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Reply(Frozen):
    """What the journal keeps of a call."""

    text: str = ""
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    outcome: Literal["complete", "cut_off", "empty", "refused", "rejected"] = "complete"
    echo: Json = None  # what the provider needs to see again in later turns, in its own form
    origin: str = ""  # the wire and endpoint that can read `echo`
    voice: str = ""  # a digest of the model and of the settings that shape its replies
    usage: Usage = Usage()
    cost: float | None = None
    seconds: float = 0.0

    @property
    def has_content(self) -> bool:
        return self.outcome in ("complete", "cut_off") and bool(self.text.strip() or self.tool_calls)


Message: TypeAlias = Prompt | Reply | ToolResult


class Conversation(Frozen):
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    closing: bool = False  # the model must answer now, and call no more tools

    def then(self, *messages: Message) -> "Conversation":
        return self.model_copy(update={"messages": (*self.messages, *messages)})

    def news(self) -> str:
        """What has been said since the model last spoke."""
        start = max((n for n, each in enumerate(self.messages, 1) if isinstance(each, Reply)), default=0)
        return transcript(self.messages[start:])


def transcript(messages: Sequence[Message]) -> str:
    """Messages as text, with a line standing for each picture."""
    parts: list[str] = []
    for message in messages:
        if isinstance(message, Prompt):
            parts += [f"[picture: {picture.caption}]" for picture in message.pictures]
        parts.append(message.whole if isinstance(message, Prompt) else message.text)
        if isinstance(message, Reply):
            parts += [f"{call.name}({call.arguments})" for call in message.tool_calls]
    return "\n\n".join(parts)
