import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.view.forms import completion
from app.view.forms.options import split_words


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name in ("Fees.csv", "notes.txt", ".hidden.csv", "runs.db", "data/one.json"):
        Path(name).touch()
    Path("fee.py").write_text("raise SystemExit\ndef fee(days: int): ...\nclass Other: ...\n")
    Path("broken.py").write_text("def (")
    with closing(sqlite3.connect("shop.sqlite")) as database:
        database.execute("CREATE TABLE orders (a, b)")


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("fe", ["fee.py:", "Fees.csv"]),
        ("fee.py:", ["fee.py:fee"]),
        ("data/", ["data/", "data/one.json"]),
        ("shop.sqlite:o", ["shop.sqlite:orders"]),
        (
            "functions:initials,lea",
            ["functions:initials,leap_year", "functions:initials,least_common_multiple"],
        ),
        (".h", [".hidden.csv"]),
        *((word, []) for word in ("broken.py:", "gone.py:", "gone/", "no", "runs", "\0/", "json:dumps")),
    ],
)
def test_what_is_offered(word, texts):
    assert [option.text for option in completion.tasks(word, Path("runs.db"))] == texts


def test_browsing_starts_with_the_files_at_hand_and_can_go_up():
    texts = [option.text for option in completion.tasks("", Path("runs.db"))]
    assert texts[:5] == ["broken.py:", "fee.py:", "Fees.csv", "shop.sqlite:", "arc1/train"]
    assert texts[-2:] == ["../", "data/"]


@given(st.lists(st.text("ab '\"\\", min_size=1, max_size=5), min_size=1, max_size=3), st.data())
def test_words_are_split_as_a_shell_would_even_half_typed(words, data):
    text = shlex.join(words)
    assert split_words(text) == words
    assert split_words(text + " ") == [*words, ""]
    half = split_words(text[: data.draw(st.integers(0, len(text)))])
    assert half[:-1] == words[: len(half) - 1] and words[len(half) - 1].startswith(half[-1])
