"""A scripted model on loopback that speaks Chat Completions and Responses, streamed or not.

    with ModelServer(lambda call: program("def transform(grid): return grid")) as server:
        ...  # --model scripted --base-url {server.url}
    server.calls  # every request, in the order of arrival

It runs in a thread of its own, so it serves engines in this process and in others. A script is a
function (plain or async) from a Call to a str, a Say or a Raw; or a list of those, whose last repeats.
"""

import asyncio
import inspect
import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Say:
    """A reply in the right format, unless `fault` breaks it off halfway."""

    text: str = ""
    reasoning: str = ""
    tools: Sequence[tuple[str, dict | str]] = ()  # names and arguments
    finish: str = "stop"  # or length, content_filter, refusal, or any unknown word
    usage: tuple[int, int] | dict | None = (100, 20)  # input and output tokens, or the wire's own object
    delay: float = 0.0  # before the first byte
    hold: threading.Event | None = None  # halfway through, wait until this is set
    pieces: int = 4
    duration: float = 0.0  # the pieces are spread over this time
    fault: str | bytes = ""  # drop, end, silence, filler, or bytes to send before ending
    reasoning_key: str = "reasoning_content"


@dataclass
class Raw:
    """Any HTTP response."""

    status: int
    body: str | bytes | dict = ""
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "application/json"


def error(status, message="something went wrong", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def program(source, reasoning="A guess."):
    return f"<reasoning>\n{reasoning}\n</reasoning>\n\n```python\n{source}\n```"


def answer(*grids, reasoning="A guess."):
    outputs = "".join(f"\n<output>\n{json.dumps(grid)}\n</output>" for grid in grids)
    return f"<reasoning>\n{reasoning}\n</reasoning>\n{outputs}"


def sse(data):
    return f"data: {json.dumps(data)}\n\n".encode()


@dataclass
class Call:
    number: int  # from 1
    wire: str
    body: dict
    headers: dict[str, str]  # by lower-case name

    @property
    def items(self):
        return self.body["messages" if self.wire == "chat" else "input"]

    @property
    def prompt(self):
        """The text of the first message."""
        content = self.items[0]["content"]
        return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]

    @property
    def tool_results(self):
        if self.wire == "chat":
            return [item["content"] for item in self.items if item["role"] == "tool"]
        return [item["output"] for item in self.items if item.get("type") == "function_call_output"]


class ModelServer:
    def __init__(self, script):
        self.script = script
        self.calls: list[Call] = []
        self.in_flight = 0
        self.most_in_flight = 0
        self.url = ""

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def arguments(self):
        """Flags of `rulehunt run` that point at this server."""
        return ["--model", "scripted", "--base-url", self.url, "--retry-wait", "0.01"]

    @property
    def settings(self):
        return {"model": "scripted", "base_url": self.url, "retry_wait": 0.01}

    async def _start(self):
        app = web.Application(client_max_size=2**27)
        app.router.add_post("/v1/chat/completions", self._serve)
        app.router.add_post("/v1/responses", self._serve)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _serve(self, request):
        body = await request.json()
        wire = "responses" if request.path.endswith("responses") else "chat"
        call = Call(len(self.calls) + 1, wire, body, {k.lower(): v for k, v in request.headers.items()})
        self.calls.append(call)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            step = await self._next_step(call)
            return _raw(step) if isinstance(step, Raw) else await _say(request, call, step)
        except ConnectionError:
            return web.Response(status=499)  # the client has gone
        finally:
            self.in_flight -= 1

    async def _next_step(self, call):
        step = self.script
        if isinstance(step, list):
            step = step[min(call.number, len(step)) - 1]
        if callable(step):
            step = step(call)
        if inspect.isawaitable(step):
            step = await step
        return Say(step) if isinstance(step, str) else step


def _raw(raw):
    body = json.dumps(raw.body) if isinstance(raw.body, dict) else raw.body
    data = body.encode() if isinstance(body, str) else body
    return web.Response(status=raw.status, body=data, headers=raw.headers, content_type=raw.content_type)


