import textwrap

import pytest

from engine.settings.tasks import TaskOptions
from engine.tasks.loading import load_tasks


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into the working directory, which is a new one, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return name

    return write


@pytest.fixture
def load():
    return lambda *names, **options: load_tasks(TaskOptions(tasks=names, **options))
