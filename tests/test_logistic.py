import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from mlbook_lib import LogisticRegression
from mlbook_lib.datasets import load, load_xy
from mlbook_lib.logistic import (
    SeparationWarning,
    gradient,
    hessian,
    log_likelihood,
    logit,
    sigmoid,
    softmax,
    softmax_gradient,
    softmax_hessian,
    softmax_log_likelihood,
)

QUARTERS = np.repeat([[0.0], [1.0]], 4, axis=0), [0, 0, 0, 1, 0, 1, 1, 1]


def sample(rng, n=200, d=3, classes=2):
    X = rng.normal(size=(n, d))
    scores = X @ rng.normal(size=(d, classes)) / np.sqrt(d) + np.arange(classes) / 2
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def assert_stationary(model, X, y, atol=1e-8):
    """The objective's gradient is zero, with each column measured in its own spread."""
    residual = ((y[:, None] == model.classes_) - model.predict_proba(X))[:, -len(model.coef_) :]
    slope = (X - X.mean(axis=0)).T @ residual - 2 * model.lam * model.coef_.T
    assert_allclose(residual.mean(axis=0), 0, atol=atol)
    assert_allclose(slope / X.std(axis=0)[:, None] / len(X), 0, atol=atol)


def separable_by_linear_programming(X, y):
    """Whether some scores rank no row's class below another, and rank one above."""
    classes, lifted = np.eye(y.max() + 1), sm.add_constant(X, has_constant="add")
    margins = np.array(
        [
            np.kron(classes[k] - other, x)
            for x, k in zip(lifted, y, strict=True)
            for other in classes
        ]
    )
    best = optimize.linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-6


def test_the_sigmoid_undoes_the_logit():
    p = np.array([0.1, 0.5, 0.9])
    assert_allclose(logit(p), [-np.log(9), 0, np.log(9)])
    assert_allclose(sigmoid(logit(p)), p)


def test_log_likelihood_is_that_of_independent_coins(rng):
    (X, y), w = sample(rng), rng.normal(size=3)
    expected = stats.bernoulli.logpmf(y, 1 / (1 + np.exp(-X @ w))).sum()
    assert_allclose(log_likelihood(w, X, y), expected)


def test_gradient_and_hessian_are_the_slopes(rng):
    (X, y), w = sample(rng), rng.normal(size=3)
    slope = optimize.approx_fprime(w, log_likelihood, 1e-7, X, y)
    assert_allclose(gradient(w, X, y), slope, rtol=1e-4)
    assert_allclose(hessian(w, X), optimize.approx_fprime(w, gradient, 1e-7, X, y), atol=1e-4)


def test_softmax_formulas_agree_with_scipy_and_with_their_slopes(rng):
    (X, y), w = sample(rng, classes=4), rng.normal(size=12)
    Y, W = np.eye(4)[y], w.reshape(4, 3).T
    expected = stats.multinomial.logpmf(Y, 1, special.softmax(X @ W, axis=1)).sum()
    assert_allclose(softmax_log_likelihood(W, X, Y), expected)
    slope = optimize.approx_fprime(w, lambda v: softmax_log_likelihood(v.reshape(4, 3).T, X, Y))
    assert_allclose(softmax_gradient(W, X, Y).T.ravel(), slope, atol=1e-4)
    bend = optimize.approx_fprime(w, lambda v: softmax_gradient(v.reshape(4, 3).T, X, Y).T.ravel())
    assert_allclose(softmax_hessian(W, X).reshape(12, 12), bend, atol=1e-4)


def test_extreme_scores_keep_their_digits():
    one = np.ones((1, 1))
    assert log_likelihood(np.array([1e6]), one, np.zeros(1)) == -1e6
    assert_allclose(log_likelihood(np.array([50.0]), one, np.ones(1)), -np.exp(-50))
    assert_allclose(hessian(np.array([50.0]), one), [[-np.exp(-50)]])
    assert_array_equal(softmax(np.array([[1e6, 0, -1e6]])), [[1, 0, 0]])
    model = LogisticRegression().fit(*QUARTERS)
    assert_array_equal(model.predict_proba([[-1e6], [1e6]]), [[1, 0], [0, 1]])
    assert_allclose(model.predict_proba([[20]])[0, 0], 3.0**-39, rtol=1e-6)


