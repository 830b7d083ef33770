"""Which checks each column must pass, given its kind and what the reader has said of it."""

import numpy as np
import pandas as pd

from . import checks
from .reading import Options, TableError


def screen_columns(
    cells: pd.DataFrame,
    table: pd.DataFrame,
    categories: list[str],
    numbers: list[str],
    options: Options,
) -> None:
    """Refuse a column that was read as the wrong kind, or whose numbers were misread."""
    numeric = [name for name in cells if table[name].dtype.kind == "f"]
    for name in cells:
        if name not in numeric + categories:
            checks.check_text(cells[name])
            if name in numbers:
                raise TableError(f"{name!r} should hold numbers, but holds text.")
    checks.check_separators(cells[numeric], options)
    for name in numeric:
        if name not in numbers or np.isinf(table[name]).any():
            checks.check_numbers(cells[name], table[name])


def screen_features(cells: pd.DataFrame, table: pd.DataFrame, names: list[str]) -> None:
    """Refuse an identifier or a code among the named columns. A repeated row counts once."""
    different = ~cells.duplicated()
    for name in names:
        checks.check_identifier(cells.loc[different, name], table.loc[different, name])
        if table[name].dtype.kind == "f":
            checks.check_codes(cells[name])


def screen_labels(cells: pd.DataFrame, table: pd.DataFrame, names: list[str], target: str) -> None:
    """Refuse doubtful labels in those of the named columns that hold text."""
    for name in names:
        if table[name].dtype.kind != "f":
            checks.check_spelling(cells[name])
            if name == target:
                checks.check_classes(cells[name])
