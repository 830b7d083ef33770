import ast

import pytest

from scripts.blanks import blank_copy, blanked
from scripts.project import read, tags

from .notebooks import each


@each("exercises")
def test_the_blank_copy_holds_no_solution(path):
    notebook = read(path)
    blank = blank_copy(notebook)
    solutions = {cell.source for cell in notebook.cells if "solution" in tags(cell)}
    assert solutions.isdisjoint(cell.source for cell in blank.cells)
    assert not any(cell.get("outputs") or "SOLUTION" in cell.source for cell in blank.cells)


@each("exercises")
def test_checks_are_folded_and_leave_the_solutions_figures_to_verify_cells(path):
    checks = [cell for cell in blank_copy(read(path)).cells if "check" in tags(cell)]
    assert checks
    for check in checks:
        assert check.metadata.jupyter.source_hidden
        asserts = [n for n in ast.walk(ast.parse(check.source)) if isinstance(n, ast.Assert)]
        assert not asserts, check.source


@pytest.mark.parametrize("source", ["x = 1", "# BEGIN SOLUTION\nx = 1"])
def test_an_answer_that_is_not_marked_is_refused_rather_than_published(source):
    with pytest.raises(ValueError, match="END SOLUTION"):
        blanked(source)
