"""Which rows leave-one-out scores, and which it leaves out together (chapter 1)."""

import numpy as np

from .arrays import Indices, Matrix, Vector


def distinct_rows(X: Matrix) -> tuple[Indices, Indices, Indices]:
    """An example of each distinct row, which one each row of X is, and how often each occurs."""
    rows = np.add(X, 0.0, order="C")  # −0.0 becomes 0.0, so that equal rows have equal bytes
    keys = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
    return np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]


def copy_groups(X: Matrix, y: Vector) -> Indices:
    """A number for each row, which it shares only with copies that chance cannot explain."""
    n, table = len(y), np.column_stack([X, y])
    examples, group, _ = distinct_rows(table)
    if len(examples) == n:
        return np.arange(n)
    # A value's chance of coming up again is its share of the other distinct rows.
    m, values = len(examples), (np.unique_all(column) for column in table[examples].T)
    chances = np.array([value.counts[value.inverse_indices] - 1 for value in values]) / m
    _, location, rows_there = distinct_rows(X)
    shared, varied = rows_there[location] > 1, np.bincount(location[examples])[location] > 1
    if varied.sum() > 0.1 * shared.sum():  # features repeat by design, so only y need coincide
        trials, chance = rows_there[location], chances[-1]
    else:
        trials, chance = np.full(n, n), chances.prod(axis=0)
    # The floor lets a few rows that each recur many times, such as a price list, pass as a design.
    expected = trials * np.maximum(chance, 1 / m**2)[group]
    is_copy = (np.bincount(group)[group] > 1) & (expected < 0.1)
    flukes = 3 * (1 + expected[expected < 0.1].sum())  # even unlikely matches turn up now and then
    matters = is_copy.sum() > flukes + 0.05 * n  # and a few copies cannot sway a choice
    return np.where(is_copy & matters, examples[group], np.arange(n))


def rows_to_score(X: Matrix, y: Vector, limit: int) -> Indices:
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
