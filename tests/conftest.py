import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from scripts.browser import chromium

settings.register_profile("quick", max_examples=8, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def reference():
    """The folder of published tables that the tests marked `reference` read in place."""
    if "MLBOOK_REFERENCE" not in os.environ:
        pytest.fail("Set MLBOOK_REFERENCE to the folder of reference tables (see CONTRIBUTING.md).")
    return Path(os.environ["MLBOOK_REFERENCE"])


@pytest.fixture(scope="module")
def browser():
    """One a module, since printing a PDF starts its own and Playwright cannot be nested."""
    with chromium() as browser:
        yield browser
