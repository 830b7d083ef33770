"""Trees, against a builder that tries every split and a search over every subtree."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy
from sklearn.model_selection import KFold, cross_val_score

from mlbook_lib import DecisionTreeClassifier, DecisionTreeRegressor
from mlbook_lib.datasets import load_xy
from mlbook_lib.trees import building

LOSSES = {
    "squared": lambda y: len(y) * np.var(y),
    "gini": lambda y: len(y) * np.mean(y[:, None] != y),
    "entropy": lambda y: len(y) * entropy(np.bincount(y)),
}


def make(criterion, **settings):
    if criterion == "squared":
        return DecisionTreeRegressor(**settings)
    return DecisionTreeClassifier(criterion=criterion, **settings)


def mixed(rng, n, criterion):
    """A continuous, a tied, a mostly zero and a constant column."""
    sparse = rng.exponential(size=n) * (rng.random(n) < 0.3)
    X = np.column_stack([rng.normal(size=n), rng.integers(4, size=n), sparse, np.ones(n)])
    y = X @ [1, -0.7, 1, 1] + rng.normal(size=n)
    return X, y if criterion == "squared" else np.digitize(y, [-0.5, 1])


def brute_force(X, y, loss, depth, min_leaf, levels):
    """(size, loss, feature, threshold) for each node, parent first and then left to right."""
    candidates = []
    if depth and np.ptp(y):
        for j, column in enumerate(X.T):
            cuts = []
            for low, high in itertools.pairwise(np.unique(column)):
                left = column <= low
                if min_leaf <= left.sum() <= len(y) - min_leaf:
                    after = round(loss(y[left]) + loss(y[~left]), 9)
                    gap = np.mean((low < levels[j]) & (levels[j] <= high))
                    cuts.append((after, (low + high) / 2, gap))
            candidates += [(after, -gap, j, t) for after, t, gap in sorted(cuts)[:1]]
    if not candidates:
        return [(len(y), loss(y), 0, np.inf)]
    _, _, j, t = min(candidates)
    sides = (X[:, j] <= t, X[:, j] > t)
    below = [brute_force(X[side], y[side], loss, depth - 1, min_leaf, levels) for side in sides]
    return [(len(y), loss(y), j, t), *below[0], *below[1]]


def walk(tree, node=0):
    here = [(tree.size[node], tree.loss[node], tree.feature[node], tree.threshold[node])]
    if tree.left[node] == node:
        return here
    return here + walk(tree, tree.left[node]) + walk(tree, tree.left[node] + 1)


@pytest.mark.parametrize("criterion", LOSSES)
@pytest.mark.parametrize(("n", "depth", "min_leaf"), [(50, 99, 1), (60, 99, 4), (300, 2, 1)])
def test_every_split_is_the_best_of_all(rng, criterion, n, depth, min_leaf):
    X, y = mixed(rng, n, criterion)
    expected = brute_force(X, y, LOSSES[criterion], depth, min_leaf, list(map(np.unique, X.T)))
    model = make(criterion, max_depth=depth, min_samples_leaf=min_leaf).fit(X, y)
    assert_allclose(walk(model.tree_), expected, atol=1e-10)


@pytest.mark.parametrize("n", [10, 70_000])
def test_a_step_is_found_among_any_number_of_distinct_values(rng, n):
    x = rng.permutation(n)[:, None]
    for step in (n // 3, n - 2):
        tree = DecisionTreeRegressor().fit(x, x[:, 0] > step).tree_
        assert (len(tree.left), tree.threshold[0]) == (3, step + 0.5)


def test_a_leaf_predicts_the_mean_or_the_shares_of_its_rows(rng):
    X, y = mixed(rng, 103, "squared")
    model = DecisionTreeRegressor(max_depth=3).fit(X, y)
    assert_allclose(model.predict(X), pd.Series(y).groupby(model.apply(X)).transform("mean"))
    assert (model.depth_, model.n_leaves_) == (3, len(set(model.apply(X))))
    labels = np.digitize(y, [-1, 1])
    model = DecisionTreeClassifier(max_depth=3).fit(X, labels)
    shares = pd.get_dummies(labels).groupby(model.apply(X)).transform("mean")
    assert_allclose(model.predict_proba(X), shares)


def test_a_query_on_the_threshold_goes_left():
    model = DecisionTreeRegressor().fit([[0], [2]], [5, 7])
    assert_array_equal(model.predict([[1], [np.nextafter(1, 2)], [-1e99], [1e99]]), [5, 7, 5, 7])


def test_the_bare_tree_never_reads_outside_its_input():
    tree = DecisionTreeRegressor().fit([[0, 0], [0, 1]], [5, 7]).tree_
    with pytest.raises(ValueError, match="X lacks"):
        tree.predict(np.zeros((3, 1)))


ONE_UP = np.nextafter(1, 2)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (1.7e9 + np.array([0, 10, 20, 30]), [0, 0, 1, 1]),
        (range(8), 1e9 + np.repeat([0, 1], 4)),
        (range(4), [0, 0, 1e-100, 1e-100]),
        ([ONE_UP, np.nextafter(ONE_UP, 2)], [0, 1]),
        ([1e99, 1.7e99], [0, 1]),
        ([0, 5e-324, 1], [0, 1, 1]),
    ],
)
def test_one_cut_fits_a_step_at_any_scale(x, y):
    X = np.reshape(x, (-1, 1))
    assert_array_equal(DecisionTreeRegressor(max_depth=1).fit(X, y).predict(X), y)


def test_small_steps_are_found_beside_a_huge_one():
    X, y = np.arange(8)[:, None], np.repeat([0.1, 0.3, 1e12, 1e12 + 1], 2)
    model = DecisionTreeRegressor().fit(X, y)
    assert_array_equal(model.predict(X), y)
    assert model.n_leaves_ == 4


def test_equal_targets_are_not_split():
    assert DecisionTreeRegressor().fit(np.arange(7)[:, None], np.full(7, 0.1)).n_leaves_ == 1


@pytest.mark.parametrize("criterion", LOSSES)
def test_xor_is_fitted_though_the_first_cut_gains_nothing(criterion):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert_array_equal(make(criterion).fit(X, y).predict(X), y)
    assert make(criterion, lam=0.01).fit(X, y).n_leaves_ == 4


def test_rounding_does_not_choose_between_equal_splits(rng):
    X, y = rng.normal(size=(500, 6)), rng.normal(size=500)
    order = rng.permutation(500)
    first, second = (DecisionTreeRegressor().fit(X[i], y[i]).tree_ for i in (order, order[::-1]))
    assert_array_equal(first.threshold, second.threshold)


def test_running_sums_of_entropy_terms_are_exact(rng):
    term = building.presort(np.zeros((10_000, 1)), np.arange(10_000) % 2, "entropy").term
    others = rng.integers(5000, size=1000)
    assert_array_equal((term[5000] + term[others]) - term[5000], term[others])


def test_of_two_identical_features_the_first_is_used():
    assert DecisionTreeRegressor().fit([[0, 0], [1, 1]], [0, 1]).tree_.feature[0] == 0


def test_a_tie_between_features_goes_to_the_wider_gap_in_either_order():
    X, y = np.array([[0, 0, 0], [1, 3, 0], [2, 1, 1], [3, 2, 1]]), [0, 1, 9, 9]
    for order in ([0, 1, 2], [2, 1, 0]):
        tree = DecisionTreeRegressor().fit(X[:, order], y).tree_
        assert [order[j] for j in tree.feature[:2]] == [2, 1]


def test_a_very_deep_tree_can_be_grown_pruned_and_pickled():
    X, y = np.arange(3000)[:, None], np.arange(3000) % 2
    model = pickle.loads(pickle.dumps(DecisionTreeClassifier(lam=1e-9).fit(X, y)))
    assert model.depth_ == 2999
    assert_array_equal(model.predict(X), y)


def all_subtrees(tree, node=0):
    """(total loss, leaves) for every way to prune the branch."""
    options = [(tree.loss[node], 1)]
    if tree.left[node] != node:
        left, right = (all_subtrees(tree, tree.left[node] + side) for side in (0, 1))
        options += [(a + b, i + j) for (a, i), (b, j) in itertools.product(left, right)]
    return options


@pytest.mark.parametrize("criterion", LOSSES)
@pytest.mark.parametrize("seed", range(4))
def test_pruning_finds_the_smallest_best_subtree(criterion, seed):
    X, y = mixed(np.random.default_rng(seed), 60, criterion)
    full = make(criterion, max_depth=4).fit(X, y)
    options, path = all_subtrees(full.tree_), full.pruning_path()

    def best(lam):
        return min(options, key=lambda o: (round(o[0] / 60 + lam * o[1], 11), o[1]))

    for lam, leaves, loss in path.itertuples(index=False):
        assert_allclose((60 * loss, leaves), best(lam), atol=1e-9)
    assert path["leaves"].iloc[-1] == 1
    assert (np.diff(path["leaves"]) < 0).all()
    for lam in np.outer(path["lam"][1:], [0.999, 1, 1.001]).ravel():
        model = full.pruned(lam)
        leaves = model.apply(X)
        loss = sum(LOSSES[criterion](y[leaves == leaf]) for leaf in set(leaves))
        assert_allclose((loss, model.n_leaves_), best(lam), atol=1e-9)
        assert_array_equal(make(criterion, max_depth=4, lam=lam).fit(X, y).apply(X), leaves)
    assert full.lam == 0
    with pytest.raises(ValueError, match="lam"):
        model.pruned(0)


def test_pruning_a_tree_of_pure_noise_agrees_with_recursion(rng):
    """Here weak splits often lead to strong ones, several levels down."""
    full = DecisionTreeRegressor().fit(rng.normal(size=(300, 2)), rng.normal(size=300))
    tree = full.tree_

    def best(node, lam):
        leaf = (tree.loss[node] / 300 + lam, 1)
        if tree.left[node] == node:
            return leaf
        (a, i), (b, j) = best(tree.left[node], lam), best(tree.left[node] + 1, lam)
        return min(leaf, (a + b, i + j))

    for lam in np.geomspace(1e-4, 0.05, 60):
        assert full.pruned(lam).n_leaves_ == best(0, lam)[1]


def test_a_split_that_gains_only_rounding_error_adds_no_step_to_the_path():
    X, y = np.repeat([0, 1], 3)[:, None], [0.1, 0.7, 0.3, 0.3, 0.1, 0.7]
    assert DecisionTreeRegressor().fit(X, y).pruning_path()["leaves"].tolist() == [1]


@pytest.mark.parametrize(("name", "kind"), [("spam", "Classifier"), ("concrete", "Regressor")])
def test_held_out_scores_match_scikit_learns(name, kind):
    X, y = (part.to_numpy() for part in load_xy(name))
    ours = make("gini" if name == "spam" else "squared", min_samples_leaf=3)
    peer = getattr(sklearn.tree, f"DecisionTree{kind}")(min_samples_leaf=3, random_state=0)
    folds = KFold(5, shuffle=True, random_state=0)
    a, b = (cross_val_score(model, X, y, cv=folds) for model in (ours, peer))
    assert abs(a.mean() - b.mean()) < 2 * b.std(ddof=1) / np.sqrt(5)


def test_requests_past_the_limits_are_refused():
    for y in ([0, 1e200], [0, 1e-200]):
        with pytest.raises(ValueError, match=r"y reaches .* units"):
            DecisionTreeRegressor().fit([[0], [1]], y)
    with pytest.raises(ValueError, match="use a regressor"):
        DecisionTreeClassifier().fit(np.zeros((30_000, 1)), np.arange(30_000) // 3)


def test_huge_limits_are_no_limits():
    X, y = [[0], [1]], [0, 1]
    assert DecisionTreeRegressor(max_depth=10**18).fit(X, y).n_leaves_ == 2
    assert DecisionTreeRegressor(min_samples_leaf=2**63 - 1).fit(X, y).n_leaves_ == 1
