import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import neighbors as peer

from mlbook_lib import KNeighborsClassifier, KNeighborsRegressor
from mlbook_lib.datasets import load_xy
from mlbook_lib.neighbors import locations, search


def weights_by_definition(X, query, k):
    squared = ((X - query) ** 2).sum(axis=1)
    radius = np.sort(squared)[k - 1]
    inside, edge = squared < radius, squared == radius
    return (inside + edge * (k - inside.sum()) / edge.sum()) / k


def tied_sample(seed, d, n=40, values=3):
    rng = np.random.default_rng(seed)
    return *np.split(rng.integers(values, size=(n + 10, d)).astype(float), [n]), rng


@given(seed=st.integers(0, 999), k=st.integers(1, 40))
@pytest.mark.parametrize("d", [1, 3, 6, 30])
def test_weights_and_predictions_follow_the_definition_among_many_ties(d, seed, k):
    X, queries, rng = tied_sample(seed, d)
    y = rng.normal(size=len(X))
    expected = np.array([weights_by_definition(X, query, k) for query in queries])
    model = KNeighborsRegressor(k).fit(X, y)
    assert_allclose(model.weights(queries).toarray(), expected, atol=1e-15)
    assert model.weights(queries).nnz == np.count_nonzero(expected)
    assert_allclose(model.predict(queries), expected @ y, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 20])
@pytest.mark.parametrize("k", [1, 4, 9])
def test_probabilities_are_shares_of_the_vote(classes, k):
    X, queries, _ = tied_sample(k, 4)
    y = np.arange(len(X)) % classes
    weights = np.array([weights_by_definition(X, query, k) for query in queries])
    probabilities = KNeighborsClassifier(k).fit(X, y).predict_proba(queries)
    assert_allclose(probabilities, weights @ np.eye(classes)[y], rtol=0, atol=1e-9)
    assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-14)


@pytest.mark.parametrize("classes", [None, 3, 20])
@pytest.mark.parametrize(("d", "values"), [(1, 4), (2, 6), (8, 2), (5, 1000)])
@pytest.mark.parametrize("most", [5, 100])
def test_leave_one_out_is_what_deleting_each_row_gives(classes, d, values, most):
    X, _, rng = tied_sample(0, d, n=24, values=values)
    y = rng.permutation(24) % classes if classes else X[:, 0] + rng.normal(size=24)
    Y = np.eye(classes)[y] if classes else y[:, None]
    model = (KNeighborsClassifier if classes else KNeighborsRegressor)(max_neighbors=most)

    def error(i, k):
        weights = weights_by_definition(np.delete(X, i, 0), X[i], k)
        return ((Y[i] - weights @ np.delete(Y, i, 0)) ** 2).sum()

    ks = range(1, min(most, 23) + 1)
    expected = np.array([np.mean([error(i, k) for i in range(24)]) for k in ks])
    assert_allclose(model.fit(X, y).loo_risk_[ks], expected)
    assert len(model.loo_risk_) == len(ks)
    assert model.n_neighbors_ == 1 + expected.round(9).argmin()


AWKWARD = {
    "plain": lambda X: X,
    "far clusters": lambda X: X + 1e5 * (X[:, :1] > 0),
    "near clusters": lambda X: X + 3e3 * (X[:, :1] > 0),
    "one huge column": lambda X: X * np.append(1e9, np.ones(X.shape[1] - 1)),
    "tiny": lambda X: X * 1e-99,
    "huge": lambda X: X * 1e99,
    "an outlying point": lambda X: np.vstack([X[1:], 1e22 * X[:1]]),
    "a vast query": lambda X: np.vstack([1e99 * X[:1], 1e-90 * X[1:]]),
    "an outlying query": lambda X: np.vstack([1e30 * X[:1], X[1:]]),
}


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("m", [1, 7, 1001])
def test_the_scan_never_loses_a_neighbour(kind, m, rng):
    queries, points = np.split(AWKWARD[kind](rng.normal(size=(1021, 12))), [20])
    (near,) = search.scan(points, queries, m)
    exact = cdist(queries, points, "sqeuclidean")
    assert_allclose(near.squared, np.sort(exact)[:, :m], rtol=1e-10)
    assert_allclose(np.take_along_axis(exact, near.points, 1), near.squared, rtol=1e-10)


