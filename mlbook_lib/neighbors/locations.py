"""The two loops of k-nearest neighbours: predicting, and scoring every k by leave-one-out."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Matrix, Vector
from ..leave_one_out import copy_groups, distinct_rows, rows_to_score
from ..linalg import row_blocks
from .formulas import break_ties, places, running_means, shares, targets_by_place
from .search import Neighbours, scan, search_tree

MOST_ROWS_SCORED = 10_000


class Locations:
    """The training data: each distinct row of X, how many rows lie there, and their total Y."""

    def __init__(self, X: Matrix, Y: Matrix) -> None:
        examples, self.of_row, counts = distinct_rows(X)
        self.points, self.counts = X[examples], counts.astype(np.float64)
        self.totals: Matrix = np.column_stack([np.bincount(self.of_row, y) for y in Y.T])
        n, d = self.points.shape
        # A tree's work doubles with each column, and a scan's grows with n.
        is_thin = d <= 3 or d < np.log2(n / 200)
        self.tree = KDTree(self.points, leafsize=24) if is_thin else None

    def around(self, queries: Matrix, k: int) -> Iterator[Neighbours]:
        """Each query's k nearest locations, and one more to show whether the last is tied."""
        m = min(k + 1, len(self.points))
        for block in row_blocks(len(queries), m * self.totals.shape[1], entries=2**16):
            if self.tree:
                yield search_tree(self.tree, queries[block], m)
            else:
                yield from scan(self.points, queries[block], m)

    def means(self, queries: Matrix, k: int, vote: bool = False) -> Matrix:
        """Σ aᵢ(x) Yᵢ at each query x. In a `vote`, a tie goes to the class of the nearest row."""
        blocks = []
        for near in self.around(queries, k):
            nearer, tied = places(near.squared, near.gather(self.counts))
            share, totals = shares(nearer, tied, k), near.gather(self.totals)
            mean = np.einsum("qm,qmc->qc", share, totals) / k
            if vote:  # the first place outweighs all later ones together: 1 > 1/4 + 1/9 + …
                mean = break_ties(mean, np.einsum("qm,qmc->qc", share / (1 + nearer) ** 2, totals))
            blocks.append(mean)
        return np.vstack(blocks)


def leave_one_out_risk(locations: Locations, X: Matrix, y: Vector, Y: Matrix, most: int) -> Vector:
    """The mean squared error of each k up to `most`, predicting each row from the others.

    Y holds the outputs that are averaged, and y is the same target as one number.
    """
    groups = copy_groups(X, y)
    copies = np.bincount(groups)[groups]  # 1, unless the row was entered several times
    most = min(most, len(X) - copies.max())
    scored, errors = rows_to_score(X, y, MOST_ROWS_SCORED), np.zeros(most)
    waiting = scored
    for near in locations.around(X[scored], most + 1):
        rows, waiting = np.split(waiting, [len(near.points)])  # the rows that this block answers
        own = (near.points == locations.of_row[rows, None]) * copies[rows, None]
        counts = near.gather(locations.counts) - own  # each row is struck from its own list
        totals = near.gather(locations.totals) - own[:, :, None] * Y[rows, None]
        predictions = running_means(targets_by_place(near.squared, counts, totals, most))
        errors += ((Y[rows, None] - predictions) ** 2).sum(axis=(0, 2))
    return errors / len(scored)