@pytest.mark.parametrize("origin", [0, 2019, 1.7e9])
def test_two_groups_get_their_own_frequencies(origin):
    X, y = QUARTERS
    fitted = LogisticRegression().fit(X + origin, y).predict_proba(X[[0, -1]] + origin)
    assert_allclose(fitted[:, 1], [0.25, 0.75], rtol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("n", "d", "lam"),
    [
        (200, 3, 0),
        (200, 3, 2),
        (200, 3, 1e-9),
        (30, 80, 2),
        (600, 60, 0),
        (40_000, 3, 0),
        (40_000, 3, 50),
    ],
)
def test_the_gradient_is_zero_at_the_fit(rng, n, d, lam, classes):
    X, y = sample(rng, n, d, classes)
    assert_stationary(LogisticRegression(lam).fit(X, y), X, y)


@pytest.mark.parametrize("n", [200, 5000])
def test_a_penalty_is_in_the_units_of_the_columns_however_they_differ(rng, n):
    X, y = sample(rng, n)
    X = (X + X[:, [1]]) * [1e-9, 1, 1e9]
    model = LogisticRegression(3.0).fit(np.column_stack([X, X[:, 2]]), y)
    assert_stationary(model, np.column_stack([X, X[:, 2]]), y)
    assert_allclose(model.coef_[0, 2], model.coef_[0, 3])
    assert_stationary(LogisticRegression(3.0).fit(X, y), X, y)


@pytest.mark.parametrize("classes", [2, 3])
def test_agrees_with_scikit_learn(rng, classes):
    X, y = sample(rng, classes=classes)
    ours = LogisticRegression(2.0).fit(X, y)
    peer = linear_model.LogisticRegression(C=0.25, solver="newton-cg", tol=1e-10).fit(X, y)
    assert_allclose(ours.coef_, peer.coef_, atol=1e-6)
    assert_allclose(ours.intercept_, peer.intercept_, atol=1e-6)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-5)
    assert_array_equal(ours.predict(X), peer.predict(X))


@pytest.mark.parametrize("n", [200, 20_000])
def test_summary_agrees_with_statsmodels(rng, n):
    X, y = sample(rng, n)
    ours = LogisticRegression().fit(X + 3, y).summary(level=0.9)
    peer = sm.Logit(y, sm.add_constant(X + 3)).fit(disp=False)
    assert list(ours.index) == ["intercept", "x0", "x1", "x2"]
    assert_allclose(ours.coef, peer.params, rtol=1e-7)
    assert_allclose(ours[["std_err", "z"]].T, [peer.bse, peer.tvalues], rtol=1e-4)
    assert_allclose(ours.p_value, peer.pvalues, atol=1e-4)
    assert_allclose(ours[["lower", "upper"]], peer.conf_int(0.1), atol=1e-4)


def test_softmax_summary_compares_each_class_with_the_first(rng):
    X, y = sample(rng, classes=3)
    ours = LogisticRegression().fit(X, np.array(list("abc"))[y]).summary()
    peer = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    assert_allclose(ours.loc["c"].coef, peer.params[:, 1], rtol=1e-7)
    assert_allclose(ours.std_err, peer.bse.T.ravel(), rtol=1e-4)


def test_dependent_columns_get_the_shortest_slopes_and_are_named(rng):
    X, y = sample(rng, d=2)
    table = pd.DataFrame({"a": X[:, 0], "twice": 2 * X[:, 0], "b": X[:, 1]})
    model, plain = LogisticRegression().fit(table, y), LogisticRegression().fit(X, y)
    a, b = plain.coef_[0]
    assert_allclose(model.coef_[0], [a / 5, 2 * a / 5, b])
    with pytest.warns(UserWarning, match="dependent: a, twice"):
        summary = model.summary()
    assert_allclose(
        summary.std_err, plain.summary().std_err.iloc[[0, 1, 1, 2]] * [1, *[np.nan] * 2, 1]
    )


