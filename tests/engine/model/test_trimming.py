"""Conversations that outgrow the model's context."""

import json

from engine.events.calls import ModelCalled
from engine.model import calls
from engine.proposers.requests import Tool
from tests.support.model_bench import GOOD, MIRROR, bench_for
from tests.support.model_server import Say, error


async def _count(path, arguments):
    return f"result {arguments['n']}:" + " 1" * 300


TOOLS, STEPS = [Tool("count", "Counts.", {"type": "object"}, _count)], 20


def counting(call):
    done = int(call.tool_results[-1].split()[1].rstrip(":")) if call.tool_results else 0
    return GOOD if done == STEPS else Say(tools=[("count", {"n": done + 1, "note": "word " * 150})])


def assert_well_formed(call):
    text = json.dumps(call.items)
    assert "[[3,0,0]]" in call.prompt
    assert text.count('"name": "count"') == len(call.tool_results)


async def test_old_results_go_first_and_then_old_turns(wire, monkeypatch):
    monkeypatch.setattr(calls, "LONGEST_CONTEXT", 5000)
    async with bench_for(counting, wire=wire) as bench:
        assert (await bench.propose(tools=TOOLS))[0].source == MIRROR
    sent = bench.server.calls
    for call in sent:
        assert_well_formed(call)
    first_cut = next(call for call in sent if "left out" in str(call.items))
    assert len(first_cut.tool_results) == first_cut.number - 1 and "left out" in first_cut.tool_results[0]
    assert len(sent[-1].tool_results) < STEPS and "steps are left out" in sent[-1].prompt


async def test_a_context_that_is_smaller_than_it_seemed_is_learnt_and_the_record_still_replays():
    too_long = error(400, "Too long", code="context_length_exceeded")
    async with bench_for(lambda call: too_long if len(str(call.items)) > 9000 else counting(call)) as bench:
        assert (await bench.propose(tools=TOOLS))[0].source == MIRROR
    assert len(bench.of(ModelCalled)) == STEPS + 1 < len(bench.server.calls) < STEPS + 6
    async with bench_for([error(500)], effects=bench.effects) as resumed:
        assert (await resumed.propose(tools=TOOLS))[0].source == MIRROR
