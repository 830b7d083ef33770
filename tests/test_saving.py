"""No command loses what someone has saved."""

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from scripts import project
from scripts.project import ROOT, read
from scripts.saving import Changed, save

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits or permissions")


def refresh(path, before=""):
    code = f"{before}\nfrom scripts.refresh import main; main()"
    command = [sys.executable, "-c", code, path]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.ipynb"


def test_a_cell_saved_during_a_refresh_is_kept_and_the_refresh_fails(path):
    saved = nbformat.writes(new_notebook(cells=[new_code_cell("an_hour_of_work")]))
    saving = f"import pathlib; pathlib.Path({str(path)!r}).write_text({saved!r})"
    nbformat.write(new_notebook(cells=[new_code_cell(saving)]), path)
    result = refresh(path)
    assert result.returncode == 1
    assert "changed meanwhile" in result.stderr
    assert read(path).cells[0].source == "an_hour_of_work"


@on_posix
def test_a_write_that_fails_half_way_leaves_the_notebook_as_it_was(path):
    nbformat.write(new_notebook(cells=[new_markdown_cell("Words. " * 10**5)]), path)
    before = path.read_bytes()
    result = refresh(path, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (10**5, 10**5))")
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_appeared_meanwhile_is_kept(path):
    path.write_bytes(b"mine")
    with pytest.raises(Changed):
        save(path, b"blank", over=None)
    assert path.read_bytes() == b"mine"


@on_posix
def test_saving_keeps_a_link_and_the_permissions(path):
    path.write_bytes(b"old")
    path.chmod(0o640)
    link = path.with_name("link")
    link.symlink_to(path)
    save(link, b"new", over=b"old")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o640)


def test_scratch_notebooks_are_not_taken_for_chapters_or_homework(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "ROOT", tmp_path)
    monkeypatch.setattr(project, "BOOK", tmp_path / "book")
    (tmp_path / "_toc.yml").write_text("root: book/chapters/02_lines")
    for folder in ("chapters", "homework"):
        (tmp_path / "book" / folder).mkdir(parents=True)
        for name in ("02_lines", "02_lines-Copy1", "02_mine", "Untitled"):
            (tmp_path / "book" / folder / f"{name}.ipynb").touch()
        assert project.chapters(folder) == {2: tmp_path / "book" / folder / "02_lines.ipynb"}
