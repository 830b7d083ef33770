"""The lasso against its optimality conditions, brute force, and scikit-learn."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, cross_val_predict

from mlbook_lib import Lasso, constrained_lasso, lasso_path
from mlbook_lib.datasets import load_xy
from mlbook_lib.lasso import duality_gap, lam_max, lasso_objective, soft_threshold, sweep

from .awkward import AWKWARD, rational


def centred(a):
    exact = rational(a)
    return (exact - exact.sum(axis=0) / len(a)).astype(float)


def objective(w, X, y, lam):
    return np.sum((centred(X) @ w - centred(y)) ** 2) + lam * abs(w).sum()


def assert_optimal(w, X, y, lam, rounding=0.0):
    """2xⱼ·r equals λ sign(wⱼ) where wⱼ ≠ 0, and is at most λ in size elsewhere."""
    X, y = centred(X), centred(y)
    pull = 2 * X.T @ (y - X @ w)
    excess = np.where(w != 0, abs(pull - lam * np.sign(w)), abs(pull) - lam)
    assert (excess <= (1e-7 * np.linalg.norm(X, axis=0) + rounding) * np.linalg.norm(y)).all()


def test_soft_thresholding_minimises_its_objective():
    grid = np.linspace(-4, 4, 801)
    for z in (-3.0, -0.5, 0.0, 1.0, 2.5):
        best = grid[np.argmin((grid - z) ** 2 + 2 * 1.0 * abs(grid))]
        assert soft_threshold(z, 1.0) == pytest.approx(best)


def test_sweeps_alone_converge_and_the_gap_is_primal_minus_dual(rng):
    X, y, lam = centred(rng.normal(size=(20, 5))), centred(3 * rng.normal(size=20)), 9.0
    w, r, columns = np.ones(5), y - X.sum(axis=1), X.T.copy()
    for _ in range(60):
        theta = r * min(1, lam / 2 / abs(X.T @ r).max())
        primal, dual = objective(w, X, y, lam), y @ y - (y - theta) @ (y - theta)
        assert duality_gap(w, r, X.T @ r, lam) == pytest.approx(primal - dual, abs=1e-10)
        sweep(w, r, columns, (X**2).sum(axis=0), lam, np.arange(5))
    assert_optimal(w, X, y, lam)
    assert lasso_objective(w, X, y, lam) == pytest.approx(objective(w, X, y, lam))


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_fit_and_path_is_optimal(kind, rng):
    X = AWKWARD[kind](rng)
    y, lams = 1e9 + rng.normal(size=len(X)), [1e-9, 10.0, 0.0, 1e9, 0.1, 10.0]
    for lam, w in zip(lams, lasso_path(X, y, lams), strict=True):
        assert_optimal(w, X, y, lam)
    for lam in [*lams, "auto"]:
        model = Lasso(lam).fit(X, y)
        assert_optimal(model.coef_, X, y, model.lam_)
        assert model.predict(X).mean() == pytest.approx(y.mean(), abs=1e-5)


@pytest.mark.parametrize("kind", ["plain", "unscaled", "shifted", "powers of a year"])
@pytest.mark.parametrize("lam", [1e-9, 1e-3, 20.0])
def test_no_pattern_of_signs_does_better(kind, lam, rng):
    X = AWKWARD[kind](rng)
    y = rng.normal(size=len(X))
    rows, values = centred(X), []
    for signs in map(np.array, product([-1, 0, 1], repeat=X.shape[1])):
        Q, R = np.linalg.qr(rows[:, signs != 0])
        w = np.linalg.solve(R, Q.T @ y - np.linalg.solve(R.T, lam / 2 * signs[signs != 0]))
        values.append(np.sum((rows[:, signs != 0] @ w - y + y.mean()) ** 2) + lam * abs(w).sum())
    assert objective(Lasso(lam).fit(X, y).coef_, X, y, lam) == pytest.approx(min(values), rel=1e-8)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_better_of_two_near_twins_is_chosen(order):
    u, v = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    X = np.column_stack([u + 0.01 * v, u])[:, order]
    model = Lasso(0.8).fit(X, 2 * u)
    assert_allclose(model.coef_, np.array([0, 1.9])[order], atol=1e-11)
    assert objective(model.coef_, X, 2.0 * u, 0.8) <= 1.56 + model.gap_ + 1e-14


@pytest.mark.parametrize("shape", [(200, 60), (30, 150), (31, 30)])
def test_correlated_columns_take_few_rounds(shape, rng):
    X = rng.normal(size=shape) + 30 * rng.normal(size=(shape[0], 1))
    y = rng.normal(size=len(X))
    for lam in (1e-6, 0.3, 10.0):
        assert_optimal(Lasso(lam, max_iter=40).fit(X, y).coef_, X, y, lam)


@pytest.mark.parametrize("degree", [15, 25, 50])
def test_a_polynomial_whose_columns_are_dependent_to_rounding_converges(degree, rng):
    x = rng.random(36)
    X, y = x[:, None] ** np.arange(1, degree + 1), np.sin(6 * x) + 0.3 * rng.normal(size=36)
    cubic = np.polyfit(x, y, 3, full=True)[1][0]
    assert np.sum((Lasso(0).fit(X, y).predict(X) - y) ** 2) < cubic
    model = Lasso().fit(X, y)
    assert_optimal(model.coef_, X, y, model.lam_)


def test_a_small_penalty_on_a_wide_table_takes_few_rounds(rng):
    X, y = rng.normal(size=(100, 1000)), rng.normal(size=100)
    assert_optimal(Lasso(1e-3, max_iter=20).fit(X, y).coef_, X, y, 1e-3)


def test_tied_binary_columns_do_not_make_it_cycle(rng):
    for _ in range(30):
        X, y = rng.integers(2, size=(6, 40)).astype(float), rng.integers(3, size=6).astype(float)
        for lam, w in zip([1, 0.01, 0], lasso_path(X, y, [1, 0.01, 0]), strict=True):
            assert_optimal(w, X, y, lam)


def test_the_path_agrees_with_scikit_learn(rng):
    X = rng.normal(1, size=(60, 25))
    y, lams = X[:, 0] - X[:, 1] + rng.normal(size=60), np.array([3.0, 40.0, 0.5])
    peer = [linear_model.Lasso(lam / 120, tol=1e-13).fit(X, y).coef_ for lam in lams]
    assert_allclose(lasso_path(X, y, lams), peer, atol=1e-8)


def test_the_diabetes_variables_enter_in_the_published_order():
    table, y = load_xy("diabetes")
    X = (table - table.mean()) / table.std()
    first = (lasso_path(X, y, np.geomspace(5e4, 10, 2000)) != 0).argmax(axis=0)
    published = ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]
    assert list(table.columns[np.argsort(first)]) == published


def test_lam_max_is_where_the_first_column_enters(rng):
    X, y = centred(rng.normal(size=(20, 5))), centred(rng.normal(size=20))
    path = lasso_path(X, y, lam_max(X, y) * np.array([1, 1 - 1e-4]))
    assert_array_equal(np.count_nonzero(path, axis=1), [0, 1])


def test_stopping_short_warns_and_the_gap_still_bounds_the_loss(rng):
    X, y = rng.normal(size=(90, 80)) + rng.normal(size=(90, 1)), rng.normal(size=90)
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        rough = Lasso(1.0, max_iter=2).fit(X, y)
    best = objective(Lasso(1.0).fit(X, y).coef_, X, y, 1.0)
    assert 1e-6 < objective(rough.coef_, X, y, 1.0) - best <= rough.gap_
    assert rough.n_iter_ == 2


def test_auto_minimises_the_error_on_shuffled_folds(rng):
    X = np.sort(rng.normal(size=(50, 4)), axis=0)
    y = X[:, 0] + rng.normal(size=50)
    model, folds = Lasso(random_state=3).fit(X, y), KFold(5, shuffle=True, random_state=3)
    peer = linear_model.Lasso(model.lam_ / 100, tol=1e-13, max_iter=10**6)
    error = np.mean((cross_val_predict(peer, X, y, cv=folds) - y) ** 2)
    assert model.cv_errors_.min() == pytest.approx(error)


def test_auto_finds_a_signal_in_tiny_units_or_in_a_small_difference(rng):
    X = rng.normal(size=(40, 3))
    y = X @ [1, 2, 3]
    assert_allclose(Lasso().fit(X * [1e-9, 1, 1e9], y).coef_, [1e9, 2, 3e-9], rtol=1e-8)
    twins = np.column_stack([X[:, 0], X[:, 0] + 1e-5 * X[:, 1]])
    assert Lasso().fit(twins, X[:, 1]).score(twins, X[:, 1]) > 0.9999


@pytest.mark.parametrize("lam", [0, "auto"])
def test_rounding_between_a_column_and_its_shifted_copy_is_not_taken_for_a_feature(lam, rng):
    for _ in range(20):
        x = rng.normal(size=12)
        model = Lasso(lam).fit(np.column_stack([x, x + 1.7e9]), rng.normal(size=12))
        assert abs(model.coef_).max() < 10


@pytest.mark.parametrize("kind", AWKWARD)
def test_the_bound_of_a_penalised_fit_gives_that_fit_back(kind, rng):
    X = AWKWARD[kind](rng)
    y = rng.normal(size=len(X))
    w = Lasso(0.5).fit(X, y).coef_
    fit = constrained_lasso(X, y, abs(w).sum())
    assert abs(fit.coef).sum() <= abs(w).sum() * (1 + 1e-14)
    assert_allclose(centred(X) @ fit.coef, centred(X) @ w, atol=1e-6)
    assert_optimal(fit.coef, X, y, fit.lam)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_a_binding_bound_is_spent_on_nearly_dependent_columns(offset, rng):
    binding = 0
    for exponent in np.repeat([5, 6, 8, 9, 10, 11, 12], 5):
        X = rng.normal(size=(30, 3)) @ rng.normal(size=(3, 40))
        X += 10.0**-exponent * rng.normal(size=X.shape) + offset * rng.integers(2, size=40)
        y = rng.normal(size=30)
        fit = constrained_lasso(X, y, 1.0)
        if fit.lam > 0:
            binding += 1
            assert abs(fit.coef).sum() == pytest.approx(1.0, rel=1e-12)
            # Beside an offset the stored columns are rounded, and no fit resolves such small pulls.
            assert_optimal(fit.coef, X, y, fit.lam, rounding=16 * np.spacing(offset))
    assert binding >= 10


def test_a_slack_bound_on_wide_data_gives_the_exact_fit_of_least_norm(rng):
    X, y = rng.normal(size=(8, 20)), rng.normal(size=8)
    least = linprog(np.ones(40), A_eq=centred(np.hstack([X, -X]))[1:], b_eq=centred(y)[1:]).fun
    fit = constrained_lasso(X, y, 1.01 * least)
    assert (fit.lam, abs(fit.coef).sum()) == (0, pytest.approx(least))
    assert_allclose(X @ fit.coef + fit.intercept, y)


def test_a_zero_bound_needs_lam_max():
    assert_allclose(np.hstack(constrained_lasso([[0], [1], [2], [3]], [1, 3, 4, 8], 0)), [0, 4, 22])


@pytest.mark.parametrize("lams", [[], 1.0, [[1.0]], [1, -1], [np.nan], [np.inf], ["a"]])
def test_impossible_penalties_are_refused(lams):
    with pytest.raises(ValueError, match="lams"):
        lasso_path([[0], [1]], [0, 1], lams)


def test_an_impossible_bound_is_refused():
    with pytest.raises(ValueError, match="bound"):
        constrained_lasso([[0], [1]], [0, 1], -1)


def test_a_constant_column_does_not_change_the_candidates():
    X, y = load_xy("diabetes")
    assert_allclose(Lasso().fit(X.assign(constant=0.3), y).lams_, Lasso().fit(X, y).lams_)
