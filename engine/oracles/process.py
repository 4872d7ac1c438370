"""Our end of the process in which a box runs, so that a hang or a crash costs only one query."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from collections.abc import AsyncGenerator, Sequence
from pathlib import Path

from engine.errors import InfrastructureError
from engine.oracles.box import NO_ANSWER, Box, Connection, OracleReply
from engine.oracles.secrets import environment_for
from engine.values import Json

RUNNER = Path(__file__).with_name("runner")
START_SECONDS = 60.0  # a user's imports can be slow
MOST_REPLY_BYTES = 32_000_000
_NEEDED_TO_START = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class RunnerProcess(Connection):
    def __init__(
        self, box: Box, served: str, arguments: list[Json], *, python: str | None = None, folder: str = ""
    ) -> None:
        """`served` names a class in the runner's package, and `arguments` are those of its constructor."""
        self._box = box
        self._opening = {"served": served, "arguments": arguments}
        self._python = python
        self._folder = folder
        self._process: asyncio.subprocess.Process | None = None
        self._owed = 0  # replies that were asked for and have not been read

    def ask_each(self, values: Sequence[Json]) -> AsyncGenerator[OracleReply, None]:
        return self._call_each("ask", [[value] for value in values], self._box.timeout)

    async def result_of(self, method: str, arguments: list[Json]) -> Json:
        """The result of a call that must not fail."""
        [reply] = [reply async for reply in self._call_each(method, [arguments], START_SECONDS)]
        if reply.failure:
            raise InfrastructureError(f"the oracle failed: {reply.failure}")
        return reply.output

    async def close(self) -> None:
        process = self._process
        try:
            if process and process.stdin and not self._owed:
                process.stdin.close()  # an idle process then leaves by itself, and is reaped
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(process.wait(), 1)
        finally:
            await self._kill()

    async def _call_each(
        self, method: str, calls: list[list[Json]], seconds: float
    ) -> AsyncGenerator[OracleReply, None]:
        """All calls go out at once, and each reply comes as it is ready, so a hang is pinned on its input."""
        try:
            for done in range(len(calls)):
                if not self._owed:
                    if self._process is None or self._process.returncode is not None:
                        await self._start()
                    self._send({"method": method, "calls": calls[done:]}, len(calls) - done)
                yield await self._receive(seconds)
        finally:
            if self._owed:
                await self._kill()  # or a late reply would be taken for the next one

    async def _start(self) -> None:
        await self._kill()
        try:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", "-S", str(RUNNER / "watch.py"), str(os.getpid())),
                *(self._python or sys.executable, "-B", str(RUNNER / "start.py")),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                cwd=self._folder or None,
                env=self._environment(),
                start_new_session=True,
                limit=MOST_REPLY_BYTES,
            )
        except OSError as error:
            raise InfrastructureError(
                f"the oracle cannot start: {error.filename}: {error.strerror}"
            ) from None
        self._send(self._opening, 1)
        reply = await self._receive(max(START_SECONDS, self._box.timeout))
        if reply.failure:
            await self._kill()
            doubt = f"; is {self._python} Python 3.9 or later?" if self._python and reply.crashed else ""
            raise InfrastructureError(f"the oracle cannot start: {reply.failure}{doubt}")

    def _environment(self) -> dict[str, str]:
        """The user's own box may need any variable. A suite's needs only to start."""
        variables = environment_for(self._box)
        if not self._box.from_user:
            variables = {name: variables[name] for name in _NEEDED_TO_START if name in variables}
        # A fixed hash seed keeps the order of sets the same from one process to the next.
        return {"PYTHONHASHSEED": "0", **variables}

    def _send(self, request: Json, replies: int) -> None:
        assert self._process and self._process.stdin
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._owed = replies

    async def _receive(self, seconds: float) -> OracleReply:
        try:
            async with asyncio.timeout(seconds):
                message = await self._read()
        except TimeoutError:
            await self._kill()
            return OracleReply(failure=f"{NO_ANSWER} {seconds:g} s", timed_out=True)
        self._owed -= 1
        match message:
            case {"result": result}:
                return OracleReply(result)
            case {"failure": str(failure)}:
                return OracleReply(failure=failure)
            case {"ended": int(status)}:
                cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
                failure = f"the oracle crashed ({cause})"
            case _:
                failure = "the oracle's process ended without an answer"
        await self._kill()
        return OracleReply(failure=failure, crashed=True)

    async def _read(self) -> Json:
        assert self._process and self._process.stdout
        try:
            while (line := await self._process.stdout.readline()) == b"\n":
                pass
            return json.loads(line.decode())
        except (OSError, ValueError):
            return None

    async def _kill(self) -> None:
        process, self._process, self._owed = self._process, None, 0
        if process is None:
            return
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        # Reading to the end lets asyncio close the pipes. A child that left the group may hold them open.
        with contextlib.suppress(TimeoutError, RuntimeError):
            await asyncio.wait_for(process.communicate(b""), 2)
