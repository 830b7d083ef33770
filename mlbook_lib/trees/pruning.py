"""Cost-complexity pruning: the subtree that minimises (mean training loss) + λ · (leaves)."""

import heapq

import numpy as np

from ..arrays import Vector
from .growing import TIE
from .structure import Tree


def critical_penalties(tree: Tree) -> Vector:
    """For each node, the least λ at which the best subtree no longer splits it.

    That is what its branch gains per split, leaving out the splits that a smaller λ removes.
    """
    critical, gains = np.zeros(len(tree.left)), (tree.gain / tree.size[0]).tolist()
    splits, left = np.flatnonzero(~tree.is_leaf).tolist(), tree.left.tolist()
    below: dict[int, list[tuple[float, float, int]]] = {}  # heaps of groups that fall together
    for node in reversed(splits):  # children before parents
        small, groups = sorted([below.pop(left[node] + side, []) for side in (0, 1)], key=len)
        for group in small:
            heapq.heappush(groups, group)
        gain, count = gains[node], 1
        while groups and -groups[0][0] >= gain / count:  # a stronger group props this split up
            _, more_gain, more_splits = heapq.heappop(groups)
            gain, count = gain + more_gain, count + more_splits
        critical[node] = gain / count
        heapq.heappush(groups, (-gain / count, gain, count))
        below[node] = groups
    for node in splits:  # no split outlives its parent
        for child in (left[node], left[node] + 1):
            critical[child] = min(critical[child], critical[node])
    return critical


def prune(tree: Tree, lam: float) -> Tree:
    """The smallest subtree that minimises (mean training loss) + λ · (leaves)."""
    split = critical_penalties(tree) > lam * (1 + TIE)  # near-equal penalties fall together
    kept = np.zeros_like(split)
    kept[0] = kept[tree.left[split]] = kept[tree.left[split] + 1] = True
    number = np.cumsum(kept) - 1
    cut = tree._replace(
        feature=np.where(split, tree.feature, 0),
        threshold=np.where(split, tree.threshold, np.inf),
        left=np.where(split, number[tree.left], number).astype(np.int32),
    )
    return Tree._make(array[kept] for array in cut)


def pruning_path(tree: Tree) -> tuple[Vector, Vector, Vector]:
    """Each λ at which the best subtree changes, from 0 up, with its leaves and mean loss."""
    critical = critical_penalties(tree)
    order = np.argsort(critical)
    rising = np.append(0, critical[order])
    lams = rising[np.append(True, rising[1:] > rising[:-1] * (1 + TIE))]
    removed = np.searchsorted(rising[1:], lams * (1 + TIE), side="right")
    lost = np.append(0, np.cumsum(tree.gain[order]))[removed]
    return lams, len(critical) - removed + 1, (tree.loss[tree.is_leaf].sum() + lost) / tree.size[0]
