"""A small process that removes an engine's containers if the engine is killed.

A running container ends by itself. This is for one that was created and not yet started, which cannot.
"""

import os
import sys

from sandbox.launchers.process import ProcessLink

_SCRIPT = """\
import contextlib, sys, time
sys.stdin.read()
import docker
client = docker.from_env().api
for _ in range(3):  # the engine's last request may still be under way
    time.sleep(0.5)
    for container in client.containers(all=True, filters={"label": sys.argv[1]}):
        with contextlib.suppress(docker.errors.APIError):
            client.remove_container(container, force=True, v=True)
"""


class Janitor:
    def __init__(self, label: str) -> None:
        self._link = ProcessLink([sys.executable, "-P", "-c", _SCRIPT, label], dict(os.environ))

    def dismiss(self) -> None:
        self._link.process.kill()
        self._link.process.wait()
        self._link.connection.close()
        self._link.errors.close()
