import asyncio
import json
import time
from urllib.parse import unquote

import pytest

from engine.errors import InfrastructureError
from engine.oracles import http_client
from engine.oracles.http import HttpBox
from engine.oracles.oracle import Oracle
from engine.values import raises
from tests.support.service import Service

SECRET = "s3cret/made+up=="


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(http_client, "FIRST_WAIT", 0.001)


def box(service, path="/?n={input}", **fields):
    return HttpBox(
        url=service.url + path, **{"placeholders": ["input"], "requests_per_second": 1e6, **fields}
    )


async def ask(box, *values):
    async with Oracle(box) as oracle:
        return [await oracle.ask(value) for value in values]


async def test_an_input_arrives_as_it_is_and_stays_in_its_place():
    texts = ["a b&n=2#x", "../up", "@other/", "é%41+", "${HOME}", "{input}", "\r\nX: y", ""]
    with Service(lambda request: [unquote(request.target.split("?")[0]), request.query]) as service:
        replies = await ask(box(service, "/at/{input}/end?n={input}"), *texts, "..")
    assert [reply.output for reply in replies[:-1]] == [[f"/at/{text}/end", {"n": text}] for text in texts]
    assert all(request.target.count("/") == 3 for request in service.requests)
    assert "not sent" in replies[-1].failure and len(service.requests) == len(texts)


async def test_a_post_sends_the_input_as_its_body_and_a_pointer_picks_the_answer():
    with Service(lambda request: {"a/b": [0, {"total": f"{json.loads(request.body)['n']}.50"}]}) as service:
        [found] = await ask(box(service, "/", method="POST", pick="/a~1b/1/total", reply="number"), {"n": 3})
        [missing] = await ask(box(service, "/", method="POST", pick="/total"), {"n": 3})
    assert found.output == 3.5 and service.requests[0].headers["content-type"] == "application/json"
    assert missing.failure == "the reply has nothing at /total: in place of 'total' it has a/b"


async def test_a_busy_or_silent_service_is_asked_again_after_the_wait_that_it_names():
    script = iter(
        [lambda: (503, ""), lambda: (429, "", {"Retry-After": "0.2"}), lambda: time.sleep(2), lambda: 7]
    )
    with Service(lambda _: next(script, lambda: 7)()) as service:
        [reply] = await ask(box(service, timeout=1), 1)
    assert reply.output == 7 and service.requests[2].at - service.requests[1].at >= 0.2


async def test_only_a_declared_status_is_behaviour():
    with Service(lambda request: (int(request.query["n"]), "no")) as service:
        declared, other, broken = await ask(box(service, error_statuses=[422]), 422, 404, 500)
        for status in (429, 401):
            with pytest.raises(InfrastructureError, match=f"status {status}"):
                await ask(box(service), status)
    assert declared.output == raises("HttpStatus422")
    assert "status 404" in other.failure and "status 500" in broken.failure and "6 tries" in broken.failure


async def test_a_redirect_is_followed_only_within_the_host():
    with Service(lambda _: "elsewhere") as other:
        moves = {"/?n=1": "/here", "/?n=2": f"{other.url}/there", "/?n=3": "/?n=3"}
        with Service(
            lambda r: (302, "", {"Location": moves[r.target]}) if r.target in moves else 5
        ) as service:
            near, far, endless = await ask(box(service), 1, 2, 3)
    assert near.output == 5 and "not followed" in far.failure and "more than 3 times" in endless.failure
    assert other.requests == []


async def test_jobs_share_one_rate():
    with Service(lambda _: 1) as service:
        started = time.monotonic()
        await asyncio.gather(*(ask(box(service, requests_per_second=20), 1, 2, 3) for _ in range(3)))
    assert len(service.requests) == 9 and service.requests[-1].at - started >= 8 / 20


@pytest.mark.parametrize(
    "echo",
    [
        lambda request: request.headers["authorization"],
        lambda request: request.target,
        lambda request: (400, request.headers["authorization"]),
        lambda request: b"x" * 45 + request.headers["authorization"].encode(),
    ],
)
async def test_a_secret_is_sent_and_never_handed_back(monkeypatch, echo):
    monkeypatch.setenv("TOKEN", SECRET + "\n")
    with Service(echo) as service:
        [reply] = await ask(box(service, "/?k=${TOKEN}", headers={"Authorization": "Bearer ${TOKEN}"}), 1)
    [request] = service.requests
    assert (request.headers["authorization"], request.query) == (f"Bearer {SECRET}", {"k": SECRET})
    assert reply.failure and "s3cr" not in repr(reply)


@pytest.mark.parametrize(("variable", "cause"), [("ABSENT", "is not set"), ("COPY", "the model's key")])
async def test_a_missing_secret_or_the_models_key_stops_it_before_any_request(monkeypatch, variable, cause):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("COPY", "made-up")
    with Service(lambda _: 1) as service, pytest.raises(InfrastructureError, match=cause):
        await ask(box(service, headers={"X-Key": f"${{{variable}}}"}), 1)
    assert service.requests == []
