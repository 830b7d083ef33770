"""Some of the book's notebooks, made to lie in one folder under a start page."""

import json
import posixpath
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode, ValidationError
from nbformat.v4 import new_markdown_cell, new_notebook
from pybtex.database import BibliographyData

from start import START_PAGE, digest

from ..blanks import blank_copy
from ..project import METADATA, as_bytes, chapter_number, read
from .links import cell_id, name_sections, relink
from .numbers import add_numbers
from .references import add_references


def copy_name(page: str) -> str:
    """The file name for a page such as book/exercises/05_logistic.ipynb."""
    path = PurePosixPath(page)
    return f"{path.stem}_exercises.ipynb" if path.parent.name == "exercises" else path.name


def copies(
    root: Path, pages: list[str], bibliography: BibliographyData, online: str = ""
) -> tuple[dict[str, bytes], list[str]]:
    """The files by name, and a complaint about each page that could not be copied.

    A link to any other page goes `online`, or else becomes plain text.
    """
    files, complaints, titles = {}, [], {page: copy_name(page) for page in pages}
    for page in pages:
        try:
            notebook = _copy(root / page, bibliography)
            relink(notebook, partial(_link, PurePosixPath(page).parent, pages, online))
            files[copy_name(page)] = _file(notebook)
        except (ValueError, ValidationError) as error:
            complaints.append(f"{page} could not be copied. {error}")
            continue
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        if title := re.search(r"(?m)^# (.+)", prose):
            titles[page] = title[1]
    return {START_PAGE: _file(_start_page(titles)), **files}, complaints


def _copy(path: Path, bibliography: BibliographyData) -> NotebookNode:
    notebook = blank_copy(read(path)) if path.parent.name == "exercises" else read(path)
    name_sections(notebook)
    add_numbers(notebook, chapter_number(path) if path.parent.name == "chapters" else None)
    add_references(notebook, bibliography)
    return notebook


def _file(notebook: NotebookNode) -> bytes:
    notebook.metadata.mlbook = {"cells": cells_digest(notebook)}
    return as_bytes(notebook)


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


def _start_page(titles: Mapping[str, str]) -> NotebookNode:
    def link(page: str) -> str:
        title = titles[page].split(":")[0] if "/exercises/" in page else titles[page]
        return f"[{title}]({copy_name(page)})"

    rows = []
    for page in (page for page in titles if page.startswith("book/chapters/")):
        exercises = page.replace("chapters", "exercises")
        rows.append(f"| {link(page)} | {link(exercises) if exercises in titles else ''} |")
    table = "\n".join(["| Chapter | Your exercises |", "|:--|:--|", *rows]) if rows else ""
    appendices = " · ".join(link(page) for page in titles if page.startswith("book/appendix/"))
    template = Path(__file__).with_name("start_page.md").read_text(encoding="utf-8")
    text = template.format(contents=f"{table}\n\n{appendices}".strip())
    return new_notebook(cells=[new_markdown_cell(text, id="start")], metadata=METADATA)
