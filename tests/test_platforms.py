"""The book installs on each system that it names, and is right on the oldest packages allowed."""

import shutil
import subprocess
import sys

import pytest

from scripts.project import ROOT, notebooks
from start import PYTHON, supported

pytestmark = pytest.mark.packaging

PLATFORMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x86_64"),
    "aarch64-unknown-linux-gnu": ("linux", "aarch64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
}
# Colab's, from github.com/googlecolab/backend-info in August 2026. Its kernel has these loaded.
COLAB = ["ipython==7.34.0", "ipykernel==6.17.1", "numpy==2.1.3", "pandas==2.2.3"]
COLAB += ["matplotlib==3.10.0", "pillow==11.3.0", "scikit-learn==1.6.1", "numba==0.61.2"]


def uv(*arguments, given=""):
    """uv, unlike pip, can resolve for a system other than the one that it runs on."""
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    result = subprocess.run(command, cwd=ROOT, input=given, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def resolve(requirements, platform, minor):
    options = ["--python-platform", platform, "--python-version", f"3.{minor}"]
    return uv("pip", "compile", "-", "--only-binary=:all:", *options, given=requirements)


@pytest.mark.parametrize(
    ("platform", "minor"),
    [(platform, minor) for platform, system in PLATFORMS.items() for minor in supported(*system)],
)
def test_the_pinned_packages_all_have_wheels(platform, minor):
    assert "numba==" in resolve("-r requirements-grading.txt", platform, minor)


def test_the_library_alone_asks_an_intel_mac_for_a_numba_that_has_a_wheel():
    # pip takes the newest release that is allowed, whether or not it has a wheel.
    options = ["--python-platform", "x86_64-apple-darwin", "--python-version", "3.13"]
    assert "numba==0.62.1" in uv("pip", "compile", "-", *options, given="-e .")


def test_installing_in_colab_replaces_nothing_that_its_kernel_needs():
    assert COLAB[0] in resolve("\n".join(["-e .", *COLAB]), "x86_64-unknown-linux-gnu", 13)


def test_the_oldest_packages_allowed_give_the_books_outputs(tmp_path):
    uv("venv", "--python", sys.executable, tmp_path / ".venv")
    python = tmp_path / PYTHON.relative_to(ROOT)
    oldest = ["--resolution=lowest-direct", "--only-binary=:all:", "--editable", ROOT]
    uv("pip", "install", "--python", python, *oldest, COLAB[1], "nbval>=0.11", "pytest-xdist>=3.6")
    for path in notebooks("chapters"):
        shutil.copy(path, tmp_path)
    options = [
        "--nbval",
        "--nbval-current-env",
        "-n=2",
        "--dist=loadscope",
        "--nbval-sanitize-with",
    ]
    command = [python, "-m", "pytest", *options, ROOT / "tests/book/sanitize.cfg"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
