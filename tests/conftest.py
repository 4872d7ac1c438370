import os
import tempfile

from hypothesis import HealthCheck, settings

# No test may find a Docker engine, a key or a proxy that it did not set up itself.
os.environ.setdefault("DOCKER_HOST", f"unix://{tempfile.gettempdir()}/rulehunt-tests-no-engine.sock")
for name in list(os.environ):
    if name.startswith("OPENAI_"):
        del os.environ[name]
os.environ["XDG_CACHE_HOME"] = (_cache := tempfile.TemporaryDirectory(prefix="rulehunt-tests-")).name
os.environ["NO_PROXY"] = "127.0.0.1,localhost"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