def test_every_dummy_of_a_category_leaves_the_intercept_undetermined():
    x, y = QUARTERS
    with pytest.warns(UserWarning, match="dependent: intercept, x0, x1"):
        LogisticRegression().fit(np.hstack([x, 1 - x]), y).summary()


@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 6]], ids=["whole", "part"])
def test_separable_classes_are_reported_and_have_no_summary(x):
    X, y = np.c_[x], np.array([0, 0, 0, 1, 1, 1])
    with pytest.warns(SeparationWarning, match="separable, wholly or in part.*lam"):
        model = LogisticRegression().fit(X, y)
    limit = [y[X[:, 0] == value].mean() for value in x]
    assert_allclose(model.predict_proba(X)[:, 1], limit, atol=1e-9)
    with pytest.raises(ValueError, match="separable"):
        model.summary()
    assert not LogisticRegression(1e-20).fit(X, y).separable_


@pytest.mark.parametrize("classes", [2, 3])
def test_separation_is_found_exactly_when_linear_programming_finds_it(rng, classes):
    verdicts = []
    for trial in range(80):
        X, y = sample(rng, n=rng.integers(8, 20), d=rng.integers(1, 6), classes=classes)
        X, y[:classes] = (
            [X, X.round(), 1.0 * (X > 1), np.exp(2 * X).round(1)][trial % 4],
            range(classes),
        )
        with warnings.catch_warnings(action="ignore", category=SeparationWarning):
            verdicts.append(LogisticRegression().fit(X, y).separable_)
        assert verdicts[-1] == separable_by_linear_programming(X, y)
    assert 10 < sum(verdicts) < 70


@pytest.mark.parametrize("labels", [[1], [0, 1]], ids=["one class", "both"])
def test_a_rare_category_in_a_tall_table_separates_only_if_it_has_one_class(rng, labels):
    X, y = sample(rng, n=15_000)
    X[:, 2] = 0
    X[1 : 1 + len(labels), 2], y[1 : 1 + len(labels)] = 1, labels
    with warnings.catch_warnings(action="ignore", category=SeparationWarning):
        model = LogisticRegression().fit(X, y)
    assert model.separable_ == (labels == [1])
    assert_stationary(model, X, y)


def test_separation_among_three_classes_is_found_beside_outlying_rows():
    X = [[0.59, 0.1], [0.98, 0.73], [0.03, 311.14], [11.09, 0.02], [0.83, 0.6], [1.48, 0.14]]
    with pytest.warns(SeparationWarning):
        LogisticRegression().fit([*X, [1.47, 1.16]], [1, 1, 0, 1, 0, 2, 0])


def test_large_coefficients_alone_are_not_separation():
    X, y = np.c_[[-3, -2, -1, 1e-6, -1e-6, 1, 2, 3]], np.repeat([0, 1], 4)
    model = LogisticRegression().fit(X, y)
    root = optimize.brentq(lambda w: X[:, 0] @ (y - special.expit(w * X[:, 0])), 1, 50)
    assert_allclose(model.coef_, [[root]])
    assert root > 14


@pytest.mark.parametrize(("n", "lam"), [(200, 0), (200, 2), (13_000, 0)])
@pytest.mark.parametrize("wild", [999, 99_999, 9_999_999, 3e8])
def test_a_wild_value_on_the_right_side_changes_nothing(rng, n, lam, wild):
    X, y = sample(rng, n)
    expected = LogisticRegression(lam).fit(X, y)
    row = np.sign(expected.coef_[0]) * [wild, 0.5, 1]
    model = LogisticRegression(lam).fit(np.insert(X, 1, row, axis=0), np.insert(y, 1, 1))
    assert_allclose(model.coef_, expected.coef_, rtol=1e-6)
    if not lam:
        assert_allclose(model.summary().std_err, expected.summary().std_err, rtol=1e-3)


