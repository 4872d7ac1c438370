"""An oracle that is a program, started once a query."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import threading
from typing import IO, Any

from .replies import Failure, one_line


class Command:
    def __init__(self, program: str, folder: str, most_bytes: int) -> None:
        os.chdir(folder)
        if shutil.which(program) is None:
            hint = f"; write it as ./{program}" if os.access(program, os.X_OK) else ""
            raise Failure(f"{program} is not an executable program, seen from {folder}{hint}")
        self.most_bytes = most_bytes

    def ask(self, invocation: dict[str, Any]) -> dict[str, Any]:
        """How the program ended. The output is None if it is not UTF-8."""
        with tempfile.TemporaryFile() as question:
            question.write(invocation["stdin"].encode())
            question.seek(0)
            status, output, complaint = self._run(invocation["words"], question)
        if len(output) > self.most_bytes:
            raise Failure(f"the command printed more than {self.most_bytes:,} bytes")
        try:
            text = output.decode()
        except UnicodeDecodeError:
            text = None
        return {"status": status, "output": text, "complaint": complaint}

    def _run(self, words: list[str], question: IO[bytes]) -> tuple[int, bytes, str]:
        pipe = subprocess.PIPE
        with subprocess.Popen(words, stdin=question, stdout=pipe, stderr=pipe) as process:
            assert process.stdout
            tail = bytearray()
            listener = threading.Thread(target=_keep_tail, args=(process.stderr, tail), daemon=True)
            listener.start()
            output = process.stdout.read(self.most_bytes + 1)
            if len(output) > self.most_bytes:
                process.kill()
                process.stdout.close()
            status = process.wait()
            listener.join()
        return status, output, one_line(tail.decode(errors="replace").strip().rpartition("\n")[2])


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    while chunk := stream.read(65536):
        tail[:] = (tail + chunk)[-2000:]
