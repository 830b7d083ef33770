"""Nearest points among many columns: a fast rough pass over all of them, then an exact one."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Matrix
from ..blocks import row_blocks
from ..centring import centre_of
from ..distances import paired_distances, point_factor, query_factor
from .formulas import SAME_DISTANCE

Rough: TypeAlias = NDArray[np.floating]

QUERIES_AT_ONCE = 256  # enough for the matrix product to run at speed
ROUGH_ENTRIES = 2**22  # but their products may take only 16 MB
LARGEST_GROUP = 32
FEW_POINTS = 600  # up to here, a product in float64 costs less than subtracting the shortlist


class Scan:
    """Products in float32 make a shortlist, which subtraction in float64 then puts in order.

    The shortlist allows for the worst that rounding can do, so the result is exact. Products in
    float64 are the fallback, and most of them are accurate enough to need no subtraction.
    """

    def __init__(self, points: Matrix) -> None:
        self._points, self._centre = points, centre_of(points[:: len(points) // 15 + 1])
        self._right: Rough = point_factor(points, self._centre).T
        if len(points) > FEW_POINTS:
            self._unit_square = self._right[-1].max() or 1.0
            self._right = _single(self._right.T, self._unit_square, square=-1).T

    def nearest(self, queries: Matrix, m: int) -> tuple[Matrix, Indices]:
        """Each query's m nearest points and their ties, in order: squared distances, indices.

        Farther points or infinite distances end each list, unless its ties fill all 3m + 1 places.
        """
        n, right = len(self._points), self._right
        shape = len(queries), 3 * m + 1
        squared, index = np.full(shape, np.inf), np.zeros(shape, np.intp)
        row_length = max(n, len(right))
        entries = min(ROUGH_ENTRIES, QUERIES_AT_ONCE * row_length)
        for rows in row_blocks(len(queries), row_length, entries):
            i, j, values = self._shortlist(queries[rows], right, m)
            _fill_in_order(squared[rows], index[rows], i, j, values)
            if right.dtype == np.float32 and len(i) > len(index[rows]) * (4 * m + n / 100):
                right = point_factor(self._points, self._centre).T  # to see in a distant cluster
        ties = (squared[:, m:] <= squared[:, m - 1 : m] * (1 + SAME_DISTANCE)).any(axis=0).sum()
        return squared[:, : m + ties + 1], index[:, : m + ties + 1]

    def _shortlist(self, queries: Matrix, right: Rough, m: int) -> tuple[Indices, Indices, Rough]:
        """Pairs (query, point) that include each query's m nearest, and their squared distances."""
        left = query_factor(queries, self._centre)
        if right.dtype == np.float32:
            i, j, _ = _candidates(_single(left, self._unit_square, square=-2), right, m)
            return i, j, paired_distances(queries, self._points, i, j)
        i, j, values = _candidates(left, right, m)
        doubtful = _error(values, left[i, -2], len(right)) > SAME_DISTANCE / 10 * values
        values[doubtful] = paired_distances(queries, self._points, i[doubtful], j[doubtful])
        return i, j, values


def _single(factor: Matrix, unit_square: float, square: int) -> Rough:
    """The factor in float32, in a unit that keeps it in range. Column `square` is ‖x‖² or ‖q‖²."""
    # Only the order along a query's row matters, so a far query can be scaled down further.
    shrink = 1 / np.maximum(factor[:, square], unit_square)
    single = np.empty(factor.shape, np.float32)
    np.multiply(factor[:, :-2], np.sqrt(unit_square) * shrink[:, None], out=single[:, :-2])
    single[:, square], single[:, -3 - square] = factor[:, square] * shrink, unit_square * shrink
    return single


def _candidates(left: Rough, right: Rough, m: int) -> tuple[Indices, Indices, Rough]:
    """The pairs, in order of query, that rounding leaves in the running, and their products."""
    terms, n = right.shape
    size = int(np.clip(np.sqrt(n / m) / 2, 1, LARGEST_GROUP))
    rough = np.empty((len(left), size * -(-n // size)), right.dtype)
    np.matmul(left, right, out=rough[:, :n])
    rough[:, n:] = np.inf
    # m groups each hold a point within the m-th smallest of the groups' minima.
    groups = rough.reshape(len(left), size, -1)
    minima = groups.min(axis=1)
    last = np.partition(minima, m - 1, axis=1)[:, m - 1]
    reach = (last + 2 * _error(last, left[:, -2], terms)) * (1 + SAME_DISTANCE)
    i, group = np.divmod(np.flatnonzero(minima <= reach[:, None]), minima.shape[1])
    members = groups[i, :, group]
    kept = np.flatnonzero(members <= reach[i, None])
    pair, member = np.divmod(kept, size)
    return i[pair], member * minima.shape[1] + group[pair], members.take(kept)


def _error(rough: Rough, query_square: Rough, terms: int) -> Rough:
    """The most that rounding can have changed a rough r².

    It is less than (terms + 1)ε(‖q‖ + ‖x‖)², where ‖x‖ ≤ ‖q‖ + r, plus what underflows.
    """
    limits = np.finfo(rough.dtype)
    return (terms + 1) * (limits.eps * (8 * query_square + 2 * np.abs(rough)) + limits.tiny)


def _fill_in_order(squared: Matrix, index: Indices, i: Indices, j: Indices, values: Rough) -> None:
    """Write each query's pairs along its row, nearest first, as far as there is room."""
    lengths = np.bincount(i)
    table = np.full((len(lengths), lengths.max()), np.inf)
    is_used = np.arange(table.shape[1]) < lengths[:, None]
    table[is_used] = values
    chosen = table.argsort(axis=1)[:, : index.shape[1]] + (lengths.cumsum() - lengths)[:, None]
    width = chosen.shape[1]
    np.copyto(squared[:, :width], values.take(chosen, mode="clip"), where=is_used[:, :width])
    index[:, :width] = j.take(chosen, mode="clip")