@pytest.mark.parametrize("wild", [9_999_999, 3e8])
def test_a_wild_value_on_the_wrong_side_silences_its_column(rng, wild):
    X, y = sample(rng)
    rest = LogisticRegression().fit(X[:, 1:], y)
    pull = X[:, 0] @ (y - rest.predict_proba(X[:, 1:])[:, 1])
    row = [np.sign(pull) * wild, 0, 0]
    model = LogisticRegression().fit(np.vstack([X, row]), np.append(y, 0))
    assert_allclose(model.coef_[:, 1:], rest.coef_, rtol=1e-5)
    # The wild row's residual is just large enough to cancel the pull of all the others.
    assert_allclose(model.predict_proba([row])[0, 1], abs(pull) / wild, rtol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("cells", [np.s_[1, 0], np.s_[1], np.s_[[1, 2], [0, 1]], np.s_[:3, 2]])
def test_wild_values_are_not_mistaken_for_separation(rng, classes, cells):
    for wild in (1e6, 1e7, -3e8):
        X, y = sample(rng, 100, classes=classes)
        X = np.column_stack([X, np.eye(2)[np.arange(100) % 2]])
        X[:, :3][cells] = np.sign(wild) * 1e5
        milder = LogisticRegression().fit(X, y).predict_proba(X)
        X[:, :3][cells] = wild
        assert_allclose(LogisticRegression().fit(X, y).predict_proba(X), milder, atol=5e-3)


def test_columns_that_span_a_hundred_orders_of_magnitude_can_still_separate(rng):
    X, y = sample(rng, 40, 2)
    bumps = np.exp(-60 * ((X[:, None] - X) ** 2).sum(axis=2))
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(bumps, y).score(bumps, y) == 1


def test_a_wild_value_does_not_hide_separation():
    X, y = np.c_[[1, 2, 3, 4, 5, 1e8]], [0, 0, 0, 1, 1, 1]
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    ("cells", "wild", "classes"), [((4, 0), 1e20, 2), (4, 1e20, 2), ((4, 0), 1e20, 3)]
)
def test_a_value_too_wild_for_a_float_is_named(rng, cells, wild, classes):
    X, y = sample(rng, classes=classes)
    X[cells] = wild
    with pytest.raises(ValueError, match=r"1e\+20 in row 4 of column x\d.*Correct the value"):
        LogisticRegression().fit(X, y)


def test_a_column_that_is_tiny_except_in_a_few_rows_of_a_tall_table(rng):
    X, y = sample(rng, n=5000)
    X[:, 0] *= 1e-12
    X[1:5], y[1:5] = [1, 0, 0], [0, 1, 1, 1]
    fitted = LogisticRegression().fit(X, y).predict_proba(X[1:2])
    assert_allclose(fitted, [[0.25, 0.75]])


@pytest.mark.filterwarnings("ignore:.*separable")
def test_row_order_does_not_matter_to_a_tall_separable_table(rng):
    X = rng.normal(size=(13_000, 1))
    X += np.sign(X)
    y = X[:, 0] > 0
    forwards, backwards = LogisticRegression().fit(X, y), LogisticRegression().fit(X[::-1], y[::-1])
    assert_allclose(forwards.intercept_, backwards.intercept_, atol=1e-3)


def test_with_nothing_to_go_on_the_start_is_the_answer():
    model = LogisticRegression().fit(np.full((4, 1), 0.1), [0, 1, 1, 1])
    assert_allclose(model.predict_proba([[7]]), [[0.25, 0.75]])
    assert model.n_steps_ == 1


