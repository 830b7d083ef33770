"""Squared distances in bounded memory, and the rows that leave-one-out scores."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Indices, Matrix, Vector
from .blocks import BLOCK_ENTRIES, row_blocks
from .centring import centre_of

FEW_COLUMNS = 6  # up to here, subtracting is quicker than a matrix product
CANCELLATION = 1e-5  # a distance below this fraction of ‖q‖² has lost five digits or more
LARGEST_VALUE = 1e150  # squared, it is still a float64


def require_squarable(X: Matrix) -> None:
    """Refuse values whose squared distances are too large for a float."""
    if max(X.max(), -X.min()) > LARGEST_VALUE:
        raise ValueError(
            f"X holds a value beyond ±{LARGEST_VALUE:g}, whose squared distances would overflow. "
            "Rescale the column, or remove the value if it stands for a missing one."
        )


def query_factor(queries: Matrix, centre: Vector) -> Matrix:
    """The rows [q, ‖q‖², 1], with each q measured from the centre."""
    factor = np.empty((len(queries), len(centre) + 2))
    centred = np.subtract(queries, centre, out=factor[:, :-2])
    factor[:, -2], factor[:, -1] = np.einsum("ij,ij->i", centred, centred), 1.0
    return factor


def point_factor(points: Matrix, centre: Vector) -> Matrix:
    """The rows [−2x, 1, ‖x‖²], whose products with [q, ‖q‖², 1] are ‖q − x‖²."""
    factor = query_factor(points, centre)
    factor[:, :-2] *= -2
    factor[:, [-2, -1]] = factor[:, [-1, -2]]
    return factor


def paired_distances(queries: Matrix, points: Matrix, i: Indices, j: Indices) -> Vector:
    """‖queries[i] − points[j]‖² for each pair of indices, by subtraction."""
    squared = np.empty(len(i))
    for pairs in row_blocks(len(i), points.shape[1], BLOCK_ENTRIES // 8):
        gaps = queries.take(i[pairs], axis=0) - points.take(j[pairs], axis=0)
        squared[pairs] = np.einsum("ij,ij->i", gaps, gaps)
    return squared


def distance_blocks(
    queries: Matrix, points: Matrix, entries: int = BLOCK_ENTRIES
) -> Iterator[tuple[slice, Matrix]]:
    """Yield (rows, D), where D[i, j] = ‖queries[rows][i] − points[j]‖², a few queries at a time.

    Each D is a new array, which the caller may overwrite. With many columns it is one matrix
    product, since ‖q − x‖² = ‖q‖² − 2q·x + ‖x‖². That sum cancels when q and x are close together
    and far from the origin, so the data are centred first, and the few entries that still cancel
    are subtracted directly. Every entry keeps about ten digits, and equal rows are exactly 0 apart.
    """
    blocks = row_blocks(len(queries), len(points), entries)
    if points.shape[1] <= FEW_COLUMNS:
        queries, points = np.ascontiguousarray(queries), np.ascontiguousarray(points)
        yield from ((rows, cdist(queries[rows], points, "sqeuclidean")) for rows in blocks)
        return
    centre = centre_of(points)
    right = point_factor(points, centre).T
    for rows in blocks:
        left = query_factor(queries[rows], centre)
        squared = left @ right
        cancelled = np.flatnonzero(squared < CANCELLATION * left[:, -2:-1])
        i, j = np.divmod(cancelled, len(points))
        squared[i, j] = paired_distances(queries[rows], points, i, j)
        yield rows, squared


def leave_one_out_rows(X: Matrix, y: Vector | Indices, limit: int) -> Indices:
    """The rows to leave out in turn: all of them, or `limit` of them if there are more.

    The rows are sorted by their values and cut into `limit` equal runs, and one is taken from
    each run. Sorting forgets the order that they came in, and is the same after a shift or a
    change of units. The place within each run varies, or a regular grid would alias.
    """
    n = len(X)
    if n <= limit:
        return np.arange(n)
    order = np.lexsort((y, *X.T[::-1]))
    edges = np.arange(limit + 1) * n // limit
    return order[np.random.default_rng(0).integers(edges[:-1], edges[1:])]
