"""Every way in which a call is known to fail, through the real SDK."""

import asyncio
import socket
import traceback

import pytest

from engine.errors import InfrastructureError, RunHalted
from engine.events.calls import CallFailed, ModelCalled
from engine.model import throttle
from tests.support.model_bench import GOOD, MIRROR, bench_for, until
from tests.support.model_server import Raw, Say, error, sse

KEY = "sk-test-0123456789abcdefghij"

PASSING = {
    "dropped connection": (Say(GOOD, fault="drop"), "connection"),
    "early clean end": (Say(GOOD, fault="end"), "ended before"),
    "early [DONE]": (Say(GOOD, fault=b"data: [DONE]\n\n"), "ended before"),
    "malformed JSON": (Say(GOOD, fault=b'data: {"choi\n\n'), "not JSON"),
    "event without data": (Say(GOOD, fault=b"event: ping\n\ndata:\n\n"), "ended before"),
    "bad UTF-8": (Say(GOOD, fault=b'data: {"a": "\xff"}\n\n'), "not JSON"),
    "error chunk": (Say(GOOD, fault=sse({"error": {"code": "429", "message": "busy"}})), "HTTP 429: busy"),
    "unknown finish": (Say(GOOD, finish="insufficient_system_resource"), "insufficient_system_resource"),
    "200 with HTML": (Raw(200, "<html>Sign in</html>", content_type="text/html"), "Sign in"),
    "200 with an error": (Raw(200, {"error": {"message": "upstream is down"}}), "upstream is down"),
    "200 with blank lines": (Raw(200, "\n\n\n"), "empty"),
    "200 with other JSON": (Raw(200, {"choices": None, "output": 7, "usage": "none"}), "ended before"),
    "408": (error(408), "HTTP 408"),
    "409": (error(409), "HTTP 409"),
    "429": (error(429), "HTTP 429"),
    "402 that invites a retry": (error(402, headers={"Retry-After": "0"}), "HTTP 402"),
    "500": (error(500), "HTTP 500"),
    "502 with HTML": (Raw(502, "<h1>Bad\ngateway</h1>", content_type="text/html"), "Bad gateway"),
}
OF_ONE_WIRE = [
    ("chat", {"choices": [{"delta": {}, "finish_reason": "error", "error": {"message": "fell over"}}]}),
    ("responses", {"type": "error", "code": "server_error", "message": "fell over"}),
    ("responses", {"type": "error", "error": {"message": "fell over"}}),
    ("responses", {"type": "response.failed", "response": {"error": {"message": "fell over"}}}),
]


async def recovers(first, reason, **settings):
    async with bench_for([first, GOOD], **settings) as bench:
        (proposal,) = await bench.propose()
    (failed,) = bench.of(CallFailed)
    assert reason in failed.reason
    assert failed.retry_in is not None
    assert proposal.source == MIRROR
    assert [call.reply for call in bench.of(ModelCalled)] == [GOOD]
    assert len(bench.server.calls) == 2


@pytest.mark.parametrize("name", PASSING)
async def test_a_passing_failure_is_recorded_and_retried(wire, name):
    await recovers(*PASSING[name], wire=wire)


@pytest.mark.parametrize(("wire", "event"), OF_ONE_WIRE)
async def test_an_error_among_the_events_discards_the_partial_text(wire, event):
    await recovers(Say(GOOD, fault=sse(event)), "fell over", wire=wire)


@pytest.mark.parametrize(
    "name",
    ["dropped connection", "early clean end", "200 with HTML", "200 with an error", "200 with blank lines"],
)
async def test_failures_without_streaming(wire, name):
    await recovers(PASSING[name][0], "", wire=wire, stream=False)


@pytest.mark.parametrize("fault", ["silence", "filler"])
async def test_the_deadline_covers_the_whole_call_and_closes_it(wire, fault):
    async with bench_for([Say(GOOD, fault=fault)], wire=wire, call_timeout=0.2, retries=0) as bench:
        with pytest.raises(InfrastructureError, match=r"no complete reply in 0\.2 s"):
            await bench.propose()
        await until(lambda: bench.server.in_flight == 0)
    assert bench.of(CallFailed)[0].tokens > bench.settings.max_output_tokens


async def test_a_whole_reply_survives_the_loss_of_its_usage():
    finish = sse({"choices": [{"delta": {"content": GOOD}, "finish_reason": "stop"}]})
    async with bench_for([Raw(200, finish + b'data: {"usa', content_type="text/event-stream")]) as bench:
        (proposal,) = await bench.propose()
    assert proposal.source == MIRROR
    assert [call.estimated for call in bench.of(ModelCalled)] == [True]
    assert len(bench.server.calls) == 1


async def test_retries_run_out_and_the_sdk_adds_none(wire):
    async with bench_for([error(503)], wire=wire, retries=2, retry_wait=0.001) as bench:
        with pytest.raises(InfrastructureError, match="3 times") as raised:
            await bench.propose()
    first, second, last = (failed.retry_in for failed in bench.of(CallFailed))
    assert first < second and last is None
    assert len(bench.server.calls) == 3
    assert not raised.value.start_afresh


async def test_a_server_that_is_down_is_an_infrastructure_error():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        async with bench_for([GOOD], base_url=url, retries=1) as bench:
            with pytest.raises(InfrastructureError, match=r"connection to 127\.0\.0\.1 failed"):
                await bench.propose()


