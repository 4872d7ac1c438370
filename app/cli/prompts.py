"""`prompts`: the built-in templates, written out to be edited."""

from pathlib import Path

from engine.errors import UserError
from engine.reports.wording import printable


def write_prompts(folder: Path) -> int:
    from engine.model.templating import built_in  # it loads Jinja

    files = {folder / name: text.encode() for name, text in built_in().items()}
    try:
        if edited := [path for path, data in files.items() if path.exists() and path.read_bytes() != data]:
            raise UserError(
                f"{edited[0]} differs from the built-in one, so nothing was written; name a new folder"
            )
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from None
    print(printable(f"Wrote {len(files)} templates. Edit any, and run with --prompts {folder}"))
    return 0
