"""Where the book's files are."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[1]
BOOK = ROOT / "book"


def notebooks(folder: str = "") -> list[Path]:
    """The notebooks in a folder of book/, or in all of it, without Jupyter's checkpoints."""
    found = (BOOK / folder).rglob("*.ipynb")
    return sorted(path for path in found if path.parent.name != ".ipynb_checkpoints")


def chapters(folder: str = "chapters") -> dict[int, Path]:
    """A folder's notebooks, by the number of their chapter."""
    return {int(path.name.split("_")[0]): path for path in notebooks(folder)}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))
