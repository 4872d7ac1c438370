"""The entry point: parse, dispatch, and turn errors into one line and an exit code."""

import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack

from engine.errors import RunHalted, UserError

# Start-up makes many objects that all stay, which by default the collector walks again and again.
YOUNG_OBJECTS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(YOUNG_OBJECTS)
    # Only here, because each search worker imports this module too.
    from app.cli.parser import parse
    from engine.reports.wording import printable

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        parsed = parse(arguments)
        if parsed.command in ("demo", "run", "resume") and sys.stderr.isatty():
            print("Starting...", file=sys.stderr, flush=True)  # loading tasks can take some seconds
        with ExitStack() as stack:
            if arguments is None and _will_search(parsed):  # a caller's own process is not ours to fork
                from engine.search.workers import head_start

                stack.enter_context(head_start())
            from app.cli.commands import dispatch  # only now, so that --help need not load the engine

            code = dispatch(parsed)
        sys.stdout.flush()
        return code
    except (UserError, RunHalted) as error:
        print("rulehunt: " + printable(" ".join(str(error).splitlines())), file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `rulehunt list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        if arguments is None:
            gc.freeze()  # or Python would spend a tenth of a second collecting what the exit frees anyway


def _will_search(parsed: Namespace) -> bool:
    """Whether this process is likely to need a search worker. A wrong guess costs only time."""
    given = vars(parsed)
    if parsed.command not in ("demo", "run") or any(map(given.get, ("model", "scheduler", "dry_run"))):
        return False
    return bool(parsed.headless or parsed.json or not sys.stdout.isatty())


if __name__ == "__main__":
    sys.exit(main())
