"""From a checked table to features, a target and groups of rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Indices
from ..compare.folds import row_groups
from ..compare.menu import MAX_CATEGORIES, TASKS
from ..validation import require_choice
from .checks import check_rows
from .columns import screen_columns, screen_features, screen_labels
from .reading import Options, TableError, find_column, parse, read_cells

MIN_GROUPS, MAX_ROWS, MAX_CLASSES, MAX_COEFFICIENTS = 10, 20_000, 20, 1_000


@dataclass(frozen=True)
class Problem:
    """Features, a target, the groups that must share a fold, and what was done to get them."""

    X: pd.DataFrame
    y: pd.Series
    groups: Indices
    task: str
    notes: list[str]

    def overview(self) -> pd.DataFrame:
        """A line for each column, the target first: its kind, its gaps, and its values."""
        columns = [self.y, *(self.X[name] for name in self.X)]
        rows = {column.name: _describe(column) for column in columns}
        return pd.DataFrame(rows, index=["read as", "gaps", "distinct", "values"]).T


def read_problem(
    path: str | Path,
    target: str,
    *,
    task: str = "auto",
    group: str | None = None,
    ignore: Iterable[str] = (),
    categories: Iterable[str] = (),
    numbers: Iterable[str] = (),
    **options: Any,
) -> Problem:
    """Read a CSV file for modelling, or raise a `TableError` that says how it was likely misread.

    Parameters
    ----------
    path : str or Path
        At most 50 MB and 20,000 rows, with the column names on the first line that is not skipped.
    target : str
        The column to predict, in any letter case. Rows without a target are left out.
    task : {"auto", "regression", "classification"}
        "auto" classifies text, two distinct values, or up to ten whole numbers that recur.
    group : str or None
        A column, not used as a feature, whose equal values mark rows that must share a fold.
        Rows with identical features share a fold too, unless the features are so coarse (under
        30 patterns, and no more possible patterns than rows) that unrelated rows must coincide.
    ignore, categories, numbers : lists of column names
        Columns to leave out, to take as labels, and to take as measurements, however they look.
    **options
        `sep`, `decimal`, `thousands`, `encoding`, `skiprows`, `skipfooter` and `na_values`, as in
        `pandas.read_csv`, except that `na_values` replaces the usual markers of a gap.

    Examples
    --------
    >>> from importlib.resources import files
    >>> problem = read_problem(files("mlbook_lib") / "datasets/tables/penguins.csv", "Species")
    >>> problem.task, problem.X.shape
    ('classification', (344, 7))
    """
    require_choice("task", task, ("auto", *TASKS))
    saved = Options(**options)
    cells = read_cells(path, saved)
    if len(cells) > MAX_ROWS:
        raise TableError(
            f"The table has {len(cells):,} rows; the limit is {MAX_ROWS:,}. Sample it."
        )
    target = find_column(target, cells, "the target")
    group = None if group is None else find_column(group, cells, "the group")
    ignore = _columns(ignore, cells, "ignore")
    categories = _columns(categories, cells, "categories")
    numbers = _columns(numbers, cells, "numbers")
    if cells.empty:
        raise TableError(f"{path} has nothing but gaps under its header.")
    if target in (group, *ignore):
        raise TableError(f"{target!r} is the target, so it cannot be ignored or be the group.")
    used = [name for name in cells if name not in (group, *ignore)]
    table = parse(cells, categories, saved)
    check_rows(cells, table, [name for name in cells if name not in categories])
    screen_columns(cells[used], table, categories, numbers, saved)
    features = [name for name in used if name != target]
    screen_features(cells, table, [name for name in features if name not in categories + numbers])
    screen_labels(cells, table, [name for name in used if name not in categories], target)

    notes = []
    if unlabelled := table[target].isna().sum():
        notes.append(f"Rows left out because they have no target: {unlabelled}.")
    table = table.dropna(subset=target)
    if flat := [name for name in features if table[name].nunique(dropna=False) < 2]:
        notes.append(f"Columns left out because they never vary: {', '.join(flat)}.")
    X, y = table[[name for name in features if name not in flat]], table[target]
    if y.nunique() < 2 or X.empty:
        raise TableError(f"The target {target!r} and at least one other column must vary.")
    task = _task(y, "regression" if task == "auto" and target in numbers else task)
    if task == "classification":
        y = y.map(cells.loc[y.index, target].groupby(y).first())  # 1 and 1.0 are one label
    groups = _groups(X, None if group is None else cells.loc[X.index, group])
    if (n_groups := groups.max() + 1) < len(y):
        notes.append(f"The rows form {n_groups:,} groups, each of which stays in one fold.")
    _check_size(X, y, groups, task)
    return Problem(X, y, groups, task, notes)


def read_new_rows(path: str | Path, like: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """Rows to predict, with the columns of `like`, each read as the same kind.

    Examples
    --------
    >>> from importlib.resources import files
    >>> path = files("mlbook_lib") / "datasets/tables/faithful.csv"
    >>> list(read_new_rows(path, like=read_problem(path, "waiting").X))
    ['eruptions']
    """
    saved = Options(**options)
    cells = read_cells(path, saved, one_column_will_do=like.shape[1] == 1)
    cells = cells[[find_column(name, cells, "a feature") for name in like]].set_axis(
        like.columns, axis=1
    )
    numbers = list(like.select_dtypes("number"))
    categories = [name for name in like if name not in numbers]
    table = parse(cells, categories, saved)
    screen_columns(cells, table, categories, numbers, saved)
    return table


def _columns(names: Iterable[str], cells: pd.DataFrame, role: str) -> list[str]:
    names = [names] if isinstance(names, str) else names
    return [find_column(name, cells, f"listed in {role}") for name in names]


def _task(y: pd.Series, task: str) -> str:
    if y.dtype.kind != "f":
        if task == "regression":
            raise TableError(f"Regression needs numbers, but {y.name!r} holds {y.iloc[0]!r}.")
        return "classification"
    if task != "auto":
        return task
    are_codes = (y % 1 == 0).all() and y.nunique() <= min(10, len(y) / 5)
    return "classification" if y.nunique() == 2 or are_codes else "regression"


def _groups(X: pd.DataFrame, labels: pd.Series | None) -> Indices:
    """Rows are linked if they have the same features or label; a group is all that is linked."""
    rows, repeats = np.arange(len(X)), row_groups(X)
    patterns = math.prod(map(int, X.nunique(dropna=False)))
    if repeats.max() + 1 < 30 and patterns <= len(X):
        repeats = rows
    if labels is None:
        return repeats
    if labels.isna().any():
        raise TableError(f"Line {labels.isna().idxmax()} has a gap in the group {labels.name!r}.")
    codes = (repeats, pd.factorize(labels)[0])
    firsts = np.concatenate([np.unique(code, return_index=True)[1][code] for code in codes])
    links = coo_array((np.ones(len(firsts)), (np.tile(rows, 2), firsts)), shape=(len(X), len(X)))
    return connected_components(links, directed=False)[1]


def _check_size(X: pd.DataFrame, y: pd.Series, groups: Indices, task: str) -> None:
    if groups.max() + 1 < MIN_GROUPS:
        raise TableError(
            f"There are only {groups.max() + 1} independent rows or groups of rows. Nested "
            f"cross-validation needs at least {MIN_GROUPS}."
        )
    width = sum(1 if X[n].dtype.kind == "f" else min(X[n].nunique(), MAX_CATEGORIES) for n in X)
    if task == "classification":
        if y.nunique() > MAX_CLASSES:
            raise TableError(
                f"The target {y.name!r} has {y.nunique()} classes; the limit is {MAX_CLASSES}. "
                "Merge the rare ones, or check that it is the right column."
            )
        # With three groups, a class reaches the training rows of every outer and inner fold.
        if (y.groupby(groups).first().value_counts() >= 3).sum() < 2:
            raise TableError(f"{y.name!r} needs two classes with three independent rows each.")
        width *= y.nunique() - 1
    if width > MAX_COEFFICIENTS:
        raise TableError(
            f"A linear model of this table has {width:,} coefficients; the limit is "
            f"{MAX_COEFFICIENTS:,}. List some columns in ignore."
        )


def _describe(column: pd.Series) -> tuple[str, int, int, str]:
    gaps, distinct = int(column.isna().sum()), column.nunique()
    if column.dtype.kind == "f":
        return "numbers", gaps, distinct, f"{column.min():.10g} to {column.max():.10g}"
    shown = ", ".join(column.dropna().unique()[:3])
    return "categories", gaps, distinct, shown + (", …" if distinct > 3 else "")
