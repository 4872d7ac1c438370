"""A user's own templates, read once from --prompts DIR. The run keeps their text."""

from pathlib import Path

from engine.errors import UserError
from engine.text import read_text
from engine.values import Frozen

MOST_TEMPLATES, LARGEST_TEMPLATE = 100, 200_000  # bytes


class PromptFiles(Frozen):
    folder: str
    texts: dict[str, str]  # by file name

    def __str__(self) -> str:
        return self.folder


def read_prompt_files(folder: str) -> PromptFiles:
    path = Path(folder).expanduser()
    if not path.is_dir():
        raise UserError(f"--prompts: there is no folder {folder}; `rulehunt prompts DIR` writes one")
    files = sorted(file for file in path.glob("*.jinja") if file.is_file() and file.name[0] != ".")
    if not 0 < len(files) <= MOST_TEMPLATES:
        raise UserError(f"--prompts: {folder} must hold 1 to {MOST_TEMPLATES} .jinja files, not {len(files)}")
    for file in files:
        if file.stat().st_size > LARGEST_TEMPLATE:
            raise UserError(f"--prompts: {file} is larger than {LARGEST_TEMPLATE:,} bytes")
    return PromptFiles(folder=folder, texts={file.name: read_text(file) for file in files})