@pytest.mark.parametrize(
    "headers", [{"Retry-After": "200"}, {"retry-after-ms": "200000", "Retry-After": "1"}]
)
async def test_a_pause_does_not_wait_for_a_back_off(headers):
    async with bench_for([error(429, headers=headers)]) as bench:
        work = asyncio.create_task(bench.propose())
        await until(lambda: [each.doing for each in bench.journal.activities.values()] == ["rate limit"])
        await bench.journal.drain()
        work.cancel()
    assert [failed.retry_in for failed in bench.of(CallFailed)] == [200]


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (error(401, "Incorrect API key provided"), "check OPENAI_API_KEY"),
        (error(404, "The model `scripted` does not exist", code="model_not_found"), "check --model"),
        (error(400, "scripted is not a valid model ID"), "check --model"),
        (error(429, "You exceeded your current quota", type="insufficient_quota"), "out of credit"),
        (error(429, "Over the limit", code="project_spend_limit_exceeded"), "out of credit"),
        (error(402, "Insufficient Balance"), "out of credit"),
        (error(400, "Unsupported value: 'temperature'"), "refused a setting"),
        (Raw(308, headers={"Location": "/elsewhere"}), "--base-url"),
    ],
)
async def test_a_refusal_of_the_run_costs_one_request(wire, refusal, advice, monkeypatch):
    monkeypatch.setattr(throttle, "SCOUT_SECONDS", 60)
    async with bench_for([refusal, GOOD], wire=wire) as bench:
        for path in ("gen1", "gen2"):
            with pytest.raises(RunHalted, match=advice):
                await bench.propose(path, count=20)
        assert len(bench.server.calls) == 1
        bench.configure()
        assert len(await bench.propose(count=3)) == 3


async def test_the_first_calls_go_out_in_file_until_one_succeeds(monkeypatch):
    monkeypatch.setattr(throttle, "SCOUT_SECONDS", 60)
    monkeypatch.setattr(throttle, "STAGGER_SECONDS", 60)
    gate, sent = throttle.Throttle(10), []

    async def call():
        async with gate.slot():
            sent.append(None)
            await asyncio.Future()

    calls = [asyncio.create_task(call()) for _ in range(12)]
    for news, count in [(lambda: None, 1), (gate.accepted, 2), (gate.accepted, 2), (gate.succeeded, 10)]:
        news()
        await asyncio.sleep(0.01)
        assert len(sent) == count
    for each in calls:
        each.cancel()


async def test_a_request_refused_for_no_known_reason_fails_only_its_job():
    async with bench_for([error(400, "No."), GOOD]) as bench:
        with pytest.raises(InfrastructureError, match="HTTP 400: No"):
            await bench.propose()
        assert (await bench.propose("other"))[0].source == MIRROR


@pytest.mark.parametrize(
    ("step", "outcome", "tokens", "problem"),
    [
        (Say("Let me see", finish="length"), "cut_off", 120, "cut off"),
        (Say(""), "empty", 120, "empty"),
        (Say("<think>Hmm.</think>"), "empty", 120, "empty"),
        (Say("I cannot help.", finish="refusal"), "refused", 120, "refused"),
        (Say(GOOD, finish="content_filter"), "refused", 120, "refused"),
        (error(400, "Flagged", code="invalid_prompt"), "refused", 0, "refused"),
        (error(400, "Too long", code="context_length_exceeded"), "rejected", 0, "context"),
        (error(500, "Too long", type="exceed_context_size_error"), "rejected", 0, "context"),
    ],
)
async def test_a_poor_reply_is_recorded_as_such_and_charged(wire, step, outcome, tokens, problem):
    async with bench_for([step], wire=wire, input_price=1000, output_price=1000) as bench:
        (proposal,) = await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert (call.outcome, call.input_tokens + call.output_tokens) == (outcome, tokens)
    assert call.cost == pytest.approx(tokens / 1000)
    assert proposal.source is None and problem in proposal.problem


async def test_a_job_with_nothing_but_empty_replies_must_start_afresh(wire):
    async with bench_for([Say(""), Say(reasoning="Hmm", finish="length"), "No idea."], wire=wire) as bench:
        bench.proposer.check_productive()
        await bench.propose(count=2)
        with pytest.raises(InfrastructureError, match="raise --max-output-tokens") as raised:
            bench.proposer.check_productive()
        assert raised.value.start_afresh
        await bench.propose("gen2")
        bench.proposer.check_productive()


async def test_fewer_calls_go_out_under_a_rate_limit_and_none_is_given_up():
    async with bench_for(None, retries=3, retry_wait=0.02) as bench:
        bench.server.script = lambda _: error(429) if bench.server.in_flight > 4 else Say(GOOD, delay=0.01)
        assert len(await bench.propose(count=64)) == 64
        bench.server.script, bench.server.most_in_flight = [Say(GOOD, delay=0.02)], 0
        await bench.propose("gen2", count=32)
    assert bench.of(CallFailed)
    assert bench.server.most_in_flight < 32


@pytest.mark.parametrize(
    "step",
    [
        error(401, f"Incorrect API key provided: {KEY}"),
        error(401, f"Incorrect API key provided: {KEY[:8]}********{KEY[-4:]}"),
        error(500, "x" * 280 + KEY),
        Raw(200, f"<p>Bearer {KEY}</p>"),
        error(400, f"maximum context length, {KEY}"),
        Say(f"Your key is {KEY}", reasoning=KEY, tools=[("t", {"key": KEY})], pieces=9),
    ],
)
async def test_an_echoed_key_goes_nowhere(wire, step, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    async with bench_for([step], wire=wire, retries=0) as bench:
        try:
            told = repr(await bench.propose())
        except (RunHalted, InfrastructureError) as failure:
            told = "".join(traceback.format_exception(failure))
    assert bench.server.calls[0].headers["authorization"] == f"Bearer {KEY}"
    assert "[key]" in repr(bench.events)
    assert KEY[:8] not in repr([told, bench.events, bench.effects])
