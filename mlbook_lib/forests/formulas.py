"""Growing randomised trees, averaging them, and asking what they use."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Indices, Mask, Matrix, Vector
from ..trees.building import build_tree
from ..trees.growing import Rules, Training
from ..trees.structure import Tree

Error: TypeAlias = Callable[[Matrix, np.ndarray], float]


class Member(NamedTuple):
    """A tree of a forest, and which training rows it never saw."""

    tree: Tree
    out_of_bag: Mask


def bootstrap_repeats(n: int, rng: np.random.Generator) -> Indices:
    """How many times each of n rows comes up in n draws with replacement."""
    return np.bincount(rng.integers(n, size=n), minlength=n)


def grow_member(
    data: Training, rules: Rules, bootstrap: bool, draw: str, rng: np.random.Generator
) -> Member:
    """One tree on a resample of the rows, with features drawn at each split or once for all."""
    d, n = data.columns.shape
    repeats = bootstrap_repeats(n, rng) if bootstrap else np.ones(n, np.intp)
    features = rng.choice(d, rules.max_features, replace=False) if draw == "tree" else np.arange(d)
    return Member(build_tree(data, rules, repeats, features, rng), out_of_bag=repeats == 0)


def average(trees: Sequence[Tree], X: Matrix) -> Matrix:
    """(1/T) Σₜ fₜ(x) for each row x of X."""
    return np.asarray(sum(tree.predict(X) for tree in trees)) / len(trees)


def out_of_bag_average(members: Sequence[Member], X: Matrix) -> Matrix:
    """Each training row's mean prediction by the trees that never saw it; NaN if all did."""
    total, voters = np.zeros((len(X), members[0].tree.value.shape[1])), np.zeros(len(X))
    for tree, out_of_bag in members:
        total[out_of_bag] += tree.predict(X[out_of_bag])
        voters += out_of_bag
    return total / np.where(voters > 0, voters, np.nan)[:, None]


def permutation_importance(
    member: Member, X: Matrix, y: np.ndarray, error: Error, rng: np.random.Generator
) -> Vector:
    """The rise in one tree's out-of-bag error when each feature in turn is shuffled."""
    tree, unseen, truth = member.tree, X[member.out_of_bag], y[member.out_of_bag]
    intact, rise = error(tree.predict(unseen), truth), np.zeros(X.shape[1])
    for j in np.unique(tree.feature[~tree.is_leaf]):  # an unused feature cannot matter
        column = unseen[:, j].copy()
        unseen[:, j] = rng.permutation(column)
        rise[j] = error(tree.predict(unseen), truth) - intact
        unseen[:, j] = column
    return rise


def impurity_importance(trees: Sequence[Tree], d: int) -> Vector:
    """Each feature's share of the training loss that the splits remove. It flatters noise."""
    removed = np.sum([np.bincount(tree.feature, tree.gain, minlength=d) for tree in trees], axis=0)
    return removed / (removed.sum() or 1)


def squared_error(values: Matrix, y: np.ndarray) -> float:
    """The mean of (prediction − y)²."""
    return float(np.mean((values[:, 0] - y) ** 2))


def balanced_error(shares: Matrix, codes: np.ndarray) -> float:
    """The share of a row's leaf in wrong classes, averaged within each class, then over them."""
    wrong, sizes = 1 - shares[np.arange(len(codes)), codes], np.bincount(codes)
    return float(np.sum(wrong / sizes[codes]) / np.count_nonzero(sizes))
