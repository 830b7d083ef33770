"""start.py, in a folder that has nothing to install."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook

import start
from scripts.project import ROOT, read

PYTHON = start.PYTHON.relative_to(ROOT)


def install(folder, minor=sys.version_info.minor):
    """As Python 3.minor would."""
    code = (
        f"import runpy, sys; minor = {minor}\n"
        "class Version(tuple): minor = minor\n"
        "sys.version_info = Version(sys.version_info)\n"
        "runpy.run_path('start.py', run_name='__main__')"
    )
    command = [sys.executable, "-c", code, "--install", "requirements.txt"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Zoë's course"
    folder.mkdir()
    shutil.copy(ROOT / "start.py", folder)
    (folder / "requirements.txt").write_text("pip")
    return folder


@pytest.mark.parametrize(("minor", "age"), [(10, "too old"), (99, "too new")])
def test_the_wrong_python_is_refused_before_anything_is_made(folder, minor, age):
    result = install(folder, minor)
    assert result.returncode == 1
    assert age in result.stderr
    assert not (folder / ".venv").exists()


def test_a_zip_that_was_not_unpacked_says_so(folder):
    (folder / "requirements.txt").unlink()
    assert "Unpack the whole zip" in install(folder).stderr


def test_a_folder_that_is_not_a_virtual_environment_is_not_deleted(folder):
    (folder / ".venv").mkdir()
    (folder / ".venv/notes.txt").touch()
    assert "is in the way" in install(folder).stderr
    assert (folder / ".venv/notes.txt").exists()


@pytest.mark.packaging
def test_it_installs_once_and_again_only_for_new_requirements_or_after_a_failure(folder):
    assert "Installing" in install(folder).stdout
    (folder / ".venv/seaborn").touch()
    again = install(folder, minor=10)  # `make book`, after `make lab PYTHON=python3.12`
    assert (again.returncode, again.stdout) == (0, "")
    (folder / "requirements.txt").write_text("./missing.whl")
    assert [install(folder).returncode for _ in range(2)] == [1, 1]
    assert (folder / ".venv/seaborn").exists()


def rename(folder):
    return folder.rename(folder.with_name("renamed"))


def copy(folder):
    return shutil.copytree(folder, folder.with_name("copy"), symlinks=True)


def lose_python(folder):
    (folder / PYTHON).unlink()
    return folder


def lose_pip(folder):
    """As when Python is upgraded in place, or Debian's venv stops half-way."""
    shutil.rmtree(next(folder.glob(".venv/**/site-packages/pip")))
    return folder


def interrupt(folder):
    """Ctrl-C while pip is unpacking a package."""
    code = (
        "import start, subprocess\n"
        "def call(command, real=subprocess.call, **options):\n"
        "    if 'install' not in command: return real(command, **options)\n"
        "    (start.VENV / 'half a package').touch(); raise KeyboardInterrupt\n"
        "subprocess.call = call; start.main()"
    )
    (folder / "requirements.txt").write_text("pip>=1")
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, capture_output=True, text=True
    )
    assert result.stderr.startswith("Interrupted.")
    return folder


@pytest.mark.packaging
@pytest.mark.parametrize("mishap", [rename, copy, lose_python, lose_pip, interrupt])
def test_the_environment_is_made_again_after(folder, mishap):
    install(folder)
    folder = mishap(folder)
    assert install(folder).returncode == 0
    pip = subprocess.check_output([(folder / PYTHON).with_name("pip"), "--version"], text=True)
    assert str(folder / ".venv") in pip
    assert not (folder / ".venv/half a package").exists()


@pytest.mark.packaging
def test_an_environment_that_the_reader_made_with_uv_is_used_as_it_is(folder):
    subprocess.run(
        [sys.executable, "-m", "uv", "venv", "-p", sys.executable], cwd=folder, check=True
    )
    (folder / ".venv/seaborn").touch()
    assert install(folder).returncode == 0
    assert (folder / ".venv/seaborn").exists()


@pytest.mark.packaging
def test_an_environment_on_an_unsupported_python_is_not_kept(folder, monkeypatch):
    install(folder)
    monkeypatch.setattr(start, "VENV", folder / ".venv")
    monkeypatch.setattr(start, "PYTHON", folder / PYTHON)
    assert start.environment_works()
    monkeypatch.setattr(start, "VERSIONS", range(sys.version_info.minor + 1, 99))
    assert not start.environment_works()


def test_only_notebooks_as_the_book_wrote_them_are_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(start, "PYTHON", Path(sys.executable))
    paths = [tmp_path / f"{name}.ipynb" for name in ("ours", "replaced", "a stranger's")]
    for path in paths:
        nbformat.write(new_notebook(cells=[new_code_cell(path.stem)]), path)
    record = dict.fromkeys([path.name for path in paths[:2]], start.digest(paths[0].read_bytes()))
    (tmp_path / start.RECORD).write_text(json.dumps(record))
    start.trust(tmp_path)
    notary = NotebookNotary(data_dir=str(tmp_path))
    assert [notary.check_signature(read(path)) for path in paths] == [True, False, False]
