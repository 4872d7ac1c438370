"""Putting an export on disk: all of it or none, and never over a file that is not an export."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from engine.errors import UserError

STANDARD_OUTPUT = Path("-")
# Says which files of a folder we wrote. Its name does not end in .json, so no scorer takes it for a task.
MANIFEST = ".rulehunt-export"


def is_stream(path: Path) -> bool:
    return path == STANDARD_OUTPUT or path.is_char_device() or path.is_fifo()


@contextmanager
def whole_file(path: Path, opening: str) -> Iterator[TextIO]:
    """A file that takes the place of `path` once it is complete. Earlier exports match `opening`."""
    if path == STANDARD_OUTPUT:
        yield sys.stdout
        return
    if is_stream(path):
        with _open(path) as stream:
            yield stream
        return
    if path.exists() and not _opens_with(path, opening):
        raise UserError(f"{path} exists and is not an export of this format; choose another path")
    path = path.resolve()  # through a link, not over it
    with _staging(path.parent) as staging:
        with _open(staging / "new") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, staging / "new")
        path.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staging / "new", path)


class Folder:
    """Files that are gathered aside, and then moved in together."""

    def __init__(self, path: Path, staging: Path) -> None:
        self._path = path
        self._new, self._old = staging / "new", staging / "old"
        self.hashes: dict[str, str] = {}

    def add(self, relative: str, text: str) -> None:
        file = self._new / relative
        file.parent.mkdir(parents=True, exist_ok=True)
        with _open(file) as opened:
            opened.write(text)
        self.hashes[relative] = _hash(file)

    def move_in(self, owner: str) -> None:
        """Replaces what `owner` exported here before, as long as nobody has changed it since."""
        manifest = self._manifest()
        ours = [name for name, hashed in manifest.get(owner, {}).items() if self._holds(name, hashed)]
        self._check_free(set(ours))
        written = dict(self.hashes)
        self.add(MANIFEST, json.dumps(manifest | {owner: written}, indent=1))
        if self._path.exists():
            leaving = dict.fromkeys([*ours, *(name for name in self.hashes if (self._path / name).exists())])
            moves = [(self._path / name, self._old / name) for name in leaving]
            _move_all(moves + [(self._new / name, self._path / name) for name in self.hashes])
            for name in ours:
                _prune(self._path, Path(name).parent)
        else:
            _move_all([(self._new, self._path)])
        self.hashes = written

    def _check_free(self, ours: set[str]) -> None:
        for name, hashed in self.hashes.items():
            file = self._path / name
            blocked = os.path.lexists(file) and name not in ours and not self._holds(name, hashed)
            if blocked or not self._stays_inside(name):
                raise UserError(
                    f"{file} is in the way: it was edited, or is not from this run's export; "
                    "choose another folder"
                )

    def _holds(self, name: str, hashed: str) -> bool:
        file = self._path / name
        return self._stays_inside(name) and file.is_file() and _hash(file) == hashed

    def _stays_inside(self, name: str) -> bool:
        """No link and no ".." leads the name elsewhere."""
        plain = self._path.resolve() / name
        return not os.path.isabs(name) and plain.resolve() == plain

    def _manifest(self) -> dict[str, dict[str, str]]:
        try:
            return {
                owner: {**files} for owner, files in json.loads((self._path / MANIFEST).read_bytes()).items()
            }
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return {}


@contextmanager
def whole_folder(path: Path, owner: str) -> Iterator[Folder]:
    if is_stream(path) or (path.exists() and not path.is_dir()):
        raise UserError(f"this format writes a folder, which {path} is not")
    with _staging(path) as staging:
        folder = Folder(path, staging)
        yield folder
        folder.move_in(owner)


@contextmanager
def _staging(near: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as `near`, so that moving out of it cannot stop halfway."""
    near = near.resolve()
    existing = next(folder for folder in (near, *near.parents) if folder.exists())
    with TemporaryDirectory(prefix=".rulehunt-", dir=existing) as name:
        yield Path(name)


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            os.replace(target, source)
        raise


def _prune(root: Path, relative: Path) -> None:
    """Removes folders that only held files of an earlier export."""
    while relative.parts and (root / relative).is_dir() and not any((root / relative).iterdir()):
        (root / relative).rmdir()
        relative = relative.parent


def _opens_with(path: Path, opening: str) -> bool:
    with path.open("rb") as file:
        start = file.read(2000).decode(errors="replace")
    return not start or re.match(opening, start) is not None


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _hash(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
