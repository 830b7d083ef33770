"""nbval runs the book's notebooks and no others, against the library in this folder."""

import os
from pathlib import Path

from scripts.project import ROOT, notebooks

os.environ["PYTHONPATH"] = str(ROOT)  # a copied .venv would give kernels the original's library


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    is_stray = collection_path.suffix == ".ipynb" and collection_path.resolve() not in notebooks()
    return is_stray or None
