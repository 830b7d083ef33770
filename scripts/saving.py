"""Writing a file that holds someone's work."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from start import RECORD, digest, recorded


class Changed(OSError):
    """The file is no longer the one that was read."""


def contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def save(path: Path, new: bytes, over: bytes | None) -> None:
    """Write all of `new` or none of it, and only if the file still holds `over` (None: no file)."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside the file, because a rename is atomic only within one file system.
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        if contents(path) != over:
            raise Changed("It was changed meanwhile, and that version has been kept.")
        if over is not None:
            shutil.copymode(path, draft)
        draft.replace(path)


def save_and_record(folder: Path, name: str, new: bytes, over: bytes | None) -> None:
    """Save a file that the book hands out, and note its digest in the folder's record."""
    save(folder / name, new, over)
    record = contents(folder / RECORD)
    digests = recorded(folder) | {name: digest(new)}
    save(folder / RECORD, json.dumps(digests, indent=1).encode(), over=record)
