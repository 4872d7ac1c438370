"""Conversations in which the model calls tools."""

import pytest

from engine.errors import RunHalted
from engine.events.calls import CallFailed, ModelCalled, ToolUsed
from engine.proposers.requests import Tool
from tests.support.model_bench import GOOD, MIRROR, bench_for
from tests.support.model_server import Raw, Say, error, sse


async def _double(path, arguments):
    return f"{2 * arguments['n']} at {path}"


TOOLS = [Tool("double", "Doubles a number.", {"type": "object"}, _double)]
DOUBLE = Say("Trying.", reasoning="Test it.", tools=[("double", {"n": 2}), ("double", {"n": 5})])


@pytest.mark.parametrize("stream", [True, False])
async def test_results_and_reasoning_go_back_to_the_model(wire, stream):
    async with bench_for([DOUBLE, GOOD], wire=wire, stream=stream) as bench:
        (proposal,) = await bench.propose(tools=TOOLS)
    first, second = bench.server.calls
    results = ["4 at gen1/slot1/call1/tool1", "10 at gen1/slot1/call1/tool2"]
    assert first.tools == ["double"]
    assert second.tool_results == [used.result for used in bench.of(ToolUsed)] == results
    assert bench.of(ModelCalled)[1].prompt == "\n\n".join(results)
    assert (proposal.source, proposal.call) == (MIRROR, "gen1/slot1/call2")
    if wire == "chat":
        said = second.items[1]
        assert (said["content"], said["reasoning_content"]) == ("Trying.", "Test it.")
        assert [call["id"] for call in said["tool_calls"]] == [m["tool_call_id"] for m in second.items[2:]]
    else:
        thought, said, *rest = second.items[1:]
        assert (thought["encrypted_content"], said["phase"]) == ("sealed", "final_answer")
        assert [item["call_id"] for item in rest[:2]] == [item["call_id"] for item in rest[2:]]
        assert first.body["tools"][0]["strict"] is False


async def test_reasoning_goes_back_under_the_keys_that_it_came_in():
    detail = {"type": "reasoning.text", "index": 0}
    call = {"index": 0, "id": "a", "function": {"name": "double", "arguments": '{"n": 1}'}, "extra": {"s": 1}}
    deltas = [
        {"reasoning": "One ", "reasoning_content": "", "reasoning_details": [{**detail, "text": "One "}]},
        {"reasoning": "two", "reasoning_details": [{**detail, "text": "two", "signature": "signed"}]},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": "sealed"}], "tool_calls": [call]},
    ]
    chunks = [*({"delta": delta} for delta in deltas), {"finish_reason": "tool_calls"}]
    async with bench_for([Raw(200, b"".join(sse({"choices": [each]}) for each in chunks)), GOOD]) as bench:
        await bench.propose(tools=TOOLS)
    said = bench.server.calls[1].items[1]
    assert (said["reasoning"], said["reasoning_content"]) == ("One two", "")
    assert said["reasoning_details"] == [
        {**detail, "text": "One two", "signature": "signed"},
        {"type": "reasoning.encrypted", "data": "sealed"},
    ]
    assert said["tool_calls"][0]["extra"] == {"s": 1}


async def test_a_resumed_conversation_sends_what_an_unbroken_one_does(wire):
    async with bench_for([DOUBLE, GOOD], wire=wire) as unbroken:
        await unbroken.propose(tools=TOOLS)
        # The same endpoint, and a journal that has only the first call.
        resumed = type(unbroken)(unbroken.server, unbroken.endpoint, unbroken.settings, unbroken.effects[:1])
        await resumed.propose(tools=TOOLS)
    _, second, again = unbroken.server.calls
    assert again.body == second.body


async def test_a_conversation_can_move_to_another_endpoint_and_wire(wire):
    async with bench_for([DOUBLE, GOOD], wire=wire) as first:
        await first.propose(tools=TOOLS)
    other = "chat" if wire == "responses" else "responses"
    async with bench_for([GOOD], effects=first.effects[:1], wire=other) as second:
        assert (await second.propose(tools=TOOLS))[0].source == MIRROR
    (call,) = second.server.calls
    assert call.tool_results == first.server.calls[1].tool_results
    assert "Trying." in str(call.body) and "Test it." not in str(call.body)


async def test_a_bad_call_is_answered_with_an_error(wire):
    wrong = Say(tools=[("triple", {}), ("double", '{"n": 1'), ("double", "[1]"), ("double", '{"n": NaN}')])
    async with bench_for([wrong, GOOD], wire=wire) as bench:
        assert (await bench.propose(tools=TOOLS))[0].source == MIRROR
    results = bench.server.calls[1].tool_results
    assert "no such tool" in results[0]
    assert all("one JSON object" in result for result in results[1:])
    assert '{"n": 1' not in str(bench.server.calls[1].body)


async def test_the_steps_are_bounded_and_the_last_asks_for_the_program(wire):
    async with bench_for([DOUBLE], wire=wire, max_steps=3) as bench:
        (proposal,) = await bench.propose(tools=TOOLS)
    assert [call.body.get("tool_choice") for call in bench.server.calls] == [None, None, "none"]
    assert "final program" in bench.server.calls[-1].items[-1]["content"]
    assert proposal.source is None


async def test_calls_in_a_reply_that_was_cut_off_are_not_run(wire):
    async with bench_for([Say(tools=[("double", {"n": 1})], finish="length")], wire=wire) as bench:
        (proposal,) = await bench.propose(tools=TOOLS)
    assert not bench.of(ToolUsed) and "cut off" in proposal.problem


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "scripted does not support tools"),
        error(404, "No endpoints found that support tool use."),
        error(400, '"auto" tool choice requires --enable-auto-tool-choice to be set'),
        error(500, "tools param requires --jinja flag"),
    ],
)
async def test_a_model_without_tools_answers_with_a_code_block(wire, refusal):
    async with bench_for(lambda call: refusal if call.tools else GOOD, wire=wire, retries=0) as bench:
        assert (await bench.propose(tools=TOOLS))[0].source == MIRROR
        await bench.propose("gen2", tools=TOOLS)
    assert len(bench.server.calls) == 3
    assert "takes no tools" in bench.of(CallFailed)[0].reason


async def test_a_model_with_tools_on_the_other_wire_does_not_go_without():
    refusal = error(400, "Function tools are not supported here. Please use /v1/responses instead.")
    async with bench_for([refusal]) as bench:
        with pytest.raises(RunHalted, match="--wire responses"):
            await bench.propose(tools=TOOLS)
