"""Give a folder its own copies of the chapters, blank exercises and appendices.

A copy that has been edited is never replaced. One that has not follows the book.
"""

import argparse
import sys
from pathlib import Path

import nbformat
from pybtex.database import parse_file

from start import digest, recorded

from .lab.copies import cells_digest, copies
from .project import BOOK, ROOT, notebooks
from .saving import contents, save_and_record

FOLDERS = ("chapters", "exercises", "appendix")
# Copies in format 1 do not carry the digest of their cells. These are those of its nine blanks.
FORMAT_1 = (ROOT / "scripts/lab/format_1_blanks.txt").read_text().split()


def write_copies(folder: Path) -> list[str]:
    """Returns a note on each copy that could not be brought up to date."""
    pages = [path.relative_to(ROOT).as_posix() for name in FOLDERS for path in notebooks(name)]
    files, notes = copies(ROOT, pages, parse_file(BOOK / "references.bib"))
    written = recorded(folder)
    for name, new in files.items():
        old = contents(folder / name)
        if old is not None and written.get(name) == digest(new):
            continue
        if old is None or _is_unedited(old):
            save_and_record(folder, name, new, over=old)
        else:
            notes.append(f"Kept your {name}. To get the book's newer one, rename yours.")
    return notes


def _is_unedited(file: bytes) -> bool:
    try:
        notebook = nbformat.reads(file.decode(), as_version=4)
        as_written = notebook.metadata.get("mlbook", {}).get("cells")
        return cells_digest(notebook) in [as_written, *FORMAT_1]
    except Exception:  # whatever cannot be shown to be ours is the reader's
        return False


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.exercises", description=__doc__)
    parser.add_argument("folder", type=Path)
    try:
        for note in write_copies(parser.parse_args().folder):
            print(note)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
