"""nbval runs the book's notebooks and no others, against the library in this folder."""

from collections.abc import Generator
from pathlib import Path

import pytest

from scripts.project import ROOT, notebooks


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    is_stray = collection_path.suffix == ".ipynb" and collection_path.resolve() not in notebooks()
    return is_stray or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    """A kernel starts here. In a copied .venv, it would import the original folder's library."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("PYTHONPATH", str(ROOT))
        return (yield)