@pytest.mark.parametrize("k", [1, 3, 30, 199])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_the_scan_finds_every_tie_however_long(k, unit):
    X, queries, _ = tied_sample(0, 9, n=200, values=2)
    expected = [weights_by_definition(X, query, k) for query in queries]
    model = KNeighborsRegressor(k).fit(unit * X + 20.2, np.zeros(200))
    assert_allclose(model.weights(unit * queries + 20.2).toarray(), expected, atol=1e-15)


@pytest.mark.parametrize("d", [3, 5, 20])
def test_many_batches_agree_with_scikit_learn(d, rng):
    X, queries, y = rng.normal(size=(3000, d)), rng.normal(size=(3500, d)), rng.normal(size=3000)
    expected = peer.KNeighborsRegressor(20).fit(X, y).predict(queries)
    assert_allclose(KNeighborsRegressor(20).fit(X, y).predict(queries), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("spam", KNeighborsClassifier, peer.KNeighborsClassifier),
        ("concrete", KNeighborsRegressor, peer.KNeighborsRegressor),
    ],
)
def test_held_out_scores_match_scikit_learn(name, ours, theirs, rng):
    X, y = (np.asarray(part, float) for part in load_xy(name))
    X, test = (X - X.mean(axis=0)) / X.std(axis=0), rng.random(len(y)) < 0.3
    scores = [m(5).fit(X[~test], y[~test]).score(X[test], y[test]) for m in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1], abs=0.005)


@pytest.mark.parametrize("padding", [0, 20])
def test_unix_times_are_told_apart(padding):
    X = np.column_stack([1.7e9 + np.arange(6), np.zeros((6, padding))])
    model = KNeighborsRegressor(3).fit(X, 10 * np.arange(6))
    X[:, 0] += 0.25
    assert_allclose(model.predict(X), [10, 10, 20, 30, 40, 40])


@pytest.mark.parametrize("x", [(-1, 0, 1), (0.1, 0.2, 0.3), (2020.1, 2020.2, 2020.3)])
def test_points_tied_for_the_last_place_share_it(x):
    assert KNeighborsRegressor(1).fit([[x[0]], [x[2]]], [0, 10]).predict([[x[1]]]) == [5]


@pytest.mark.parametrize("padding", [0, 20])
def test_squared_distances_equal_to_ten_digits_are_a_tie(padding):
    X = np.pad([[-1], [1 + 2e-11], [5]], [(0, 0), (0, padding)])
    assert KNeighborsRegressor(1).fit(X, [0, 10, 99]).predict(0 * X[:1]) == [5]


def test_a_point_that_is_barely_nearer_takes_the_whole_place():
    assert KNeighborsRegressor(1).fit([[-1], [1]], [0, 10]).predict([[1e-9]]) == [10]


@pytest.mark.parametrize("labels", ["ab", "ba"])
def test_a_tied_vote_goes_to_the_nearer_class(labels):
    model = KNeighborsClassifier(2).fit([[0], [10]], list(labels))
    assert model.predict([[1], [9]]).tolist() == list(labels)
    assert_allclose(model.predict_proba([[1]]), 0.5, rtol=0, atol=1e-9)


@pytest.mark.parametrize("labels", ["a" + "b" * 10 + "a" * 9, "b" + "a" * 10 + "b" * 9])
def test_the_nearest_row_outweighs_the_later_places(labels):
    model = KNeighborsClassifier(20).fit(np.arange(20)[:, None], list(labels))
    assert model.predict([[-1]]) == [labels[0]]


