"""An oracle that is a program: started once a query, with JSON on standard input and output."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from typing import IO, Any

from .replies import Failure, as_json, one_line

MOST_OUTPUT_BYTES = 4_000_000


class Command:
    def __init__(self, words: list[str], folder: str) -> None:
        os.chdir(folder)
        if shutil.which(words[0]) is None:
            hint = f"; write it as ./{words[0]}" if os.access(words[0], os.X_OK) else ""
            raise Failure(f"{words[0]} is not an executable program, seen from {folder}{hint}")
        self.words = words

    def ask(self, value: Any) -> Any:
        with tempfile.TemporaryFile() as question:
            question.write(json.dumps(value, ensure_ascii=False).encode() + b"\n")
            question.seek(0)
            status, output, complaint = self._run(question)
        if len(output) > MOST_OUTPUT_BYTES:
            raise Failure(f"the command printed more than {MOST_OUTPUT_BYTES:,} bytes")
        if status < 0:
            raise Failure(f"the command crashed ({signal.strsignal(-status)})")
        if status:
            raise Failure(
                f"the command exited with status {status}" + (f": {complaint}" if complaint else "")
            )
        try:
            return as_json(json.loads(output))
        except (ValueError, RecursionError):
            printed = one_line(output.decode(errors="replace"), 60)
            raise Failure(f"the command printed {printed or 'nothing'!r}, which is not JSON") from None

    def _run(self, question: IO[bytes]) -> tuple[int, bytes, str]:
        pipe = subprocess.PIPE
        with subprocess.Popen(self.words, stdin=question, stdout=pipe, stderr=pipe) as process:
            assert process.stdout
            tail = bytearray()
            listener = threading.Thread(target=_keep_tail, args=(process.stderr, tail), daemon=True)
            listener.start()
            output = process.stdout.read(MOST_OUTPUT_BYTES + 1)
            if len(output) > MOST_OUTPUT_BYTES:
                process.kill()
                process.stdout.close()
            status = process.wait()
            listener.join()
        return status, output, one_line(tail.decode(errors="replace").strip().rpartition("\n")[2])


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    while chunk := stream.read(65536):
        tail[:] = (tail + chunk)[-2000:]
