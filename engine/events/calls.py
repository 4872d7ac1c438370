"""Calls to a language model."""

from typing import Literal

from engine.events.base import Event
from engine.values import Frozen


class ToolCall(Frozen):
    id: str
    name: str
    arguments: str


class ModelCalled(Event):
    path: str
    model: str
    prompt: str  # what this call added to the conversation
    reply: str
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    outcome: Literal["complete", "cut_off", "empty", "refused", "rejected"] = "complete"
    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0  # a part of the input tokens
    reasoning_tokens: int = 0  # a part of the output tokens
    estimated: bool = False  # the endpoint reported no usage
    cost: float | None  # None where the price is unknown
    seconds: float
    reused: bool = False  # an earlier run made this call, and the usage and cost are that run's


class CallFailed(Event):
    path: str
    reason: str
    retry_in: float | None  # seconds, or None when there will be no further try
    # A try that broke off may be billed all the same, so budgets count what it is thought to have used.
    tokens: int = 0
    cost: float = 0.0


class ToolUsed(Event):
    path: str
    name: str
    arguments: str
    result: str
