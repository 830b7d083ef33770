import pytest

from scripts.exercises import blank_copy, blanked, write_blank_copies
from scripts.links import RELATIVE_LINK
from scripts.project import notebooks, read, tags

from .notebooks import each


@each("exercises")
def test_the_blank_copy_holds_no_solution(path):
    notebook = read(path)
    blank = blank_copy(notebook)
    solutions = {cell.source for cell in notebook.cells if "solution" in tags(cell)}
    assert solutions.isdisjoint(cell.source for cell in blank.cells)
    assert not any(cell.get("outputs") or "SOLUTION" in cell.source for cell in blank.cells)


def test_a_readers_work_is_never_overwritten(tmp_path):
    mine = tmp_path / "02_least_squares_exercises.ipynb"
    mine.write_text("my answers")
    write_blank_copies(tmp_path)
    assert mine.read_text() == "my answers"
    assert len(list(tmp_path.iterdir())) == len(notebooks("exercises"))


def test_links_in_a_blank_copy_lead_back_to_the_book(tmp_path):
    write_blank_copies(tmp_path)
    text = "".join(cell.source for path in tmp_path.iterdir() for cell in read(path).cells)
    paths = [path for _, path, _ in RELATIVE_LINK.findall(text)]
    assert paths
    assert all((tmp_path / path).exists() for path in paths)


@pytest.mark.parametrize("source", ["x = 1", "# BEGIN SOLUTION\nx = 1"])
def test_an_answer_that_is_not_marked_is_refused_rather_than_published(source):
    with pytest.raises(ValueError, match="END SOLUTION"):
        blanked(source)
