"""The checks before a run starts. None of them makes a call."""

import os
from pathlib import Path

import pytest

from engine.errors import UserError
from engine.model.access import find_access
from engine.model.endpoint import check_endpoint
from engine.settings import make_settings

LOCAL = "http://127.0.0.1:1/v1"


def model(**values):
    return make_settings({"model": "some-model", **values})


def test_a_hosted_endpoint_needs_a_key_and_a_local_one_does_not():
    with pytest.raises(UserError, match=r"api\.openai\.com: set OPENAI_API_KEY"):
        check_endpoint(model())
    with pytest.raises(UserError, match="set OTHER_KEY"):
        check_endpoint(model(base_url="https://models.example/v1", api_key_env="OTHER_KEY"))
    for url in (LOCAL, "http://localhost:1", "http://[::1]:1/v1", "http://gpu-box:8000/v1"):
        check_endpoint(model(base_url=url))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_key_comes_from_the_environment_or_else_from_dotenv(encoding, monkeypatch):
    Path(".env").write_text('export OPENAI_API_KEY="from-the-file"\r\n', encoding=encoding)
    access = find_access(model())
    assert access.key == "from-the-file"
    assert "from-the-file" not in repr(access) + repr(dict(os.environ))
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-shell\n")
    assert find_access(model()).key == "from-the-shell"


def test_a_key_for_another_endpoint_is_not_aimed_at_openai(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", LOCAL + "/")
    assert find_access(model()).url == LOCAL


def test_a_mangled_key_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\u200bvalue")
    with pytest.raises(UserError, match="OPENAI_API_KEY holds") as raised:
        check_endpoint(model())
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"base_url": "https://me:secret@models.example/v1"}, "no user, password or query"),
        ({"base_url": "https://models.example/v1?key=secret"}, "no user, password or query"),
        ({"base_url": "localhost:8000/secret"}, "http or https"),
        ({"base_url": "http://localhost:secret/v1"}, "http or https"),
        ({"base_url": "http://localhost/v1/chat/completions"}, "must end before"),
        ({"api_key_env": "gsk_secret"}, "never the key"),
        ({"input_price": 1}, "both"),
    ],
)
def test_bad_settings_are_refused_without_being_repeated(values, cause):
    with pytest.raises(UserError, match=cause) as raised:
        model(**values)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("budget", ["budget_cost", "job_budget_cost"])
def test_a_cost_budget_needs_a_price(budget):
    with pytest.raises(UserError, match="--input-price"):
        check_endpoint(model(base_url=LOCAL, **{budget: 1}))
    check_endpoint(model(base_url=LOCAL, input_price=1, output_price=2, **{budget: 1}))
