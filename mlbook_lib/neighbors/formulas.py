"""The formulas of k-nearest neighbours, one function each.

Arrays have a row for each query and a column for each location near it, nearest first. Training
rows with equal features share a location: `counts` says how many they are, and `totals` adds up
their targets. A last axis holds the outputs: one for a number, or an indicator for each class.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Mask, Matrix, Vector

Targets: TypeAlias = NDArray[np.float64]  # query × neighbour × output

SAME_DISTANCE = 1e-10  # relative, so that 0.3 − 0.2 ties with 0.2 − 0.1 as it does on paper
TIE_BREAK = 1e-9


def places(squared: Matrix, counts: Indices) -> tuple[Indices, Indices]:
    """How many training rows are nearer than each neighbour, and how many are just as near."""
    starts = np.ones(squared.shape, dtype=bool)
    starts[:, 1:] = squared[:, 1:] > squared[:, :-1] * (1 + SAME_DISTANCE)
    before = counts.cumsum(axis=1) - counts
    if starts.all():
        return before, counts
    tie = starts.cumsum() - 1  # equally distant neighbours get the same number
    tied = np.bincount(tie, counts.ravel()).astype(np.intp)
    return before[starts][tie].reshape(counts.shape), tied[tie].reshape(counts.shape)


def shares(nearer: Indices, tied: Indices, k: int) -> Matrix:
    """k·aᵢ(x): the tied rows divide the places still free, at most one each."""
    return np.clip((k - nearer) / tied, 0, 1)


def break_ties(votes: Matrix, closeness: Matrix) -> Matrix:
    """Move less than 10⁻⁹ among the classes that share the lead, towards the closest of them."""
    leads = votes >= votes.max(axis=1, keepdims=True) - 1e-12
    by_closeness = leads * closeness / (leads * closeness).sum(axis=1, keepdims=True)
    evenly = leads / leads.sum(axis=1, keepdims=True)
    return votes + TIE_BREAK * (by_closeness - evenly)


def targets_by_place(squared: Matrix, counts: Indices, totals: Targets, most: int) -> Targets:
    """The target in each of the first `most` places. Tied rows fill theirs with their mean."""
    nearer, tied = places(squared, counts)
    first = np.flatnonzero(np.diff(nearer + tied, axis=1, prepend=0) > 0)  # where each tie starts
    tie_totals = np.add.reduceat(totals.reshape(counts.size, -1), first)
    nearer, tied = nearer.take(first), tied.take(first)
    by_place = np.repeat(tie_totals / tied[:, None], np.clip(most - nearer, 0, tied), axis=0)
    return by_place.reshape(len(counts), most, -1)


def running_means(targets: Targets) -> Targets:
    """(y₁ + … + yₖ) / k for every k, from each query's targets, nearest first."""
    k = np.arange(1, targets.shape[1] + 1)
    return targets.cumsum(axis=1) / k[:, None]


def leave_one_out_errors(
    squared: Matrix, counts: Indices, totals: Targets, own: Mask, Y: Matrix, most: int
) -> Vector:
    """The total squared error for k = 1, …, most. `own` marks each row in its own list."""
    own_target = own[..., None] * Y[:, None]
    others = targets_by_place(squared, counts - own, totals - own_target, most)
    return ((Y[:, None] - running_means(others)) ** 2).sum(axis=(0, 2))
