"""Applying the weights to training data, a block of queries at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Indices, Matrix, Vector
from ..distances import distance_blocks
from ..gram import FAINT
from .formulas import Kernel, local_linear_weights, nadaraya_watson_weights

BLOCK_ENTRIES = 2**15  # small enough that a formula's temporary arrays stay in the cache
QUERIES_PER_GROUP = 48  # or more, if the training rows are few


@dataclass(frozen=True)
class Smoother:
    """Training rows sorted along their widest column, y less its median, and how to weight them."""

    X: Matrix
    y: Vector
    level: float
    order: Indices
    spread: Vector
    kernel: Kernel
    degree: int

    @classmethod
    def of(cls, X: Matrix, y: Vector, kernel: Kernel, degree: int) -> Self:
        """Sort the rows fully, so that not even rounding depends on the order they came in."""
        spread, level = np.ptp(X, axis=0), float(np.median(y))
        order = np.lexsort((y, *X.T, X[:, spread.argmax()]))
        rows = np.asfortranarray(X[order])
        return cls(rows, y[order] - level, level, order, spread, kernel, degree)

    def subset(self, rows: Indices) -> Self:
        """The same smoother on some of the rows, which must be given in ascending order."""
        return replace(self, X=self.X.T.take(rows, axis=1).T, y=self.y[rows])

    def distances(self, queries: Matrix) -> Iterator[tuple[slice, Matrix]]:
        """Squared distances to the training rows, in blocks of a size that suits `weights`."""
        copies = 1 + self.degree * (1 + self.X.shape[1] // 2)
        return distance_blocks(queries, self.X, max(BLOCK_ENTRIES, 8 * len(self.X)) // copies)

    def weights(self, queries: Matrix, squared: Matrix, h: float) -> Matrix:
        """The weight that each query gives each training row, from their squared distances."""
        a = nadaraya_watson_weights(self.kernel.values(squared, h))
        if self.degree == 0:
            return a
        scale = np.minimum(h, np.where(self.spread > FAINT, self.spread, h))
        return local_linear_weights(a, queries, self.X, scale)

    def predict(self, queries: Matrix, h: float) -> Vector:
        """Σ aᵢ(x) yᵢ at each query, skipping rows that are out of reach."""
        fitted = np.empty(len(queries))
        size = max(QUERIES_PER_GROUP, 4 * BLOCK_ENTRIES // len(self.X))
        for group in _close_groups(queries, np.arange(len(queries)), size):
            near = queries[group]
            close = self.subset(self._rows_in_reach(near, h))
            for block, squared in close.distances(near):
                fitted[group[block]] = close.weights(near[block], squared, h) @ close.y
        return fitted + self.level

    def _rows_in_reach(self, queries: Matrix, h: float) -> Indices:
        """The rows in a box that holds all that the queries can reach, and at least one row."""
        axis = self.spread.argmax()
        along, reach = self.X[:, axis], self.kernel.reach * h
        beside = np.searchsorted(along[:-1], queries[:, axis])
        if self.kernel.has_tails:  # the nearest row is no further than the one beside the query
            gap = np.linalg.norm(queries - self.X[beside], axis=1, keepdims=True)
            reach = np.hypot(reach, 1.001 * gap)
        low, high = (queries - reach).min(axis=0), (queries + reach).max(axis=0)
        first = np.searchsorted(along, low[axis], side="left")
        slab = self.X[first : np.searchsorted(along, high[axis], side="right")]
        rows = first + np.flatnonzero(((low <= slab) & (slab <= high)).all(axis=1))
        return rows if len(rows) else beside[:1]


def _close_groups(queries: Matrix, group: Indices, size: int) -> Iterator[Indices]:
    """Halve a group of queries across its widest column, until no part has more than `size`."""
    if len(group) <= size:
        yield group
        return
    points = queries[group]
    order = points[:, np.ptp(points, axis=0).argmax()].argsort()
    for half in np.array_split(group[order], 2):
        yield from _close_groups(queries, half, size)
