import pytest
import pytest_asyncio

from sandbox.results import Outcome
from tests.support.sandboxes import KINDS, base_image, opened, require

GOOD = "import os\ndef solve(x):\n    return [sorted(x), len(x), os.listdir()]"


@pytest.fixture
def image():
    return base_image()


@pytest.fixture(params=KINDS)
def kind(request):
    require(request.param)
    return request.param


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_pool(launcher):
    async with opened(launcher) as pool:
        yield pool


@pytest_asyncio.fixture(loop_scope="module")
async def pool(shared_pool):
    """Whatever a test runs in it, the next good program must score right."""
    yield shared_pool
    execution = await shared_pool.run(GOOD, "solve", [[2, 1], []], 5)
    assert execution.outcomes == (Outcome("value", [[1, 2], 2, []]), Outcome("value", [[], 0, []]))
    assert execution.printed == ""
