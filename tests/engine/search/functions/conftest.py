import pytest

from engine.search.functions import climbing
from engine.search.functions.tactics import TACTICS


@pytest.fixture
def numeric_tactics(monkeypatch):
    """The others would only take time to confirm that they have nothing shorter."""
    needed = {"curves", "digits", "integers", "lookup"}
    kept = [each for each in TACTICS if needed & set(each.run.__module__.split("."))]
    monkeypatch.setattr(climbing, "TACTICS", kept)
