"""Where providers depart from the protocols, each as its documents or its users' reports have it."""

import json

import pytest

from engine.errors import InfrastructureError, RunHalted, UserError
from engine.events.calls import CallFailed, ModelCalled
from engine.model import throttle
from engine.model.access import ignored_setting
from engine.model.calls import voice
from engine.model.wires.chat import Chat
from engine.proposers.requests import Tool
from engine.settings import make_settings
from tests.support.model_bench import GOOD, MIRROR, bench_for
from tests.support.model_server import Raw, Say, error, sse


@pytest.mark.parametrize(
    ("bill", "cost"),
    [
        ({"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}}, 0.21),
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 0.2}}, 0.2),
        ({"cost": 0.2, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.2}}, 0.2),
        ({"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": None}}, None),
    ],
)
async def test_a_bill_includes_what_the_users_own_provider_charges(bill, cost):
    async with bench_for([Say(GOOD, usage={"prompt_tokens": 9, "completion_tokens": 1, **bill})]) as bench:
        await bench.propose()
    assert bench.of(ModelCalled)[0].cost == pytest.approx(cost)


async def test_a_full_shared_cache_slows_the_calls_down_and_loses_none():
    full = error(500, "Context size has been exceeded.", type="server_error")
    async with bench_for(None, retry_wait=0.01) as bench:
        bench.server.script = lambda _: full if bench.server.in_flight > 2 else Say(GOOD, delay=0.01)
        proposals = await bench.propose(count=16)
    assert bench.of(CallFailed) and [each.source for each in proposals] == [MIRROR] * 16


def fragment(arguments, name="f", **fields):
    return {"function": {"name": name, "arguments": arguments}, **fields}


@pytest.mark.parametrize(
    ("fragments", "arguments"),
    [
        (
            [
                fragment("{}", index=0, id="a"),
                fragment('{"n"', index=0, id="b"),
                fragment(":1}", "", index=0),
            ],
            2,
        ),
        ([fragment("{}", index=0), fragment('{"n":1}', index=0)], 2),
        ([fragment("{}"), fragment('{"n"'), fragment(":1}", "")], 2),
        ([fragment('{"n"', index=0, id="a"), fragment(":1}", index=0, id="a"), fragment("", index=0)], 1),
        ([fragment('{"n"', index=0, id="a"), fragment(":1}", "", index=0, id="b")], 1),
    ],
)
def test_tool_calls_are_told_apart_whatever_their_index(fragments, arguments):
    chat = Chat()
    chat.take_event({"choices": [{"delta": {"tool_calls": fragments}, "finish_reason": "tool_calls"}]})
    assert [call.arguments for call in chat.reply().tool_calls] == ["{}", '{"n":1}'][-arguments:]


AT_THE_CAP = {
    "error": {"code": 400, "message": "Stopped.", "metadata": {"error_type": "max_tokens_exceeded"}}
}


@pytest.mark.parametrize(
    ("step", "outcome"),
    [
        (Say("Hm", finish="reasoning_deadline_exceeded"), "cut_off"),
        (Say("Hm", finish="content_filter: RECITATION"), "refused"),
        (
            error(400, "You passed 9000 input tokens. However, the model's context length is only 8192"),
            "rejected",
        ),
        (Raw(400, AT_THE_CAP), "cut_off"),
    ],
)
async def test_an_ending_is_not_bought_again(wire, step, outcome):
    async with bench_for([step], wire=wire) as bench:
        await bench.propose()
    assert ([call.outcome for call in bench.of(ModelCalled)], len(bench.server.calls)) == ([outcome], 1)


async def test_what_came_before_an_error_at_the_cap_is_kept_and_charged(wire):
    step = Say(GOOD + " And so on." * 60, pieces=20, fault=sse(AT_THE_CAP))
    async with bench_for([step], wire=wire, max_output_tokens=700) as bench:
        (proposal,) = await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert (proposal.source, call.outcome, call.output_tokens) == (MIRROR, "cut_off", 700)


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (error(400, "You have reached your specified workspace API usage limits."), "out of credit"),
        (
            error(413, "Request too large for model `m` on tokens per minute (TPM)"),
            "lower --max-output-tokens",
        ),
        (error(429, "Request too large for m on tokens per min (TPM)"), "lower --max-output-tokens"),
    ],
)
async def test_a_limit_of_the_account_pauses_the_run_at_the_first_request(refusal, advice, monkeypatch):
    monkeypatch.setattr(throttle, "SCOUT_SECONDS", 60)
    async with bench_for([refusal]) as bench:
        with pytest.raises(RunHalted, match=advice):
            await bench.propose(count=5)
    assert len(bench.server.calls) == 1


