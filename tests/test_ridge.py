"""Ridge against exact rational arithmetic, refitting, a general optimiser and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn import linear_model

from mlbook_lib import Ridge, constrained_ridge
from mlbook_lib.ridge import decompose, degrees_of_freedom, leave_one_out_error

from .awkward import AWKWARD, rational


def exact_ridge(X, y, lam):
    """Gauss–Jordan elimination in fractions, with the intercept as an unpenalised first column."""
    A = rational(np.column_stack([np.ones(len(y)), X]))
    penalty = np.diag([0] + [Fraction(lam)] * X.shape[1])
    system = np.column_stack([A.T @ A + penalty, A.T @ rational(y)])
    for i in range(len(system)):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    return system[0, -1], system[1:, -1]


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("lam", [1e-12, 1.0, 1e9, "auto"])
def test_slopes_match_exact_arithmetic(kind, lam, rng):
    X = AWKWARD[kind](rng)
    y = rng.normal(size=len(X))
    model = Ridge(lam).fit(X, y)
    b, w = exact_ridge(X, y, model.lam_)
    assert_allclose(model.coef_, w.astype(float), rtol=1e-6)
    assert_allclose(model.predict(X), (rational(X) @ w + b).astype(float), atol=1e-6)


@pytest.mark.parametrize("kind", AWKWARD)
def test_leave_one_out_shortcut_equals_refitting(kind, rng):
    X = AWKWARD[kind](rng)
    y, lams = rng.normal(size=len(X)), np.array([1e-9, 30.0])
    for lam, shortcut in zip(lams, leave_one_out_error(X, y, decompose(X, y), lams), strict=True):
        fits = [exact_ridge(np.delete(X, i, 0), np.delete(y, i), lam) for i in range(len(y))]
        held_out = np.array([b + x @ w for x, (b, w) in zip(rational(X), fits, strict=True)], float)
        assert shortcut == pytest.approx(np.mean((held_out - y) ** 2), rel=1e-6)


@pytest.mark.parametrize("shape", [(12_000, 20), (30, 80)])
def test_it_agrees_with_scikit_learn_on_well_scaled_data(shape, rng):
    X = rng.normal(1, size=shape)
    y = X[:, 0] + rng.normal(size=len(X))
    ours, peer = Ridge(7.0).fit(X, y), linear_model.Ridge(7.0).fit(X, y)
    assert_allclose(ours.predict(X), peer.predict(X), atol=1e-10)
    peer = linear_model.RidgeCV([7.0]).fit(X, y)
    assert_allclose(leave_one_out_error(X, y, decompose(X, y), np.array([7.0])), -peer.best_score_)


def test_auto_is_as_good_as_a_far_finer_grid(rng):
    X = rng.normal(size=(40, 15))
    y = X.sum(axis=1) + 3 * rng.normal(size=40)
    peer = linear_model.RidgeCV(np.geomspace(0.1, 1000, 400)).fit(X, y)
    assert Ridge().fit(X, y).lam_ == pytest.approx(peer.alpha_, rel=0.12)


def test_the_grid_reaches_least_squares_and_the_constant_model(rng):
    X = rng.normal(size=(30, 3)) * [1e-9, 1, 1e9]
    assert_allclose(Ridge().fit(X, X @ [1e9, 2, 3e-9]).coef_, [1e9, 2, 3e-9], rtol=1e-9)
    assert abs(Ridge().fit([[-1], [0], [1], [0]], [1, -1, 1.1, -1]).coef_[0]) < 1e-12


def test_rounding_between_celsius_and_kelvin_is_not_taken_for_a_feature(rng):
    for _ in range(20):
        celsius = rng.normal(size=12)
        model = Ridge().fit(np.column_stack([celsius, celsius + 273.15]), rng.normal(size=12))
        assert model.coef_[0] == pytest.approx(model.coef_[1])


def test_no_penalty_gives_the_shortest_least_squares_slopes(rng):
    X, y = rng.normal(size=(5, 9)), rng.normal(size=5)
    assert_allclose(Ridge(0).fit(X, y).coef_, np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ y)


def test_degrees_of_freedom_are_the_trace_of_the_hat_matrix(rng):
    X = rng.normal(size=(9, 4))
    trace = sum(linear_model.Ridge(3.0).fit(X, e).predict(X) @ e for e in np.eye(9))
    assert 1 + degrees_of_freedom(decompose(X, X[:, 0]).s, 3.0) == pytest.approx(trace)


def test_the_constrained_form_matches_a_general_optimiser(rng):
    X, y = rng.normal(2, size=(20, 3)), 5 * rng.normal(size=20)
    disc = {"type": "ineq", "fun": lambda v: 0.1 - v[1:] @ v[1:]}
    best = minimize(
        lambda v: np.mean((v[0] + X @ v[1:] - y) ** 2), np.zeros(4), constraints=disc, tol=1e-12
    )
    fit = constrained_ridge(X, y, 0.1)
    assert fit.lam > 0
    assert_allclose([fit.intercept, *fit.coef], best.x, atol=1e-5)


@pytest.mark.parametrize("kind", AWKWARD)
def test_the_bound_of_a_penalised_fit_gives_that_fit_back(kind, rng):
    X = AWKWARD[kind](rng)
    y = rng.normal(size=len(X))
    w = exact_ridge(X, y, 50.0)[1].astype(float)
    fit = constrained_ridge(X, y, w @ w)
    assert_allclose(fit.coef, w, atol=1e-7 * abs(w).max())


def test_a_slack_bound_costs_nothing_and_a_zero_bound_everything():
    X, y = [[0], [1], [2], [3]], [1, 3, 4, 8]
    assert_allclose(np.hstack(constrained_ridge(X, y, 100)), [2.2, 0.7, 0])
    assert_array_equal(np.hstack(constrained_ridge(X, y, 0)), [0, 4, np.inf])


@pytest.mark.parametrize("bound", [-1, np.nan, "big"])
def test_an_impossible_bound_is_refused(bound):
    with pytest.raises(ValueError, match="bound"):
        constrained_ridge([[0], [1]], [0, 1], bound)


@pytest.mark.parametrize("lam", [1.0, "auto"])
def test_values_too_large_to_square_are_refused(lam):
    with pytest.raises(ValueError, match=r"Column x0 of X reaches 3e\+200"):
        Ridge(lam).fit([[0], [1e200], [3e200]], [0, 1, 2])


def test_leave_one_out_is_exact_beside_a_code_for_a_missing_value(rng):
    X, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    X[0, 2] = 99_999
    fits = (Ridge(0.1).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) for i in range(30))
    expected = np.mean((np.concatenate(list(fits)) - y) ** 2)
    assert_allclose(leave_one_out_error(X, y, decompose(X, y), np.array([0.1])), expected, 1e-4)
