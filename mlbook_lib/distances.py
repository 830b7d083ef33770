"""Squared distances between rows, in bounded memory (chapter 1)."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Matrix
from .linalg import median_and_typical_distance, row_blocks


def distance_blocks(
    queries: Matrix, points: Matrix, entries: int = 2**17
) -> Iterator[tuple[slice, Matrix]]:
    """Yield (rows, D) with D[i, j] = ‖queries[rows][i] − points[j]‖², a few queries at a time.

    With many columns, ‖q − x‖² = ‖q‖² − 2q·x + ‖x‖² is one matrix product. The sum cancels where q
    and x are close together and far from the origin, so we move the origin into the data, and
    subtract directly where it still cancels. Each D is overwritten by the next.
    """
    blocks = list(row_blocks(len(queries), len(points), entries))
    if points.shape[1] <= 6:
        yield from ((rows, cdist(queries[rows], points, "sqeuclidean")) for rows in blocks)
        return
    origin, _ = median_and_typical_distance(points, rows=15)
    x = points - origin
    # [−2q, 1, ‖q‖²] · [x, ‖x‖², 1] = ‖q − x‖²
    right = np.vstack([x.T, np.einsum("ij,ij->i", x, x), np.ones(len(x))])
    space = np.empty((blocks[0].stop, len(points)))
    for rows in blocks:
        q = queries[rows] - origin
        q_squared = np.einsum("ij,ij->i", q, q)
        left = np.column_stack([-2 * q, np.ones(len(q)), q_squared])
        D = np.matmul(left, right, out=space[: len(q)])
        for i in np.flatnonzero(D.min(axis=1) < 1e-5 * q_squared):  # five digits have been lost
            close = np.flatnonzero(D[i] < 1e-5 * q_squared[i])
            D[i, close] = cdist(queries[rows][[i]], points[close], "sqeuclidean")[0]
        yield rows, D
