"""The wheel alone runs a chapter."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from scripts.project import BOOK, ROOT

pytestmark = pytest.mark.packaging


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_typed_library_and_nothing_else(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"mlbook_lib/py.typed", "mlbook_lib/datasets/tables/auto_mpg.csv"} <= set(names)
    assert all(name.startswith(("mlbook_lib/", "mlbook_lib-")) for name in names)


def test_the_wheel_declares_the_terms_of_its_tables_and_keeps_yehs_notice(wheel):
    (about,) = [part for part in zipfile.Path(wheel).iterdir() if part.suffix == ".dist-info"]
    assert "License-Expression: MIT AND LicenseRef-Data" in (about / "METADATA").read_text("utf-8")
    assert "© Prof. I-Cheng Yeh" in (about / "licenses/LICENSE-DATA.md").read_text("utf-8")


def test_a_new_environment_runs_the_chapter_in_an_empty_folder(wheel, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    empty = tmp_path / "empty"
    empty.mkdir()
    chapter = shutil.copy(BOOK / "chapters/02_least_squares.ipynb", empty)
    for source in (wheel, f"git+{ROOT.as_uri()}"):
        run(
            python,
            "-m",
            "pip",
            "install",
            "--no-compile",
            source,
            "nbclient",
            "ipykernel",
            cwd=empty,
        )
        location = run(python, "-c", "import mlbook_lib; print(mlbook_lib.__file__)", cwd=empty)
        assert "site-packages" in location
        run(python.with_name("jupyter-execute"), chapter, cwd=empty)
        run(python, "-m", "pip", "uninstall", "--yes", "mlbook-lib", cwd=empty)
