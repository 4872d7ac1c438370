import pytest


@pytest.fixture(autouse=True)
def no_real_account(monkeypatch, tmp_path):
    """No test may find the developer's own key or endpoint."""
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["chat", "responses"])
def wire(request):
    return request.param
