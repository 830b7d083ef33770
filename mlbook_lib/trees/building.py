"""Sorting the training data once, and building a tree from it."""

import numpy as np
from scipy.special import xlogy

from ..arrays import Indices, Matrix, Vector
from ..compiling import compiled
from .growing import ENTROPY, GINI, SQUARED_ERROR, Rows, Rules, Sample, Training, grow
from .structure import Tree

CLASS_CRITERIA = {"gini": GINI, "entropy": ENTROPY}


def presort(X: Matrix, y: Vector | Indices, criterion: str = "squared") -> Training:
    """Sort the rows by each feature. With a criterion for classes, y numbers them from 0."""
    columns = np.array(X.T, order="C")
    order, ranks = np.empty(columns.shape, np.uint32), np.empty(columns.shape)
    for j, x in enumerate(columns):
        order[j] = rows = x.argsort()
        steps = np.cumsum(np.diff(x[rows], prepend=-np.inf) > 0)
        ranks[j, rows] = steps / steps[-1]
    if criterion == "squared":
        return Training(columns, order, ranks, SQUARED_ERROR, y.astype(float), 1, np.empty(0))
    counts = np.arange(len(X) + 1.0)
    term = counts**2 if criterion == "gini" else xlogy(counts, counts)
    # Round the terms to multiples of one step, so that adding and subtracting them is exact.
    term = np.round(term / np.spacing(term[-1])) * np.spacing(term[-1])
    code, classes = CLASS_CRITERIA[criterion], int(y.max()) + 1
    return Training(columns, order, ranks, code, y.astype(float), classes, term)


@compiled
def sample_orders(order: Rows, repeats: Indices) -> Rows:
    """Each feature's order without the rows that the sample missed, and room for a second copy."""
    orders = np.empty((2, len(order), np.count_nonzero(repeats) + 1), np.uint32)
    for j in range(len(order)):
        kept = 0
        for row in order[j]:
            orders[0, j, kept] = row  # a missed row is overwritten by the next
            kept += repeats[row] > 0
    return orders


def build_tree(
    data: Training, rules: Rules, repeats: Indices, features: Indices, rng: np.random.Generator
) -> Tree:
    """Grow a tree on `repeats[i]` copies of each row i, using only the given features."""
    n, m, orders = len(repeats), np.count_nonzero(repeats), sample_orders(data.order, repeats)
    room = 2 * min(m, 2 ** min(rules.max_depth, 32))  # more than the nodes can need
    (feature, left), (threshold, size, loss) = np.empty((2, room), np.int32), np.empty((3, room))
    tree = Tree(feature, threshold, left, size, loss, np.empty((room, data.n_outputs)))

    (counts, moved), (residual, gains) = np.empty((2, data.n_outputs), np.uint32), np.empty((2, n))
    goes_left, waiting = np.empty(n, bool), np.empty((room, 4), int)
    space = residual, counts, moved, gains, goes_left, waiting
    sample = Sample(repeats.astype(np.uint32), features, rng, orders, *space)

    waiting[0], n_nodes, n_waiting = (0, 0, m, 0), 1, 1  # the root
    while n_waiting:
        n_nodes, n_waiting = grow(tree, n_nodes, n_waiting, data, sample, rules)
    return Tree._make(array[:n_nodes].copy() for array in tree)
