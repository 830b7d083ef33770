"""Finding the nearest training rows, exactly and in bounded memory."""

from collections.abc import Iterator
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ..arrays import Indices, Mask, Matrix
from ..distances import distance_blocks
from .formulas import SAME_DISTANCE


class Neighbours(NamedTuple):
    """For a block of queries: the nearest points, in order, and their squared distances.

    A list may end in the middle of a tie. `rest` marks the points that each such list cut off.
    """

    points: Indices
    squared: Matrix
    rest: Any  # a row for each list that ends in a tie, and a column for each point

    def gather(self, values: Matrix) -> Matrix:
        """Each neighbour's values. The last also takes those of the points that were cut off."""
        listed = values[self.points]
        listed[ends_in_a_tie(self.squared), -1] += self.rest @ values
        return listed


def ends_in_a_tie(squared: Matrix) -> Mask:
    """Whether the last two neighbours in each list are equally far."""
    return np.any(squared[:, -1:] <= squared[:, -2:-1] * (1 + SAME_DISTANCE), axis=1)


def scan(points: Matrix, queries: Matrix, m: int) -> Iterator[Neighbours]:
    """The m nearest points, from the distances to all of them."""
    for _, D in distance_blocks(queries, points, entries=max(2**20, 32 * len(points))):
        nearest = smallest(D, m)
        squared = np.take_along_axis(D, nearest, axis=1)
        np.put_along_axis(D, nearest, np.inf, axis=1)
        cut = ends_in_a_tie(squared)
        yield Neighbours(nearest, squared, D[cut] <= squared[cut, -1:] * (1 + SAME_DISTANCE))


def smallest(D: Matrix, m: int) -> Indices:
    """The columns of each row's m smallest entries, in order.

    The columns are dealt into groups. Only the m groups with the smallest minima need be sorted.
    """
    q, n = D.shape
    size = 1 + isqrt(n // m) // 2
    groups = n // size
    if size == 1:
        return D.argsort(axis=1)[:, :m]
    minima = D[:, : size * groups].reshape(q, size, groups).min(axis=1)
    best = minima.argpartition(m - 1, axis=1)[:, :m]
    left_over = np.tile(np.arange(size * groups, n), (q, 1))
    shortlist = np.hstack([best + groups * i for i in range(size)] + [left_over])
    order = np.take_along_axis(D, shortlist, axis=1).argsort(axis=1)[:, :m]
    return np.take_along_axis(shortlist, order, axis=1)


def search_tree(tree: KDTree, queries: Matrix, m: int) -> Neighbours:
    """The m nearest points, from a k-d tree, which skips most of them if there are few columns."""
    distances, nearest = (array.reshape(-1, m) for array in tree.query(queries, m))
    cut = ends_in_a_tie(distances**2)
    within = tree.query_ball_point(queries[cut], distances[cut, -1] * np.sqrt(1 + SAME_DISTANCE))
    return Neighbours(nearest, distances**2, marks(within, tree.n) > marks(nearest[cut], tree.n))


def marks(lists: Any, n: int) -> csr_array:
    """A sparse matrix of n columns, with ones in the columns that each row's list names."""
    columns = np.concatenate([np.arange(0), *lists])
    starts = np.cumsum([0, *map(len, lists)])
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(lists), n))
