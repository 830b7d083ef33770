"""Install what the book needs into .venv beside this file, and open it in JupyterLab.

    python3 start.py    on Linux and macOS
    py start.py         on Windows

Options that are not listed here go to JupyterLab.
"""

# This file serves both the repository and the site's zips. It runs before anything is installed,
# and even Python 3.6 must get far enough to be told that it is too old.

import argparse
import hashlib
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
START_PAGE = "00_start_here.ipynb"
RECORD = ".written.json"  # a digest of each notebook as the book wrote it
STOPPED = "Stopped by the error above. When it is mended, run the same command again."
LAB_DEFAULTS = {
    # Lay out every cell, or a link within a long notebook lands screens away from its target.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    # Shut Down does not ask about unsaved work, and by default two minutes of it may be unsaved.
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}


def supported(system: str, machine: str) -> range:
    """The versions 3.x of Python for which every package in requirements.txt has a wheel."""
    return range(11, 14 if (system, machine) == ("darwin", "x86_64") else 16)


VERSIONS = supported(sys.platform, platform.machine())


def call(*command: object, **options: Any) -> int:
    return subprocess.call([str(word) for word in command], cwd=HERE, **options)


def environment_works() -> bool:
    """False if .venv is missing, broken, on the wrong Python, or was made in another folder."""
    pip = PYTHON.with_name("pip" + PYTHON.suffix)
    try:
        if not pip.exists():  # uv leaves it out
            call(PYTHON, "-m", "ensurepip", "--default-pip", stdout=DEVNULL, stderr=DEVNULL)
        # In a moved or copied one, pip and every other program still run the old folder's Python.
        utf8 = dict(os.environ, PYTHONIOENCODING="utf-8")
        about = subprocess.check_output([str(pip), "--version"], env=utf8, stderr=DEVNULL).decode()
        place = Path(about.partition(" from ")[2].rpartition(" (python")[0]).resolve()
        probe = f"import sys; sys.exit(sys.version_info.minor not in {VERSIONS})"
        return VENV.resolve() in place.parents and call(PYTHON, "-c", probe) == 0
    except (OSError, subprocess.CalledProcessError):
        return False


def make_environment() -> None:
    if sys.version_info.minor not in VERSIONS:
        age, last = "old" if sys.version_info.minor < VERSIONS[0] else "new", f"3.{VERSIONS[-1]}"
        command = f"py -{last} start.py" if os.name == "nt" else f"python{last} start.py"
        if "MAKELEVEL" in os.environ:
            command = f"add PYTHON=python{last} to the make command"
        sys.exit(
            f"Python {platform.python_version()} is too {age}. On this computer the book needs one "
            f"from 3.{VERSIONS[0]} to {last}.\nInstall one (see python.org), and name it: {command}"
        )
    if VENV.is_symlink() or (VENV.exists() and not (VENV / "pyvenv.cfg").exists()):
        sys.exit(f"{VENV} is in the way, and is not the book's to replace. Move it, and try again.")
    if VENV.exists():
        print("Replacing .venv: it is incomplete, or was for another folder or Python.", flush=True)
        shutil.rmtree(VENV)
    if call(sys.executable, "-m", "venv", VENV):
        sys.exit(STOPPED)


def install(requirements: Path) -> None:
    """Bring .venv up to date. This needs no network unless something has changed."""
    if not requirements.exists():
        sys.exit(f"There is no {requirements}. Unpack the whole zip, and run start.py there.")
    unfinished = VENV / "unfinished"  # pip would take a half-unpacked package to be installed
    is_new = unfinished.exists() or not environment_works()
    if is_new:
        make_environment()
    inputs = {requirements, *HERE.glob("requirements.txt"), *HERE.glob("pyproject.toml")}
    wanted = digest(b"".join(path.read_bytes() for path in sorted([*inputs, *HERE.glob("*.whl")])))
    stamp = VENV / f"installed-{requirements.name}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This needs a network, and may take a few minutes.", flush=True)
    unfinished.touch()
    failed = call(
        PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", requirements
    )
    if not (failed and is_new):  # an update that found no network has done no harm
        unfinished.unlink()
    if failed:
        sys.exit(STOPPED)
    stamp.write_text(wanted)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def recorded(folder: Path) -> dict:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError):
        return {}


def trust(folder: Path) -> None:
    """Let the sliders move before anything is run, but only in notebooks as the book wrote them."""
    written = recorded(folder)
    ours = [p for p in folder.glob("*.ipynb") if digest(p.read_bytes()) == written.get(p.name)]
    if ours:
        sign = "from nbformat.sign import TrustNotebookApp as App; App.launch_instance()"
        call(PYTHON, "-c", sign, "--log-level=WARN", *ours, stdout=DEVNULL)


def open_lab(*options: str) -> int:
    folder = HERE
    if (HERE / "scripts/exercises.py").exists():  # in the repository, a reader works on copies
        folder = HERE / "my_work"
        call(PYTHON, "-m", "scripts.exercises", folder.name)  # if it fails, their work still opens
        options += ("--ContentsManager.pre_save_hook=scripts.refresh.before_lab_saves",)
    trust(folder)
    defaults = VENV / "share/jupyter/lab/settings/overrides.d/mlbook.json"
    defaults.parent.mkdir(parents=True, exist_ok=True)
    defaults.write_text(json.dumps(LAB_DEFAULTS))
    start = (folder / START_PAGE).relative_to(HERE).as_posix()
    command = ["jupyterlab", "--log-level=WARN", f"--LabApp.default_url=/lab/tree/{start}"]
    print("Opening JupyterLab. Keep this window open; to stop, press Ctrl-C twice.", flush=True)
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(VENV / "tabs")  # or another folder's would open
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"  # for `!pip install`
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab hears Ctrl-C too, and asks first
    return call(PYTHON, "-m", *command, *options)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--install", metavar="FILE", help="only install these requirements")
    given, options = parser.parse_known_args()
    try:
        install(HERE / (given.install or "requirements.txt"))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to start again.")
    if not given.install:
        sys.exit(open_lab(*options))


if __name__ == "__main__":
    main()
