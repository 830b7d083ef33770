"""Give a folder its own copies of the chapters, blank exercises and appendices.

A copy that has been edited is never replaced. One that has not follows the book.
"""

import argparse
import json
import sys
from pathlib import Path

import nbformat
from pybtex.database import parse_file

from start import RECORD

from .lab.copies import cells_digest, copies
from .project import BOOK, ROOT, notebooks
from .saving import contents, digest, save

FOLDERS = ("chapters", "exercises", "appendix")


def write_copies(folder: Path) -> list[str]:
    """Returns the names of the edited copies of which the book has a newer version."""
    paths = [path for name in FOLDERS for path in notebooks(name)]
    pages = [path.relative_to(ROOT).as_posix() for path in paths]
    recorded = contents(folder / RECORD)
    written, behind = json.loads(recorded or "{}"), []
    for name, new in copies(ROOT, pages, parse_file(BOOK / "references.bib")).items():
        old = contents(folder / name)
        if old is not None and written.get(name) == digest(new):
            continue
        if old is None or _is_unedited(old):
            save(folder / name, new, over=old)
            written[name] = digest(new)
        else:
            behind.append(name)
    save(folder / RECORD, json.dumps(written, indent=1).encode(), over=recorded)
    return behind


def _is_unedited(file: bytes) -> bool:
    try:
        notebook = nbformat.reads(file.decode(), as_version=4)
        return bool(notebook.metadata.mlbook.cells == cells_digest(notebook))
    except Exception:  # whatever cannot be shown to be ours is the reader's
        return False


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.exercises", description=__doc__)
    parser.add_argument("folder", type=Path)
    try:
        behind = write_copies(parser.parse_args().folder)
    except OSError as error:
        sys.exit(str(error))
    if behind:
        print("The book has newer versions of these. Rename yours to get one:", *behind, sep="\n  ")


if __name__ == "__main__":
    main()
