"""The notebooks, as the tests read them."""

import pytest

from scripts.project import notebooks, read


def each(folder=""):
    paths = notebooks(folder)
    return pytest.mark.parametrize("path", paths, ids=[f"{p.parent.name}/{p.stem}" for p in paths])


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def prose(path):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
