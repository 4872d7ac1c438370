"""An engine as a process: answering signals, and outliving the window that started it."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass

from engine.running.control import Claim
from engine.running.engine import Engine
from engine.state import RunState
from engine.store.opening import open_store
from engine.store.store import Store

ECHO_SECONDS = 0.1  # a wrapper such as `timeout` passes on a signal that we got ourselves as well
GRACE_SECONDS = 1.0  # after a second signal, to store that the run is paused

_REASONS = {
    signal.SIGINT: "stopped by Ctrl-C",
    signal.SIGTERM: "stopped by SIGTERM",
    signal.SIGHUP: "terminal closed",
}


@dataclass(frozen=True)
class Ending:
    run: RunState
    signal: int | None
    storage_failure: str | None


async def serve(store: Store, claim: Claim) -> Ending:
    """Be the run's engine in this process. One signal pauses and drains; a second exits at once."""
    engine = Engine(store, claim)
    received: list[tuple[int, float]] = []

    def on_signal(number: signal.Signals) -> None:
        if received and number != signal.SIGHUP and loop.time() - received[0][1] > ECHO_SECONDS:
            engine.abandon()
            loop.call_later(GRACE_SECONDS, os._exit, 128 + number)
        received.append((number, loop.time()))
        engine.pause(_REASONS[number])

    loop = asyncio.get_running_loop()
    for number in _REASONS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            loop.add_signal_handler(number, on_signal, number)
    run = await engine.run()
    return Ending(run, received[0][0] if received else None, engine.storage_failure)


def spawn(store: Store, claim: Claim) -> None:
    """Hand the claim to a new engine process, which goes on when this one ends."""
    # -P keeps the working directory, where a user may have an engine.py, off the import path.
    command = [sys.executable, "-P", "-m", __name__, str(store.path), str(claim.run), str(claim.descriptor)]
    try:
        with store.locks.log_path(claim.run).open("wb") as log:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[claim.descriptor],
                start_new_session=True,
            )
    finally:
        claim.release()
    threading.Thread(target=process.wait, daemon=True).start()


async def _main(database: str, claim: Claim) -> None:
    os.set_inheritable(claim.descriptor, False)  # a child that kept the lock would pass for a live engine
    async with open_store(database) as store:
        if failure := (await serve(store, claim)).storage_failure:
            sys.exit(failure)


if __name__ == "__main__":
    asyncio.run(_main(sys.argv[1], Claim(int(sys.argv[2]), int(sys.argv[3]))))
