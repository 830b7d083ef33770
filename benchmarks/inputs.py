"""Seeded inputs that the benchmarks share."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from mlbook_lib.arrays import Matrix, Vector
from mlbook_lib.datasets import load_xy


class Split(NamedTuple):
    """Rows to fit on, and rows held out."""

    X: Any
    X_test: Any
    y: NDArray[Any]
    y_test: NDArray[Any]


def linear_data(n: int, d: int) -> tuple[Matrix, Vector]:
    """Independent Gaussian columns; ten of them and unit noise make y."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, X[:, :10] @ rng.normal(size=min(d, 10)) + rng.normal(size=n)


def factor_data(n: int, d: int) -> tuple[Matrix, Vector]:
    """Noisy mixtures of three hidden columns, which make y. A few rows are enough to learn it."""
    hidden, y = linear_data(n, 3)
    rng = np.random.default_rng(1)
    return (hidden @ rng.normal(size=(3, d)) + rng.normal(size=(n, d))) / 2, y + hidden.sum(axis=1)


@cache
def real_data(name: str) -> tuple[Matrix, Vector]:
    """The standardised numeric columns of one of the book's tables, and its target."""
    table, y = load_xy(name)
    X = table.select_dtypes("number").to_numpy(float)
    X = X[:, X.std(axis=0) > 0]
    return np.ascontiguousarray((X - X.mean(axis=0)) / X.std(axis=0)), y.to_numpy()


def simulated(n: int, d: int, classes: int = 0, held_out: int = 2000) -> Split:
    """n rows to fit on. The target is standardised, or cut into so many equal classes."""
    X, y = (factor_data if d > n else linear_data)(n + held_out, d)
    target = np.argsort(np.argsort(y)) * classes // len(y) if classes else _standardised(y)
    return Split(X[:n], X[n:], target[:n], target[n:])


def real(name: str) -> Split:
    """One of the book's tables with a quarter held out. A numeric target is standardised."""
    X, y = real_data(name)
    target = _standardised(y) if y.dtype.kind == "f" else y
    return Split(*train_test_split(X, target, test_size=0.25, random_state=0))


def _standardised(y: Vector) -> Vector:
    return (y - y.mean()) / y.std()  # scikit-learn's MLP does not do this for itself
