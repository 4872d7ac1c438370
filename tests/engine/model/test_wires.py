"""What is sent, and what is made of a good reply."""

import asyncio
import base64
import io
import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.events.calls import ModelCalled
from engine.journal import RecordMismatch
from engine.model.failures import Failure
from engine.model.wires import WIRES
from engine.model.wires.dialect import Dialect
from engine.model.wires.events import EventReader
from tests.support.model_bench import GOOD, MIRROR, bench_for, until
from tests.support.model_server import Raw, Say, error, sse


@pytest.mark.parametrize("stream", [True, False])
async def test_a_call_is_stored_with_its_prompt_reasoning_and_usage(wire, stream):
    async with bench_for(
        [Say(GOOD, reasoning="Mirrors?", usage=(70, 30))], wire=wire, stream=stream
    ) as bench:
        (proposal,) = await bench.propose()
    (call,), (sent,) = bench.of(ModelCalled), bench.server.calls
    assert (call.prompt, call.reply, call.reasoning) == (sent.prompt, GOOD, "Mirrors?")
    assert (call.input_tokens, call.output_tokens, call.estimated, call.cost) == (70, 30, False, None)
    assert (proposal.source, proposal.reasoning, proposal.call) == (MIRROR, "A guess.", "gen1/slot1/call1")


async def test_only_parameters_that_were_set_are_sent(wire):
    async with bench_for([GOOD], wire=wire, max_output_tokens=99) as bench:
        await bench.propose(count=2)
        bench.configure(temperature=0, reasoning_effort="xhigh")
        bench.restart_job()
        await bench.propose("gen2")
    plain, _, tuned = (call.body for call in bench.server.calls)
    if wire == "chat":
        assert plain.keys() == {"model", "stream", "messages", "max_tokens", "stream_options"}
        assert (tuned["max_tokens"], tuned["reasoning_effort"]) == (99, "xhigh")
    else:
        assert plain.keys() == {"model", "stream", "input", "max_output_tokens", "store"}
        assert (tuned["max_output_tokens"], tuned["reasoning"]["effort"], tuned["store"]) == (
            99,
            "xhigh",
            False,
        )
    assert tuned["temperature"] == 0


