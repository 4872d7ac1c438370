"""The entry point: parse, dispatch, and turn errors into one line and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence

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


if __name__ == "__main__":
    sys.exit(main())
