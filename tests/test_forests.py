"""Forests, against trees fitted to real resamples and votes counted row by row."""

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn.ensemble
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import train_test_split

from mlbook_lib import (
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mlbook_lib.datasets import load_xy
from mlbook_lib.forests import bootstrap_repeats, impurity_importance
from mlbook_lib.trees.building import build_tree, presort
from mlbook_lib.trees.growing import Rules


@pytest.fixture
def data(rng):
    X = rng.normal(size=(120, 6))
    return X, X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=120)


def follow(tree, x):
    node = 0
    while tree.left[node] != node:
        node = tree.left[node] + (0 if x[tree.feature[node]] <= tree.threshold[node] else 1)
    return tree.value[node]


@pytest.mark.parametrize("criterion", ["squared", "gini", "entropy"])
@pytest.mark.parametrize("sparse", [False, True])
def test_repeats_grow_the_same_tree_as_copied_rows(data, rng, criterion, sparse):
    X, y = data
    X = X * (X > 1) if sparse else X
    repeats = bootstrap_repeats(len(y), rng)

    def grow(rows, repeats):
        target = y if criterion == "squared" else np.digitize(y, [-1, 1])
        training, rng = presort(X[rows], target[rows], criterion), np.random.default_rng(0)
        return build_tree(training, Rules(3, True, 99, 3), repeats, np.arange(6), rng)

    rows = np.arange(len(y))
    weighted, copied = grow(rows, repeats), grow(rows.repeat(repeats), np.ones_like(rows))
    for ours, expected in zip(weighted, copied, strict=True):
        assert_allclose(ours, expected, atol=1e-10)


def test_a_resample_has_n_rows_and_misses_each_with_the_right_probability(rng):
    repeats = np.array([bootstrap_repeats(4, rng) for _ in range(5000)])
    assert (repeats.sum(axis=1) == 4).all()
    assert_allclose((repeats == 0).mean(axis=0), 0.75**4, atol=0.025)


@pytest.mark.parametrize("forest", [RandomForestRegressor, RandomForestClassifier])
def test_predictions_and_out_of_bag_predictions_are_means_of_the_right_trees(data, forest):
    X, y = data
    classifies = forest is RandomForestClassifier
    y = np.digitize(y, [-1, 1]) if classifies else y
    model = forest(25, max_depth=4, random_state=0).fit(X, y)
    votes = np.array([[follow(tree, x) for x in X] for tree in model.trees_])
    unseen = np.array([member.out_of_bag for member in model.members_])
    expected = np.array([votes[unseen[:, i], i].mean(axis=0) for i in range(len(y))])
    assert len(votes) == 25
    if classifies:
        assert_allclose(model.predict_proba(X), votes.mean(axis=0))
        assert_allclose(model.oob_proba_, expected)
        assert_allclose(model.oob_score_, np.mean(expected.argmax(axis=1) == y))
    else:
        assert_allclose(model.predict(X), votes.mean(axis=0)[:, 0])
        assert_allclose(model.oob_prediction_, expected[:, 0])
        assert_allclose(model.oob_score_, 1 - np.mean((expected[:, 0] - y) ** 2) / y.var())


def test_a_tree_memorises_exactly_the_rows_in_its_bag(data):
    X, y = data
    for tree, out_of_bag in RandomForestRegressor(5, random_state=0).fit(X, y).members_:
        assert_array_equal(tree.predict(X)[:, 0] != y, out_of_bag)


def test_rows_never_out_of_bag_are_nan_and_left_out_of_the_score():
    x = np.arange(30)
    model = RandomForestRegressor(2, random_state=0).fit(x[:, None], 100 + x)
    always_seen = ~model.members_[0].out_of_bag & ~model.members_[1].out_of_bag
    assert always_seen.any()
    assert_array_equal(np.isnan(model.oob_prediction_), always_seen)
    assert model.oob_score_ > 0.9


