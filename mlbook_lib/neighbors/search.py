"""Finding the nearest training rows, exactly and in bounded memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Indices, Matrix
from ..blocks import BLOCK_ENTRIES, row_blocks
from ..distances import require_squarable
from .formulas import places
from .scan import Scan

LEAF_SIZE = 24


class Neighbours(NamedTuple):
    """For the queries numbered `rows`: the locations near each, in order, and their places."""

    rows: Indices
    locations: Indices
    squared: Matrix
    nearer: Indices
    tied: Indices


class Tree:
    """A k-d tree, which skips most of the points when there are few columns."""

    def __init__(self, points: Matrix) -> None:
        self._tree = KDTree(points, LEAF_SIZE, balanced_tree=False)

    def nearest(self, queries: Matrix, m: int) -> tuple[Matrix, Indices]:
        """Each query's m nearest points and the next one, in order: squared distances, indices."""
        width = min(m + 1, self._tree.n)
        distances, index = self._tree.query(queries, width)
        return distances.reshape(-1, width) ** 2, index.reshape(-1, width)


class Locations:
    """The distinct rows of X. Merging equal rows keeps a tie among thousands of them cheap."""

    def __init__(self, X: Matrix) -> None:
        require_squarable(X)
        points, self.of_row, self.counts = _distinct_rows(X)
        self._index = Tree(points) if _tree_is_faster(points) else Scan(points)

    def __len__(self) -> int:
        return len(self.counts)

    def around(self, queries: Matrix, k: int, outputs: int = 1) -> Iterator[Neighbours]:
        """Each query's k nearest rows and all that tie with the last, a batch at a time.

        Batches are small enough for the caller to hold `outputs` numbers for each neighbour.
        """
        require_squarable(queries)
        waiting, m = np.arange(len(queries)), k
        if isinstance(self._index, Tree) and min(len(self), len(queries)) > 1000:
            # Queries that are close together read the same leaves, while those are in the cache.
            waiting = KDTree(queries, LEAF_SIZE, balanced_tree=False).indices
        while len(waiting):
            m, unfinished = min(m, len(self)), []
            for block in row_blocks(len(waiting), max(m, k) * outputs, BLOCK_ENTRIES // 4):
                rows = waiting[block]
                squared, locations = self._index.nearest(queries[rows], m)
                found = Neighbours(
                    rows, locations, squared, *places(squared, self.counts[locations])
                )
                # A list that ends inside the tie for the last place may have left some of it out.
                done = (found.nearer[:, -1] >= k) | (m == len(self))
                if done.any():
                    yield found if done.all() else Neighbours._make(part[done] for part in found)
                unfinished.append(rows[~done])
            waiting, m = np.concatenate(unfinished), 3 * m


def _distinct_rows(X: Matrix) -> tuple[Matrix, Indices, Indices]:
    """The distinct rows in an order of their own, which one each row of X is, and their counts."""
    order = X[:, 0].argsort()  # far quicker than sorting whole rows, if it tells them apart
    if np.diff(X[order, 0]).all():
        of_row = np.empty_like(order)
        of_row[order] = np.arange(len(X))
        return X.take(order, axis=0), of_row, np.ones_like(order)
    rows = np.add(X, 0.0, order="C")  # −0.0 becomes 0.0, so that equal rows have equal bytes
    keys = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
    _, of_row, counts = np.unique(keys, return_inverse=True, return_counts=True)
    example = np.empty(len(counts), np.intp)
    example[of_row] = np.arange(len(rows))
    return rows.take(example, axis=0), of_row, counts


def _tree_is_faster(points: Matrix) -> bool:
    """A tree's work doubles with each direction in which the points spread; a scan's is n."""
    n, d = points.shape
    if d <= 3 or d > 15 or n < 2000:
        return d <= 3
    sample = points[:: n // 200]
    spreads = np.linalg.svd(sample - sample.mean(axis=0), compute_uv=False)
    return n > 200 * 2 ** int(np.sum(spreads > spreads[0] / 10))