async def test_a_malformed_tool_call_is_tried_again():
    refusal = error(400, "Failed to call a function.", code="tool_use_failed", failed_generation="moderation")
    async with bench_for([refusal, GOOD]) as bench:
        assert (await bench.propose())[0].source == MIRROR


async def test_a_reply_that_ignores_the_cap_is_cut_off_here_and_charged_as_it_came(wire):
    async with bench_for([Say("word " * 200_000, pieces=500)], wire=wire, max_output_tokens=100) as bench:
        await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert call.outcome == "cut_off" and call.output_tokens > 100 and len(call.reply) < 500_000


@pytest.mark.parametrize("body", [b"data: " + b"x" * 2**22, b"x\n" * 2**21], ids=["one line", "no events"])
async def test_a_body_that_never_ends_is_given_up(body):
    async with bench_for([Raw(200, body)], max_output_tokens=100, retries=0) as bench:
        with pytest.raises(InfrastructureError, match="far larger"):
            await bench.propose()


def test_an_effort_that_the_endpoint_ignores_is_warned_of():
    at_anthropic = {"model": "m", "base_url": "https://api.anthropic.com/v1"}
    assert "--extra-body" in ignored_setting(make_settings({**at_anthropic, "reasoning_effort": "low"}))
    assert ignored_setting(make_settings(at_anthropic)) is None


TOOLS = [Tool("t", "Nothing.", {"type": "object"}, None)]


async def test_a_conversation_is_cached_as_it_grows(wire):
    for model, fields in [("anthropic/claude-x", {"cache_control"}), ("gpt-6", set())]:
        async with bench_for([GOOD], wire=wire, model=model) as bench:
            await bench.propose(tools=TOOLS)
        assert {key for key in bench.server.calls[0].body if "cache" in key} == fields


async def test_cache_marks_that_an_endpoint_refuses_are_left_out():
    refusal = error(400, "Unknown parameter: 'prompt_cache_options'.")
    async with bench_for(lambda call: refusal if "cache" in str(call.body) else GOOD, model="gpt-6") as bench:
        assert (await bench.propose())[0].source == MIRROR
        await bench.propose("gen2")
    assert len(bench.server.calls) == 3


async def test_extra_fields_join_the_request():
    extra = {"provider": {"order": ["a"]}, "reasoning": {"max_tokens": 9}}
    async with bench_for(
        [GOOD], wire="responses", reasoning_effort="low", extra_body=json.dumps(extra)
    ) as bench:
        await bench.propose()
    body = bench.server.calls[0].body
    assert body["provider"] == extra["provider"]
    assert body["reasoning"] == {"effort": "low", "summary": "auto", "max_tokens": 9}


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"max_tokens": None}, "--max-output-tokens"),
        ({"options": {"num_predict": -1}}, "--max-output-tokens"),
        ({"generationConfig": {"maxOutputTokens": 10**6}}, "--max-output-tokens"),
        ({"n": 4}, "one reply"),
        ({"model": "dearer"}, "'model'"),
        ({"api_key": "sk-secret"}, r"\.env$"),
        ("[1]", "JSON object"),
        ("{'a': 1}", "not JSON"),
        ('{"a": NaN}', "not JSON"),
    ],
)
def test_extra_fields_cannot_undo_what_budgets_rest_on(extra, cause):
    with pytest.raises(UserError, match=cause):
        make_settings({"extra_body": extra})


async def test_an_extra_field_that_is_refused_pauses_the_run():
    async with bench_for([error(400, "Unrecognized argument: colour")], extra_body={"colour": 1}) as bench:
        with pytest.raises(RunHalted, match="refused a setting"):
            await bench.propose()


def test_another_route_is_the_same_voice_and_a_thinking_budget_is_not():
    plain, routed, thinking = (
        voice(make_settings({"extra_body": extra}))
        for extra in (None, {"service_tier": "flex"}, {"thinking": {"budget_tokens": 9}})
    )
    assert plain == routed != thinking