def test_without_resampling_there_is_no_out_of_bag_score(data):
    model = RandomForestRegressor(3, bootstrap=False).fit(*data)
    assert_allclose(model.predict(data[0]), data[1])
    with pytest.raises(AttributeError, match="bootstrap=True"):
        _ = model.oob_score_


@pytest.mark.parametrize("draw", ["split", "tree"])
def test_the_best_feature_wins_the_root_as_often_as_it_is_drawn(rng, draw):
    X = rng.normal(size=(40, 5))
    for j in (0, 4):
        settings = {"max_features": 2, "max_depth": 1, "draw": draw, "random_state": j}
        model = RandomForestClassifier(1000, **settings).fit(X, X[:, j] > 0)
        assert abs(np.mean([tree.feature[0] == j for tree in model.trees_]) - 2 / 5) < 0.05


def test_only_drawing_at_each_split_lets_a_tree_use_more_features(data):
    def used(draw):
        model = RandomForestRegressor(10, max_features=2, draw=draw, random_state=0).fit(*data)
        return {len(set(tree.feature[~tree.is_leaf])) for tree in model.trees_}

    assert (used("tree"), used("split")) == ({2}, {6})


def test_constant_features_do_not_stop_a_tree():
    X, y = np.column_stack([np.zeros((20, 50)), np.arange(20)]), np.arange(20)
    model = RandomForestRegressor(3, max_features=1, bootstrap=False, random_state=0).fit(X, y)
    assert_array_equal(model.predict(X), y)


def test_how_many_features_are_drawn(rng):
    X, y = rng.normal(size=(6, 35)), [0, 1] * 3
    assert RandomForestClassifier(1).fit(X, y).max_features_ == 5
    for d, count in [(1, 1), (2, 2), (3, 2), (4, 3), (35, 24)]:
        assert RandomForestRegressor(1).fit(X[:, :d], y).max_features_ == count
    assert RandomForestRegressor(1, max_features="third").fit(X[:, :2], y).max_features_ == 1
    for setting, count in [("third", 11), ("all", 35), (1, 1), (1.0, 35), (0.2, 7), (1e-3, 1)]:
        assert RandomForestRegressor(1, max_features=setting).fit(X, y).max_features_ == count
    assert RandomForestRegressor(1, max_features=0.29).fit(np.eye(6, 100), y).max_features_ == 29
    for setting in (0, 36, 1.5, True, None, "log2", [1]):
        with pytest.raises(ValueError, match="max_features"):
            RandomForestRegressor(1, max_features=setting).fit(X, y)


@pytest.mark.parametrize(("d", "factors"), [(4, 1), (30, 1), (5, 2)])
def test_the_default_forest_beats_one_tree_when_few_features_matter(rng, d, factors):
    X = rng.uniform(size=(1300, d))
    signal = X[:, :factors].prod(axis=1)
    y = signal / signal.std() + 0.1 * rng.normal(size=1300)
    forest, tree = (
        np.mean((model.fit(X[:300], y[:300]).predict(X[300:]) - y[300:]) ** 2)
        for model in (RandomForestRegressor(random_state=0), DecisionTreeRegressor())
    )
    assert forest < tree


def test_a_refit_has_out_of_bag_predictions_of_its_own(data):
    X, y = data
    model = RandomForestRegressor(20, random_state=0).fit(X, y)
    first = model.oob_prediction_
    assert_allclose(model.fit(X, 2 * y).oob_prediction_, 2 * first)


def test_permutation_importance_ranks_a_binary_signal_above_noise_and_impurity_does_not(rng):
    X = pd.DataFrame({"signal": rng.integers(2, size=500), "noise": rng.random(500)})
    y = X["signal"] ^ (rng.random(500) < 0.3)
    model = RandomForestClassifier(50, random_state=0).fit(X, y)
    assert model.permutation_importance()["importance"].idxmax() == "signal"
    assert model.feature_importances_.argmax() == 0
    assert impurity_importance(model.trees_, 2).argmax() == 1


