"""The command, as `rulehunt.run` starts it."""

import os
import signal
import sys
import threading
from pathlib import Path


def _pause_with_the_caller() -> None:
    """Standard input closes when the caller dies, and a run that nobody waits for should spend no more."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))  # ahead of any app.py or engine.py on PYTHONPATH
    threading.Thread(target=_pause_with_the_caller, daemon=True).start()

    from app.cli.main import main

    sys.exit(main())
