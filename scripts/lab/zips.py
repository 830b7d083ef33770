"""A zip that needs only Python: some notebooks, the library, and the script that opens them."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from start import RECORD, digest

from ..project import ROOT


def write_zip(target: Path, notebooks: Mapping[str, bytes], wheel: Path) -> None:
    record = {name: digest(file) for name, file in notebooks.items()}
    files = {
        **notebooks,
        "start.py": (ROOT / "start.py").read_bytes(),
        "requirements.txt": requirements(wheel.name).encode(),
        wheel.name: wheel.read_bytes(),
        RECORD: json.dumps(record, indent=1).encode(),
    }
    # With no folder inside, since Windows and macOS each make one, named after the zip.
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)


def requirements(wheel: str) -> str:
    """The wheel, with the book's versions of what it and JupyterLab need, and nothing to build."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = [*project["dependencies"], *project["optional-dependencies"]["lab"], "ipykernel"]
    pins = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    kept = [pin for pin in pins if _name(pin) in map(_name, needs)]
    return "\n".join([f"./{wheel}", "--prefer-binary", *kept, ""])


def _name(requirement: str) -> str:
    return re.split(r"[<>=]", requirement)[0]
