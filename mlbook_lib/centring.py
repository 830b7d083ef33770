"""Measuring data from their centre, which takes out an intercept and keeps digits."""

from typing import NamedTuple

import numpy as np

from .arrays import Matrix, Vector
from .blocks import TABLE_ENTRIES, row_blocks
from .gram import inner_products


class Means(NamedTuple):
    """The mean row of X and the mean of y."""

    x: Vector
    y: float

    def intercept(self, w: Vector) -> float:
        """b = ȳ − x̄·w."""
        return float(self.y - self.x @ w)


def centre(X: Matrix, y: Vector) -> tuple[Matrix, Vector, Means]:
    """X and y less their means. A constant column becomes exactly zero."""
    origin = typical_row(X, y)
    rows, target = X - origin[:-1], y - origin[-1]
    x_rest, y_rest = np.einsum("ij->j", rows) / len(y), target.mean()
    rows -= x_rest
    return rows, target - y_rest, Means(origin[:-1] + x_rest, origin[-1] + y_rest)


def centred_products(X: Matrix, y: Vector) -> tuple[Matrix, Means]:
    """The inner products among the centred columns of [X, y], without a centred copy of X."""
    n, d = X.shape
    origin = typical_row(X, y)
    blocks = list(row_blocks(n, d + 2, TABLE_ENTRIES, fewest_rows=4 * d))
    buffer = np.ones((blocks[0].stop, d + 2), order="F" if X.flags.f_contiguous else "C")
    products = np.zeros((d + 2, d + 2))
    for rows in blocks:
        block = buffer[: n - rows.start]
        np.subtract(X[rows], origin[:-1], out=block[:, :d])
        np.subtract(y[rows], origin[-1], out=block[:, d])
        products += inner_products(block)
    rest = products[-1, :-1] / n  # the last column holds ones, so these are means
    means = origin + rest
    return products[:-1, :-1] - np.outer(n * rest, rest), Means(means[:-1], means[-1])


def centre_of(points: Matrix) -> Vector:
    """Each column's median. Unlike a mean, it ignores outliers and keeps whole numbers whole."""
    columns, middle = points.T.copy(), len(points) // 2
    columns.partition(middle)
    return columns[:, middle].copy()  # a view would keep all the columns in memory


def typical_row(X: Matrix, y: Vector) -> Vector:
    """The medians of a few rows of [X, y]. Subtracting them removes an offset without rounding."""
    step = len(y) // 9 + 1
    return centre_of(np.column_stack([X[::step], y[::step]]))