def test_importances_of_a_known_function(rng):
    """Shuffling x in y = a·x costs 2a²·Var x, and splitting on it removes a²·Var x."""
    X = rng.choice([-1.0, 1.0], size=(2000, 3))
    model = RandomForestRegressor(40, max_features="all", random_state=0).fit(X, X @ [2, 1, 0])
    importance = model.permutation_importance()
    assert_allclose(importance["importance"], [8, 2, 0], rtol=0.03)
    # One tree's rise is a mean, over n/e rows, of 0 or 4a² with equal chances.
    assert_allclose(importance["std_err"], np.array([8, 2, 0]) / np.sqrt(736 * 40), rtol=0.35)
    assert_allclose(impurity_importance(model.trees_, 3), [0.8, 0.2, 0], atol=0.01)


def test_importance_is_the_rise_in_error_and_not_the_error(rng):
    X, y = rng.normal(size=(400, 2)), rng.normal(size=400)
    assert_allclose(
        RandomForestRegressor(random_state=0).fit(X, y).feature_importances_, 0, atol=0.3
    )


def test_a_smaller_forest_is_the_start_of_a_larger_one(data):
    small, large = (RandomForestRegressor(n, random_state=1).fit(*data) for n in (2, 4))
    assert_array_equal(small.trees_[1].threshold, large.trees_[1].threshold)
    assert len({tree.threshold.tobytes() for tree in large.trees_}) == 4


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_threads_and_processes_give_the_same_bits(data, rng, backend):
    queries = rng.normal(size=(1000, 6))
    alone = RandomForestRegressor(6, random_state=0).fit(*data)
    with joblib.parallel_config(backend):
        together = RandomForestRegressor(6, random_state=0, n_jobs=2).fit(*data)
        assert_array_equal(together.predict(queries), alone.predict(queries))
        assert_array_equal(together.feature_importances_, alone.feature_importances_)


@pytest.mark.parametrize("name", ["spam", "concrete"])
def test_held_out_errors_match_scikit_learns(name):
    X, X_test, y, y_test = train_test_split(*load_xy(name), test_size=0.4, random_state=0)
    forest = RandomForestClassifier if name == "spam" else RandomForestRegressor
    ours = forest(60, random_state=0).fit(X, y)
    peer = getattr(sklearn.ensemble, forest.__name__)(60, max_features=ours.max_features_)
    peer.set_params(random_state=0).fit(X, y)
    a, b = ((model.predict(X_test) - y_test) ** 2 for model in (ours, peer))
    assert abs(a.mean() - b.mean()) < 2 * b.sem()


def test_a_forest_too_large_for_memory_is_refused_after_one_tree(data):
    with pytest.raises(ValueError, match=r"n_estimators=10000000 .* limit is 4 GB"):
        RandomForestRegressor(10**7).fit(*data)


def rare_events(seed):
    """A flag on 300 of 1,000 rows, ten of which have the event, beside four columns of noise."""
    rows = np.arange(1000)
    noise = np.random.default_rng(seed).uniform(size=(1000, 4))
    return np.column_stack([rows < 300, noise]), rows < 10


def test_importance_finds_the_feature_behind_a_rare_class():
    forests = (RandomForestClassifier(random_state=s).fit(*rare_events(s)) for s in range(12))
    assert sum(forest.feature_importances_.argmax() == 0 for forest in forests) >= 10


@pytest.mark.parametrize("seed", range(4))
def test_importance_is_seen_though_no_leaf_predicts_the_rare_class(seed):
    model = RandomForestClassifier(min_samples_leaf=30, random_state=seed).fit(*rare_events(seed))
    assert not model.predict(rare_events(seed)[0]).any()
    assert model.feature_importances_[0] > 0


def test_the_default_forest_on_a_million_rows_is_refused_with_the_setting_to_change(rng):
    with pytest.raises(ValueError, match="min_samples_leaf"):
        RandomForestRegressor().fit(X := rng.normal(size=(10**6, 1)), X[:, 0])
