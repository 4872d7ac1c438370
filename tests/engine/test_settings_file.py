import json

import pytest

from app.cli.main import main
from engine.errors import UserError
from engine.settings import make_settings, revised
from engine.settings.file import read_settings

FILE = """
tasks = "arc1/train"
method = ["evolve", "sample"]
Sample = 7
budget-tokens = 1000
endpoint = "free"

[endpoints.free]
model = "search"

[endpoints.local]
model = "qwen"
base_url = "http://127.0.0.1:1/v1"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_named_endpoint_is_laid_over_the_file(tmp_path, encoding):
    (path := tmp_path / "s.toml").write_text(FILE, encoding, newline="\r\n")
    settings = make_settings(read_settings(path, "local"))
    assert (settings.tasks, settings.methods) == (("arc1/train",), ("evolve", "sample"))
    assert (settings.model, settings.sample, settings.budget_tokens) == ("qwen", 7, 1000)
    assert read_settings(path)["model"] == "search"


def test_flags_win(tmp_path, capsys):
    (path := tmp_path / "s.toml").write_text(FILE)
    database = str(tmp_path / "runs.db")
    assert main(["run", "--config", str(path), "--sample", "3", "--dry-run", "--json", "--db", database]) == 0
    assert json.loads(capsys.readouterr().out)["jobs"] == 6


@pytest.mark.parametrize(
    ("text", "endpoint", "cause"),
    [
        ("seed = ", None, "line 1|end of document"),
        ("sede = 1", None, "sede is not a setting"),
        ("generations = 0", None, "generations"),
        ("seed = 1\nSEED = 2", None, "set twice"),
        ("[endpoints.a]\napi_key = 'hush'", None, "does not belong"),
        ("[endpoints.a]\nseed = 1", None, "no model setting"),
        (FILE, "far", "the file has free, local"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, endpoint, cause):
    (path := tmp_path / "s.toml").write_text(text)
    with pytest.raises(UserError, match=cause) as error:
        read_settings(path, endpoint)
    assert "s.toml" in str(error.value)
    assert "hush" not in str(error.value)


def test_another_endpoint_inherits_neither_the_key_nor_the_prices(tmp_path):
    (path := tmp_path / "s.toml").write_text(FILE)
    stored = make_settings({"model": "a", "api_key_env": "A_KEY", "input_price": 1, "output_price": 1})
    switched = revised(stored, read_settings(path, "local"))
    assert (switched.api_key_env, switched.input_price) == ("OPENAI_API_KEY", None)
    assert revised(stored, {"model": "b"}).input_price is None
    assert revised(stored, {"model": "a", "retries": 1}).input_price == 1