def test_many_coefficients_get_the_standard_errors_of_statsmodels(rng):
    X, y = sample(rng, 2000, 20, classes=5)
    model = LogisticRegression().fit(X, y)
    assert_allclose(
        model.summary().std_err,
        sm.MNLogit(y, sm.add_constant(X)).fit(disp=False).bse.T.ravel(),
        rtol=1e-4,
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_separation_is_still_found_among_many_coefficients(rng, classes):
    X, y = sample(rng, 600, 55, classes)
    X[:, 0] = (y == 1) & (np.arange(600) < 20)
    with pytest.warns(SeparationWarning):
        assert_stationary(LogisticRegression().fit(X, y), X, y)


def test_scores_that_have_run_away_do_not_stall_the_others(rng):
    for _ in range(10):
        X = 1.0 * (rng.random((200, 25)) < 0.07)
        y = (X @ rng.normal(scale=5, size=(25, 7)) + rng.gumbel(size=(200, 7))).argmax(axis=1)
        with pytest.warns(SeparationWarning):
            assert_stationary(LogisticRegression(max_steps=45).fit(X, y), X, y, atol=1e-10)


def test_a_wide_table_may_repeat_its_rows(rng):
    X, y = sample(rng, 20, 80)
    X, y = np.vstack([X, X, X + 1e-7 * rng.normal(size=X.shape)]), np.r_[y, y[::-1], y]
    assert_stationary(LogisticRegression(0.1).fit(X, y), X, y)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_tests_on_a_tall_table_do_not_depend_on_units(rng, classes):
    X, y = sample(rng, 5000, 3, classes)
    plain, scaled = (LogisticRegression().fit(X * unit, y).summary() for unit in (1, [1, 1e3, 1]))
    assert_allclose(plain.z, scaled.z, rtol=1e-4)


def test_a_very_rare_class_is_fitted(rng):
    X, y = sample(rng, n=15_000, d=1)
    y[1:4] = 2
    assert_stationary(LogisticRegression().fit(X, y), X, y)


def test_stopping_short_warns_and_has_no_summary(rng):
    with pytest.warns(ConvergenceWarning, match="after 2 steps.*max_steps"):
        model = LogisticRegression(max_steps=2).fit(*sample(rng))
    with pytest.raises(ValueError, match="max_steps"):
        model.summary()


def test_a_penalised_fit_has_no_summary(rng):
    with pytest.raises(ValueError, match="lam=0"):
        LogisticRegression(1.0).fit(*sample(rng)).set_params(lam=0).summary()


@pytest.mark.parametrize(
    ("d", "classes", "limit"), [(1, 101, "limit is 100"), (100, 41, "4,040 coefficients.*4,000")]
)
def test_a_problem_too_large_for_newtons_method_is_refused(d, classes, limit):
    with pytest.raises(ValueError, match=limit):
        LogisticRegression().fit(np.zeros((500, d)), np.arange(500) % classes)


def test_all_thirty_measurements_separate_the_breast_tumours():
    X, y = load_xy("breast_cancer")
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(X, y).score(X, y) == 1


def test_challenger_fit_of_dalal_fowlkes_and_hoadley():
    flights = load("challenger")
    y = (np.arange(6) < flights[["n_distressed"]].to_numpy()).ravel()
    model = LogisticRegression().fit(np.c_[flights.temperature_f.repeat(6)], y)
    assert (model.intercept_.round(3), model.coef_.round(4)) == (5.085, -0.1156)


@pytest.mark.reference
def test_table_4_2_of_hastie_tibshirani_and_friedman(reference):
    table = pd.read_csv(reference / "saheart.csv")
    X = table[["sbp", "tobacco", "ldl", "famhist", "obesity", "alcohol", "age"]]
    summary = LogisticRegression().fit(X, table.chd).summary().round(3)
    assert list(summary.coef) == [-4.130, 0.006, 0.080, 0.185, 0.939, -0.035, 0.001, 0.043]
    assert list(summary.std_err) == [0.964, 0.006, 0.026, 0.057, 0.225, 0.029, 0.004, 0.010]
