"""Opt-in: a real model server, with a tiny cap. It proves the wires, and expects nothing of the model."""

import os

import pytest

from engine.events.calls import ModelCalled
from tests.support.model_bench import bench_for

CAP = 12


@pytest.mark.parametrize("stream", [True, False])
async def test_a_real_server_answers_within_the_cap(wire, stream):
    url, model = os.environ.get("RULEHUNT_TEST_MODEL_URL"), os.environ.get("RULEHUNT_TEST_MODEL")
    if not (url and model):
        pytest.skip("RULEHUNT_TEST_MODEL_URL and RULEHUNT_TEST_MODEL are not set")
    settings = {"base_url": url, "model": model, "wire": wire, "stream": stream, "max_output_tokens": CAP}
    async with bench_for(None, retries=0, terse=True, **settings) as bench:
        (proposal,) = await bench.propose()
    (call,) = bench.of(ModelCalled)
    assert (call.reply or call.reasoning) and not call.estimated
    assert 0 < call.output_tokens <= CAP
    assert 0 < call.input_tokens <= len(call.prompt.encode())
    assert proposal.source or proposal.problem
