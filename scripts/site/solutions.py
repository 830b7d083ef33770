"""Exercise pages show the blank, and fold the solution away."""

import copy

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from ..blanks import ANSWER, blanks, is_solution, shown_cells
from ..project import tags


def fold(_app: Sphinx, docname: str, source: list[str]) -> None:
    if docname.startswith("book/exercises/"):
        source[0] = nbformat.writes(_site_copy(nbformat.reads(source[0], as_version=4)))


def _site_copy(notebook: NotebookNode) -> NotebookNode:
    """Each exercise as the blank copy has it, and then its whole solution, folded."""
    page = copy.deepcopy(notebook)
    page.cells = []
    for exercise in _exercises(shown_cells(notebook)):
        for cell in exercise:
            if "check" in tags(cell):
                cell.outputs = []  # they are the solution's, and the page shows the blank
                cell.metadata.tags = ["hide-input"]
                prompts = {"code_prompt_show": "Show the check", "code_prompt_hide": "Hide it"}
                cell.metadata.mystnb = prompts
            page.cells += blanks([cell]) if is_solution(cell) else [cell]
        if parts := [_as_markdown(cell) for cell in exercise if is_solution(cell)]:
            folded = ["::::::{dropdown} Solution", *parts, "::::::"]
            page.cells.append(new_markdown_cell("\n\n".join(folded)))
    return page


def _exercises(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    groups: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            groups.append([])
        groups[-1].append(cell)
    return groups


def _as_markdown(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return str(cell.source)
    code = ANSWER.sub(r"\2", cell.source).rstrip()
    return f"```python\n{code}\n```"
