"""Started by path, as the leader of a new process group: watch.py ENGINE_PID PYTHON ARGUMENT...

It starts the process that answers queries and stays behind to watch, since that one may be stuck in
code that never yields. When the answering process or the engine is gone, it ends the whole group.
"""

import os
import signal
import sys

WATCH_SECONDS = 0.2


def watch(engine: int, command: list[str]) -> None:
    def check_engine(*_: object) -> None:
        if os.getppid() != engine:
            os.killpg(0, signal.SIGKILL)

    try:
        # Not a fork: on macOS, a forked process can crash in the system's libraries, as when it calls urllib.
        child = os.posix_spawn(command[0], command, os.environ)
    except OSError as error:
        import json  # only here, as it would add half to the time that this process takes to start

        _tell(json.dumps({"failure": f"{command[0]}: {error.strerror}"}))
        return
    signal.signal(signal.SIGALRM, check_engine)
    signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
    _tell(f'{{"ended": {os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}}}')


def _tell(message: str) -> None:
    os.write(1, f"\n{message}\n".encode())  # the first newline ends a reply that was cut short


if __name__ == "__main__":
    try:
        watch(int(sys.argv[1]), sys.argv[2:])
    finally:
        os.killpg(0, signal.SIGKILL)