async def test_the_cap_takes_the_name_that_the_endpoint_wants():
    assert Dialect(is_openai=True).adapt({"max_tokens": 5}) == {"max_completion_tokens": 5}
    refusal = error(
        400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    async with bench_for(lambda call: refusal if "max_tokens" in call.body else GOOD, retries=0) as bench:
        await bench.propose()
        await bench.propose("gen2")
    assert [call.body.get("max_completion_tokens") for call in bench.server.calls] == [None, 16_000, 16_000]


async def test_the_details_of_an_openai_account_stay_at_home(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: Bearer private")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private-key")
    async with bench_for([GOOD], api_key_env="ANOTHER_KEY_THAT_IS_UNSET") as bench:
        await bench.propose()
    assert "private" not in str(bench.server.calls[0].headers)


async def test_pictures_show_the_grids(wire):
    async with bench_for([GOOD], wire=wire, grid_form=["image", "lists"]) as bench:
        await bench.propose()
    parts = [part["image_url"] for part in bench.server.calls[0].items[0]["content"] if "image_url" in part]
    url = parts[0]["url"] if wire == "chat" else parts[0]
    image = Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/png;base64,"))))
    assert len(parts) == 5
    assert [image.getpixel((x, 16)) for x in (16, 48)] == [(0, 0x74, 0xD9), (0xFF, 0x41, 0x36)]
    assert "[picture: Example 1 input]" in bench.of(ModelCalled)[0].prompt


async def test_cached_and_reasoning_tokens_are_parts_of_the_totals(wire):
    read, wrote = ("prompt", "completion") if wire == "chat" else ("input", "output")
    usage = {
        f"{read}_tokens": 1000,
        f"{wrote}_tokens": 500,
        f"{read}_tokens_details": {"cached_tokens": 600, "cache_write_tokens": None},
        f"{wrote}_tokens_details": {"reasoning_tokens": 400},
    }
    prices = {"input_price": 2, "output_price": 10, "cached_price": 0.5}
    async with bench_for([Say(GOOD, usage=usage)], wire=wire, **prices) as bench:
        await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert (call.cached_tokens, call.reasoning_tokens) == (600, 400)
    assert call.cost == pytest.approx((400 * 2 + 600 * 0.5 + 500 * 10) / 1e6)


async def test_a_cost_that_the_endpoint_reports_is_taken():
    async with bench_for(
        [Say(GOOD, usage={"prompt_tokens": 9, "completion_tokens": 1, "cost": 0.25})]
    ) as bench:
        await bench.propose()
    assert bench.of(ModelCalled)[0].cost == 0.25


async def test_a_response_that_reaches_the_cap_is_cut_off_whatever_its_status():
    async with bench_for([Say("Let me", usage=(70, 12))], wire="responses", max_output_tokens=12) as bench:
        await bench.propose()
    assert bench.of(ModelCalled)[0].outcome == "cut_off"


async def test_missing_usage_is_estimated_and_marked(wire):
    async with bench_for([Say(GOOD, usage=None)], wire=wire) as bench:
        await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert call.estimated
    assert len(call.prompt) / 5 < call.input_tokens < len(call.prompt)
    assert len(GOOD) / 5 < call.output_tokens < len(GOOD)


async def test_a_character_split_between_chunks_is_joined():
    chunks = [{"choices": [{"delta": {"content": half}}]} for half in ("\ud83d", "\ude00", " \ud83d")]
    body = b"".join(map(sse, [*chunks, {"choices": [{"finish_reason": "stop"}]}]))
    async with bench_for([Raw(200, body)]) as bench:
        await bench.propose()
    assert bench.of(ModelCalled)[0].reply == "\U0001f600 \ufffd"


async def test_a_server_that_ignores_streaming_is_understood():
    whole = {"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]}
    async with bench_for([Raw(200, "\n\n" + json.dumps(whole, indent=1))]) as bench:
        assert (await bench.propose())[0].source == MIRROR


async def test_text_in_flight_can_be_watched(wire):
    hold = threading.Event()
    async with bench_for([Say(GOOD, pieces=20, hold=hold)], wire=wire) as bench:
        work = asyncio.create_task(bench.propose())
        await until(lambda: any(each.text for each in bench.journal.activities.values()))
        so_far = "".join(bench.journal.activities["gen1/slot1/call1"].text)
        hold.set()
        await work
    assert GOOD.startswith(so_far) and so_far != GOOD


async def test_no_more_calls_are_in_flight_than_allowed():
    hold = threading.Event()
    async with bench_for([Say(GOOD, hold=hold)], calls_at_once=3) as bench:
        work = asyncio.create_task(bench.propose(count=9))
        await until(lambda: sum(bool(each.text) for each in bench.journal.activities.values()) == 3)
        assert len(bench.server.calls) == 3
        bench.configure(calls_at_once=5)
        await until(lambda: len(bench.server.calls) == 5)
        hold.set()
        assert len(await work) == 9


async def test_queued_calls_follow_a_change_of_settings():
    hold = threading.Event()
    async with bench_for([Say(GOOD, hold=hold)], calls_at_once=1) as bench:
        work = asyncio.create_task(bench.propose(count=3))
        await until(lambda: bench.server.calls)
        bench.configure(max_output_tokens=99)
        hold.set()
        await work
    assert [call.body["max_tokens"] for call in bench.server.calls] == [16_000, 99, 99]


async def test_a_running_job_keeps_its_model_and_the_price_of_it():
    async with bench_for([GOOD], input_price=0, output_price=0) as bench:
        bench.configure(model="another", output_price=1e6)
        await bench.propose()
        bench.restart_job()
        await bench.propose("later")
    assert [(call.model, call.cost) for call in bench.of(ModelCalled)] == [("scripted", 0), ("another", 20)]


async def test_a_record_outlives_a_change_of_route_limits_or_sandbox_but_not_of_model():
    async with bench_for([GOOD]) as first:
        proposals = await first.propose()
    changed = {"wire": "responses", "budget_tokens": 1, "max_output_tokens": 5, "modules": ()}
    async with bench_for([error(500)], effects=first.effects, **changed) as second:
        assert await second.propose() == proposals
        with pytest.raises(RecordMismatch):
            await second.propose(advice=["Another prompt."])
        second.configure(model="another")
        second.restart_job()
        with pytest.raises(RecordMismatch):
            await second.propose()
    assert not second.server.calls


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text(), max_size=5), st.integers(1, 40), st.sampled_from([b"\n", b"\r\n"]))
def test_events_do_not_depend_on_how_the_bytes_are_split(texts, size, newline):
    events = [{"text": text} for text in texts]
    lines = [
        b": filler\n\ndata: " + json.dumps(each, ensure_ascii=False).encode() + b"\n\n" for each in events
    ]
    data, reader = b"".join(lines).replace(b"\n", newline), EventReader()
    assert [got for at in range(0, len(data), size) for got in reader.feed(data[at : at + size])] == events


_KEYS = """choices delta message content tool_calls function index name arguments usage prompt_tokens error
    finish_reason reasoning_details type item response output status input_tokens text code"""
_WORDS = ["stop", "completed", "response.completed", "message", "function_call", "reasoning"]
_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(_WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS.split()), inner),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(list(WIRES)), st.dictionaries(st.sampled_from(_KEYS.split()), _ANYTHING, max_size=4))
def test_an_event_off_the_schema_gives_a_reply_or_a_failure(name, event):
    assembler = WIRES[name]()
    try:
        assembler.take_event(event)
        assembler.take_whole(event)
        assert isinstance(assembler.reply().text, str)
    except Failure as failure:
        assert failure.message
