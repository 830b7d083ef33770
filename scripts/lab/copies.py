"""Some of the book's notebooks, made to lie in one folder under a start page."""

import json
import posixpath
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pybtex.database import BibliographyData

from start import START_PAGE

from ..blanks import blank_copy
from ..project import METADATA, as_bytes, chapter_number, read
from ..saving import digest
from .links import cell_id, name_sections, relink
from .numbers import add_numbers
from .references import add_references


def copy_name(page: str) -> str:
    """The file name for a page such as book/exercises/05_logistic.ipynb."""
    path = PurePosixPath(page)
    return f"{path.stem}_exercises.ipynb" if path.parent.name == "exercises" else path.name


def copies(
    root: Path, pages: list[str], bibliography: BibliographyData, online: str = ""
) -> dict[str, bytes]:
    """The files, by name. A link to any other page goes `online`, or else becomes plain text."""
    notebooks = {page: read(root / page) for page in pages}
    made = {START_PAGE: _start_page(notebooks)}
    for page, notebook in notebooks.items():
        path = PurePosixPath(page)
        if path.parent.name == "exercises":
            notebook = blank_copy(notebook)
        name_sections(notebook)
        add_numbers(notebook, chapter_number(path) if path.parent.name == "chapters" else None)
        add_references(notebook, bibliography)
        relink(notebook, partial(_link, path.parent, pages, online))
        made[copy_name(page)] = notebook
    for notebook in made.values():
        notebook.metadata.mlbook = {"cells": cells_digest(notebook)}
    return {name: as_bytes(notebook) for name, notebook in made.items()}


def cells_digest(notebook: NotebookNode) -> str:
    """It changes when a reader types, and not when they only open, run or fold the cells."""
    return digest(json.dumps([[cell.cell_type, cell.source] for cell in notebook.cells]).encode())


def _link(
    folder: PurePosixPath, pages: list[str], online: str, text: str, path: str, anchor: str
) -> str:
    page = posixpath.normpath(folder / path)
    if page in pages:
        return f"[{text}]({copy_name(page)}{anchor and f'#cell-id={cell_id(anchor)}'})"
    if page == "book/appendix/running.md":
        return f"[{text}]({START_PAGE})"
    shows_solutions = page.startswith("book/exercises/")
    return f"[{text}]({online}/{page})" if online and not shows_solutions else text


def _start_page(notebooks: Mapping[str, NotebookNode]) -> NotebookNode:
    def link(page: str, text: str = "") -> str:
        title = notebooks[page].cells[0].source.splitlines()[0].removeprefix("# ")
        return f"[{text or title}]({copy_name(page)})"

    rows = []
    for page in (page for page in notebooks if page.startswith("book/chapters/")):
        number = chapter_number(PurePosixPath(page))
        exercises = page.replace("chapters", "exercises")
        mine = link(exercises, f"Exercises {number}") if exercises in notebooks else ""
        rows.append(f"| {number}. {link(page)} | {mine} |")
    table = "\n".join(["| Chapter | Your exercises |", "|:--|:--|", *rows]) if rows else ""
    appendices = " · ".join(link(page) for page in notebooks if page.startswith("book/appendix/"))
    template = Path(__file__).with_name("start_page.md").read_text(encoding="utf-8")
    text = template.format(contents=f"{table}\n\n{appendices}".strip())
    return new_notebook(cells=[new_markdown_cell(text, id="start")], metadata=METADATA)
