"""The formulas of k-nearest neighbours, one function each.

Arrays have a row for each query and a column for each location near it, nearest first. Training
rows with equal features share a location: `counts` says how many they are, and `totals` adds up
their targets. A last axis holds the outputs: one for a number, or an indicator for each class.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Matrix

Targets: TypeAlias = NDArray[np.float64]  # query × neighbour × output

SAME_DISTANCE = 1e-10  # relative, so that 0.3 − 0.2 ties with 0.2 − 0.1 as it does on paper


def places(squared: Matrix, counts: Matrix) -> tuple[Matrix, Matrix]:
    """uᵢ and tᵢ: how many rows are nearer than each neighbour, and how many are just as near."""
    so_far = counts.cumsum(axis=1)
    steps_up = squared[:, 1:] > squared[:, :-1] * (1 + SAME_DISTANCE)
    if steps_up.all():  # no ties
        return so_far - counts, counts
    # The count where a tie starts is carried forwards, and the count where it ends backwards.
    at_start, at_end = np.zeros_like(so_far), so_far.copy()
    at_start[:, 1:] = so_far[:, :-1] * steps_up
    at_end[:, :-1][~steps_up] = np.inf
    nearer = np.maximum.accumulate(at_start, axis=1)
    return nearer, np.minimum.accumulate(at_end[:, ::-1], axis=1)[:, ::-1] - nearer


def shares(nearer: Matrix, tied: Matrix, k: int) -> Matrix:
    """k·aᵢ(x): the tied rows divide the places still free, at most one each."""
    return np.clip((k - nearer) / tied, 0, 1)


def break_ties(votes: Matrix, closeness: Matrix) -> Matrix:
    """Move less than 10⁻⁹ among the classes that share the lead, towards the closest of them."""
    leads = votes >= votes.max(axis=1, keepdims=True) - 1e-12
    by_closeness = leads * closeness / (leads * closeness).sum(axis=1, keepdims=True)
    evenly = leads / leads.sum(axis=1, keepdims=True)
    return votes + 1e-9 * (by_closeness - evenly)


def targets_by_place(squared: Matrix, counts: Matrix, totals: Targets, most: int) -> Targets:
    """The target in each of the first `most` places. Tied rows fill theirs with their mean."""
    nearer, tied = places(squared, counts)
    first = np.flatnonzero(np.diff(nearer + tied, axis=1, prepend=0) > 0)  # where each tie starts
    tie_totals = np.add.reduceat(totals.reshape(counts.size, -1), first)
    nearer, tied = nearer.take(first), tied.take(first)
    filled = np.clip(most - nearer, 0, tied).astype(int)
    return np.repeat(tie_totals / tied[:, None], filled, axis=0).reshape(len(counts), most, -1)


def running_means(targets: Targets) -> Targets:
    """(y₁ + … + yₖ) / k for every k, from each query's targets, nearest first."""
    k = np.arange(1, targets.shape[1] + 1)
    return targets.cumsum(axis=1) / k[:, None]
