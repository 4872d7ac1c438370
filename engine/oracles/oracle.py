"""Asking a hidden function, which runs in a process of its own that can be killed."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from engine.errors import InfrastructureError
from engine.oracles.spec import OracleSpec
from engine.puzzle import Comparison, Example
from engine.quoting import brief
from engine.values import Frozen, Json, canonical

RUNNER = Path(__file__).with_name("runner") / "start.py"
BUILT_IN_FUNCTIONS = Path(__file__).parents[1] / "tasks" / "suites" / "hidden_functions.py"
START_SECONDS = 60.0  # a user's imports can be slow
MOST_REPLY_BYTES = 32_000_000
_NEEDED_TO_START = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
GONE = "the oracle's process ended without an answer"
NO_ANSWER = "no answer within"
INCONSISTENT = "the oracle answered the same input differently"


class OracleReply(Frozen):
    output: Json = None  # a raised error is an output too: see engine.values.raises
    failure: str = ""  # why there is no output

    @property
    def timed_out(self) -> bool:
        return self.failure.startswith(NO_ANSWER)

    @property
    def inconsistent(self) -> bool:
        return self.failure.startswith(INCONSISTENT)


class Oracle:
    """Answers one query at a time. The process starts at the first, and again after a hang or a crash."""

    def __init__(self, spec: OracleSpec, known: Sequence[Example] = ()) -> None:
        """The user's own oracle must still give the `known` answers before it is asked anything new."""
        self._spec = spec
        self._unconfirmed = list(known) if spec.from_user else []
        self._comparison = Comparison(tolerance=spec.tolerance)
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._answers: dict[str, Json] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def ask(self, value: Json) -> OracleReply:
        reply = await self._call("ask", [value], self._spec.timeout)
        if reply.failure:
            return reply
        earlier = self._answers.setdefault(canonical(value), reply.output)
        if not self._comparison.matches(earlier, reply.output):
            both = f"{brief(earlier)}, then {brief(reply.output)}"
            return OracleReply(failure=f"{INCONSISTENT}: {both}")
        return reply

    async def draw(self, count: int, seed: int) -> list[Json]:
        """Up to `count` inputs from the IO2Code generator. Many tasks' lists open with the same few."""
        return list(await self._result_of("draw", [count, seed]))

    async def inspect(self) -> Json:
        """What a Python function's signature and type hints say."""
        return await self._result_of("inspect", [])

    async def close(self) -> None:
        """Ends the process. A later query starts a new one."""
        process = self._process
        try:
            if process and process.stdin and not self._turn.locked():
                process.stdin.close()  # an idle process then leaves by itself, and is reaped
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(process.wait(), 1)
        finally:
            await self._kill()

    async def _result_of(self, call: str, arguments: list[Json]) -> Json:
        reply = await self._call(call, arguments, START_SECONDS)
        if reply.failure:
            raise InfrastructureError(f"the oracle failed: {reply.failure}")
        return reply.output

    async def _call(self, call: str, arguments: list[Json], seconds: float) -> OracleReply:
        async with self._turn:
            await self._check_unchanged()
            return await self._call_in_turn(call, arguments, seconds)

    async def _call_in_turn(self, call: str, arguments: list[Json], seconds: float) -> OracleReply:
        if self._process is None or self._process.returncode is not None:
            await self._start()
        return await self._exchange({"call": call, "arguments": arguments}, seconds)

    async def _check_unchanged(self) -> None:
        """Answers from an edited function would be mixed with the old one's, and judged by its tests."""
        while self._unconfirmed:
            example = self._unconfirmed[0]
            reply = await self._call_in_turn("ask", [example.input], self._spec.timeout)
            if not reply.failure and not self._comparison.matches(example.output, reply.output):
                raise InfrastructureError(
                    f"the oracle has changed since the run was made: for {brief(example.input)} it gave "
                    f"{brief(example.output)} and now gives {brief(reply.output)}; "
                    "undo the change and resume, or start a new run"
                )
            self._unconfirmed = [] if reply.timed_out else self._unconfirmed[1:]

    async def _start(self) -> None:
        spec = self._spec
        await self._kill()
        try:
            self._process = await asyncio.create_subprocess_exec(
                *(spec.python or sys.executable, "-B", str(RUNNER), str(os.getpid())),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                cwd=spec.folder or None,
                env=_environment(spec),
                start_new_session=True,
                limit=MOST_REPLY_BYTES,
            )
        except OSError as error:
            raise InfrastructureError(
                f"the oracle cannot start: {error.filename}: {error.strerror}"
            ) from None
        path = str(BUILT_IN_FUNCTIONS) if spec.kind == "builtin" else spec.path
        reply = await self._exchange({**spec.model_dump(), "path": path}, max(START_SECONDS, spec.timeout))
        if reply.failure:
            await self._kill()
            doubt = (
                f"; is {spec.python} Python 3.9 or later?" if spec.python and reply.failure == GONE else ""
            )
            raise InfrastructureError(f"the oracle cannot start: {reply.failure}{doubt}")

    async def _exchange(self, request: Json, seconds: float) -> OracleReply:
        try:
            async with asyncio.timeout(seconds):
                match await self._send(request):
                    case {"result": result}:
                        return OracleReply(output=result)
                    case {"failure": str(failure)}:
                        return OracleReply(failure=failure)
                    case {"ended": int(status)}:
                        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
                        failure = f"the oracle crashed ({cause})"
                    case _:
                        failure = GONE
        except TimeoutError:
            failure = f"{NO_ANSWER} {seconds:g} s"
        except asyncio.CancelledError:
            await self._kill()  # or its late reply would be taken for the next one
            raise
        await self._kill()
        return OracleReply(failure=failure)

    async def _send(self, request: Json) -> Json:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            await process.stdin.drain()
            while (line := await process.stdout.readline()) == b"\n":
                pass
            return json.loads(line)
        except (OSError, ValueError):
            return None

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        # Reading to the end lets asyncio close the pipes. A child that left the group may hold them open.
        with contextlib.suppress(TimeoutError, RuntimeError):
            await asyncio.wait_for(process.communicate(b""), 2)


def _environment(spec: OracleSpec) -> dict[str, str]:
    """The user's own oracle may need any variable but the model's key. A suite's needs only to start."""
    keys = {os.environ.get(name) for name in ("OPENAI_API_KEY", spec.key_variable)} - {""}
    names = os.environ if spec.from_user else os.environ.keys() & _NEEDED_TO_START
    kept = {name: os.environ[name] for name in names if os.environ[name] not in keys}
    # A fixed hash seed keeps the order of sets the same from one process to the next.
    return {"PYTHONHASHSEED": "0", **kept}
