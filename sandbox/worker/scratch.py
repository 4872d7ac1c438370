"""The one folder that programs may write in. It is empty whenever a candidate starts."""

from __future__ import annotations

import contextlib
import os

from sandbox import limits


class Scratch:
    def __init__(self, isolated: bool) -> None:
        self.isolated = isolated
        self.path = "/tmp" if isolated else os.environ.pop("RULEHUNT_SCRATCH")
        os.chdir(self.path)
        os.environ["HOME"] = os.environ["TMPDIR"] = self.path

    def is_overfull(self) -> bool:
        """For bubblewrap, which cannot limit the number of files and, in old releases, their size."""
        if not self.isolated:
            return False
        usage = os.statvfs(self.path)
        used_bytes = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
        return used_bytes > limits.SCRATCH_BYTES or usage.f_files - usage.f_ffree > limits.SCRATCH_FILES

    def wipe(self) -> bool:
        """Whether it is as good as new."""
        try:
            for name in os.listdir(self.path):
                path = os.path.join(self.path, name)
                if os.path.isdir(path) and not os.path.islink(path):
                    _remove_tree(path)
                else:
                    os.unlink(path)
        except (OSError, RecursionError):
            return False
        return True

    def remove(self) -> None:
        if not self.isolated:
            with contextlib.suppress(OSError, RecursionError):
                _remove_tree(self.path)


def _remove_tree(path: str) -> None:
    import shutil  # late: every module loaded makes every fork slower

    shutil.rmtree(path)
