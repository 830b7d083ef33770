"""nbval runs the book's notebooks and no others, against the library in this folder."""

from collections.abc import Generator
from pathlib import Path

import pytest

from scripts.project import BOOK, ROOT, notebooks


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    path = collection_path.resolve()
    must_be_listed = path.is_file() and (path.suffix == ".ipynb" or path.is_relative_to(BOOK))
    return (must_be_listed and path not in notebooks()) or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    """A kernel starts here. In a copied .venv, it would import the original folder's library."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("PYTHONPATH", str(ROOT))
        return (yield)
