"""Derive the reader's blank copy from an exercise notebook.

`python -m scripts.exercises FOLDER` writes the blank copies that the folder does not have yet.
"""

import argparse
import copy
import os
import re
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .links import relinked
from .project import BOOK, notebooks, read, tags

PLACEHOLDER, PROMPT = "...  # your code here", "*Your answer.*"
ANSWER = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION$\n?", re.DOTALL | re.MULTILINE)


def blanked(source: str) -> str:
    """The code with a placeholder for each marked answer."""
    blank, count = ANSWER.subn(rf"\1{PLACEHOLDER}\n", source)
    if not count or "SOLUTION" in blank:
        raise ValueError(f"Put each answer between # BEGIN SOLUTION and # END SOLUTION:\n{source}")
    return blank.rstrip()


def blank_copy(notebook: NotebookNode) -> NotebookNode:
    """The questions and checks, with no solution and no output."""
    blank = copy.deepcopy(notebook)
    blank.cells = []
    for is_answer, run in groupby(shown_cells(notebook), is_solution):
        cells = list(run)
        if is_answer:
            cells = blanks(cells) or _room_to_write(blank.cells[-1])
        blank.cells += cells
    for cell in blank.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return blank


def shown_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Copies of the cells, less those that only verify the answer to a paper exercise."""
    return [copy.deepcopy(cell) for cell in notebook.cells if "verify" not in tags(cell)]


def is_solution(cell: NotebookNode) -> bool:
    return "solution" in tags(cell)


def blanks(cells: list[NotebookNode]) -> list[NotebookNode]:
    """A blank for each of a solution's code cells."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    return [new_code_cell(blanked(cell.source), id=cell.id) for cell in code]


def _room_to_write(previous: NotebookNode) -> list[NotebookNode]:
    """A paper exercise gets a cell for the answer; the commentary after a check gets nothing."""
    if previous.cell_type == "code":
        return []
    return [new_markdown_cell(PROMPT, id=f"{previous.id}-answer")]


def blank_name(path: Path) -> str:
    """The blank copy's file name, which lets it lie beside its chapter."""
    return f"{path.stem}_exercises.ipynb"


def write_blank_copies(folder: Path) -> None:
    """Write each chapter's blank exercises. A file that is already there is left alone."""

    def link(text: str, path: str, anchor: str) -> str:
        from_folder = Path(os.path.relpath(BOOK / "exercises" / path, folder))
        return f"[{text}]({from_folder.as_posix()}{anchor})"

    folder.mkdir(parents=True, exist_ok=True)
    for path in notebooks("exercises"):
        target = folder / blank_name(path)
        if not target.exists():
            nbformat.write(relinked(blank_copy(read(path)), link), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_blank_copies(parser.parse_args().folder)