def test_only_the_leading_classes_take_part_in_a_tie_break():
    model = KNeighborsClassifier(5).fit(np.arange(5)[:, None], list("acbcb"))
    assert model.predict([[0]]) == ["c"]
    assert model.predict_proba([[0]])[0, 0] == 0.2


def test_a_tie_among_thousands_of_equal_rows_is_their_mean(rng):
    x, y = rng.integers(2, size=30_000), rng.normal(size=30_000)
    model = KNeighborsRegressor().fit(x[:, None], y)
    assert_allclose(
        model.predict([[0], [1], [0.5]]), [y[x == 0].mean(), y[x == 1].mean(), y.mean()]
    )


@pytest.mark.parametrize("seed", range(8))
def test_rounding_does_not_choose_among_equally_good_k(seed):
    y = np.random.default_rng(seed).normal(size=60)
    assert KNeighborsRegressor().fit(np.ones((60, 1)), y).n_neighbors_ == 1


def test_a_vote_tied_through_shared_places_is_still_a_tie():
    """One whole vote against many fractions, which add up to one only on paper."""
    for tied in range(3, 40):
        X = np.vstack([np.zeros(tied), np.eye(tied)])
        assert KNeighborsClassifier(2).fit(X, ["b"] + ["a"] * tied).predict(X[:1]) == ["b"]


def test_a_subset_is_scored_whatever_the_row_order_and_label_names(monkeypatch):
    X, _, rng = tied_sample(0, 2, n=300, values=6)
    y, order = np.arange(300) % 3, rng.permutation(300)
    everything = KNeighborsClassifier().fit(X, y).loo_risk_
    monkeypatch.setattr(locations, "MOST_ROWS_SCORED", 100)
    subset = KNeighborsClassifier().fit(X, y).loo_risk_
    assert_allclose(KNeighborsClassifier().fit(X[order] + 2020, 2 - y[order]).loo_risk_, subset)
    assert_allclose(subset, everything, rtol=0.15)
    assert not np.allclose(subset, everything)


def test_a_large_target_keeps_its_digits_in_leave_one_out(rng):
    X, y = rng.normal(size=(200, 1)), rng.integers(9, size=200)
    risks = [KNeighborsRegressor().fit(X, y + shift).loo_risk_ for shift in (0, 1e15)]
    assert_array_equal(*risks)


def test_a_single_row_is_its_own_prediction():
    assert KNeighborsRegressor().fit([[1, 2, 3, 4, 5]], [7]).predict([[0] * 5]) == [7]


@pytest.mark.parametrize("k", [0, 2.5, True, 4])
def test_an_impossible_k_is_refused(k):
    with pytest.raises(ValueError, match="n_neighbors"):
        KNeighborsRegressor(k).fit([[0], [1], [2]], [0, 1, 2])


@pytest.mark.parametrize("value", [1e200, -1e200])
def test_values_too_large_to_square_are_refused(value):
    with pytest.raises(ValueError, match="Column x0 of X reaches"):
        KNeighborsRegressor(1).fit([[0], [value]], [0, 1])
    with pytest.raises(ValueError, match="Column x0 of X reaches"):
        KNeighborsRegressor(1).fit([[0], [1]], [0, 1]).predict([[value]])


def test_ties_among_one_hot_rows_are_added_up_and_never_listed(rng):
    X = np.hstack([np.eye(30)[rng.integers(30, size=500)] for _ in range(2)])
    y, model = rng.normal(size=500), KNeighborsRegressor(60)
    expected = np.array([weights_by_definition(X, query, 60) for query in X[:50]])
    assert_allclose(model.fit(X, y).predict(X[:50]), expected @ y)
    (near,) = locations.Locations(X, y[:, None]).around(X[:50], 60)
    assert near.points.shape == (50, 61)
    assert np.count_nonzero(expected, axis=1).min() > 400