async def _say(request, call, say):
    await asyncio.sleep(say.delay)
    events, whole = (_chat if call.wire == "chat" else _responses)(call, say)
    if call.body.get("stream"):
        blocks, content_type = events, "text/event-stream"
    else:
        data = json.dumps(whole).encode()
        blocks, content_type = [data[:20], data[20:]], "application/json"
    response = web.StreamResponse(headers={"Content-Type": content_type})
    await response.prepare(request)
    clock = asyncio.get_running_loop().time
    started = clock()
    for place, block in enumerate(blocks):
        if place == max(1, len(blocks) // 2):
            while say.hold and not say.hold.is_set():
                await asyncio.sleep(0.01)
            if say.fault:
                await _break_off(request, response, say.fault)
                break
        if say.duration:
            await asyncio.sleep(started + say.duration * (place + 1) / len(blocks) - clock())
        await response.write(block)
    return response


async def _break_off(request, response, fault):
    if isinstance(fault, bytes):
        await response.write(fault)
    elif fault == "drop":
        request.transport.close()
    while fault in ("silence", "filler"):
        await asyncio.sleep(0.02)
        if fault == "filler":
            await response.write(b": still working\n\n")


def _split(text, pieces):
    size = max(1, -(-len(text) // pieces))
    return [text[start : start + size] for start in range(0, len(text), size)]


def _tool_calls(call, say):
    """Ids depend on the conversation alone, so that two runs send the same requests."""
    for place, (name, arguments) in enumerate(say.tools):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{len(call.items)}_{place}", name, text


def _usage(say, names):
    return dict(zip(names, say.usage)) if isinstance(say.usage, tuple) else say.usage


def _chat(call, say):
    key = "refusal" if say.finish == "refusal" else "content"
    finish = "tool_calls" if say.tools and say.finish == "stop" else say.finish.replace("refusal", "stop")
    message = {"role": "assistant", key: say.text}
    deltas = [{"role": "assistant"}]
    if say.reasoning:
        message[say.reasoning_key] = say.reasoning
        deltas += [{say.reasoning_key: piece} for piece in _split(say.reasoning, 2)]
    deltas += [{key: piece} for piece in _split(say.text, say.pieces)]
    for index, (call_id, name, arguments) in enumerate(_tool_calls(call, say)):
        whole = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        message.setdefault("tool_calls", []).append(whole)
        deltas.append({"tool_calls": [{"index": index, "id": call_id, "function": {"name": name}}]})
        deltas += [
            {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
            for piece in _split(arguments, 3)
        ]
    head = {"id": "chatcmpl-1", "created": 1, "model": call.body["model"]}
    usage = _usage(say, ("prompt_tokens", "completion_tokens"))
    chunks = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if usage and call.body.get("stream_options", {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    events = [sse({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return [*events, b"data: [DONE]\n\n"], {**head, "choices": [choice], "usage": usage}


def _responses(call, say):
    items, events = [], [{"type": "response.created", "response": {"status": "in_progress"}}]
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        items.append({"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "sealed"})
        events.append({"type": "response.reasoning_summary_text.delta", "delta": say.reasoning})
    if say.text:
        refused = say.finish == "refusal"
        part = (
            {"type": "refusal", "refusal": say.text} if refused else {"type": "output_text", "text": say.text}
        )
        items.append({"type": "message", "role": "assistant", "phase": "final_answer", "content": [part]})
        events += [
            {"type": f"response.{part['type']}.delta", "delta": piece}
            for piece in _split(say.text, say.pieces)
        ]
    for call_id, name, arguments in _tool_calls(call, say):
        items.append({"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments})
    events += [{"type": "response.output_item.done", "item": item} for item in items]
    whole = {"status": "completed", "output": items, "usage": _usage(say, ("input_tokens", "output_tokens"))}
    if say.finish not in ("stop", "refusal"):
        reason = say.finish.replace("length", "max_output_tokens")
        whole |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    events.append({"type": f"response.{whole['status']}", "response": whole})
    return [f"event: {event['type']}\n".encode() + sse(event) for event in events], whole
