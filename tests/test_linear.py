from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

from benchmarks import nist
from mlbook_lib import LinearRegression, linear
from mlbook_lib.datasets import load_xy
from mlbook_lib.linalg import factorise


@pytest.fixture
def problem(rng):
    X = rng.normal(size=(40, 3))
    return rng.normal(size=3), X, X @ [1, 2, 3] + rng.normal(size=40)


def test_risk_is_the_mean_squared_error():
    X, y = linear.lift(np.array([0.0, 1.0])), np.array([0.0, 6.0])
    assert linear.empirical_risk(np.array([1.0, 2.0]), X, y) == (1 + 9) / 2


def test_gradient_is_the_slope_of_the_sum_of_squares(problem):
    w, X, y = problem
    slope = optimize.approx_fprime(w, lambda w: np.sum((X @ w - y) ** 2), 1e-7)
    assert_allclose(linear.rss_gradient(w, X, y), slope, rtol=1e-5)


def test_log_likelihood_sums_normal_log_densities(problem):
    w, X, y = problem
    expected = stats.norm.logpdf(y, X @ w, 1.5).sum()
    assert_allclose(linear.gaussian_log_likelihood(w, 1.5**2, X, y), expected)


@pytest.mark.parametrize(
    "solve", [linear.solve_by_normal_equations, linear.solve_by_qr, linear.solve_by_svd]
)
def test_each_solver_leaves_a_residual_orthogonal_to_the_columns(problem, solve):
    _, X, y = problem
    assert_allclose(X.T @ (y - X @ solve(X, y)), 0, atol=1e-10)


def test_svd_shares_a_slope_between_duplicates():
    x = np.arange(1.0, 6.0)
    assert_allclose(linear.solve_by_svd(np.column_stack([x, x]), 4 * x), [2, 2])


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_inference_agrees_with_statsmodels(fit_intercept):
    X, y = load_xy("auto_mpg")
    model = LinearRegression(fit_intercept).fit(X, y)
    peer = sm.OLS(y, sm.add_constant(X) if fit_intercept else X).fit()
    columns = [peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)]
    assert_allclose(model.summary(level=0.9), np.column_stack(columns), rtol=1e-7)
    assert list(model.summary().index) == ["intercept"] * fit_intercept + list(X)
    assert_allclose(model.leverage(X), peer.get_influence().hat_matrix_diag)
    for kind in ("prediction", "confidence"):
        expected = peer.get_prediction().conf_int(obs=kind == "prediction", alpha=0.2)
        assert_allclose(model.predict_interval(X, 0.8, kind)[["lower", "upper"]], expected)


def test_many_blocks_of_rows_give_the_fit_of_one(rng):
    X, y = rng.normal(size=(50_001, 5)), rng.normal(size=50_001)
    model = LinearRegression().fit(X, y)
    expected = np.linalg.lstsq(linear.lift(X), y)[0]
    assert_allclose([model.intercept_, *model.coef_], expected, rtol=1e-8)


def exact_slopes(X, y):
    """The centred least-squares slopes of two columns, in exact arithmetic."""
    a, b, t = (v - v.mean() for v in np.vectorize(Fraction)(np.c_[X, y].T))
    top = [(b @ b) * (a @ t) - (a @ b) * (b @ t), (a @ a) * (b @ t) - (a @ b) * (a @ t)]
    return np.array(top) / ((a @ a) * (b @ b) - (a @ b) ** 2)


@pytest.mark.parametrize("apart", [1, 3e-2, 1e-2, 1e-3, 1e-4])
def test_alike_columns_never_lose_digits_to_the_quick_route(rng, apart):
    x, z, noise = rng.normal(size=(3, 60))
    X = np.c_[x, x + apart * z]
    y = X @ [1, 2] + apart * noise
    assert_allclose(LinearRegression().fit(X, y).coef_, exact_slopes(X, y).astype(float), 1e-11)


@pytest.mark.parametrize("n", [2, 9, 30])
def test_a_wide_table_gets_the_shortest_exact_fit_and_its_leverages(rng, n):
    X, y, queries = rng.normal(5, size=(n, 60)), rng.normal(size=n), rng.normal(size=(4, 60))
    model, W = LinearRegression().fit(X, y), np.linalg.pinv(X - X.mean(axis=0), rtol=1e-11)
    assert_allclose(model.coef_, W @ y, atol=1e-13)
    assert_allclose(model.predict(X), y)
    assert_allclose(model.leverage(queries), 1 / n + (((queries - X.mean(axis=0)) @ W) ** 2).sum(1))
    with pytest.raises(ValueError, match="more rows than coefficients"):
        model.summary()


@pytest.mark.parametrize("shape", [(40, 2), (5, 40)])
def test_columns_that_vary_only_by_rounding_explain_nothing(rng, shape):
    X = 1.7e9 + np.spacing(1.7e9) * rng.integers(2, size=shape)
    assert not LinearRegression().fit(X, rng.normal(size=len(X))).coef_.any()


def test_a_flag_beside_a_huge_column_keeps_its_slope():
    revenue, flag = 1e7 * np.arange(1, 9), np.array([0, 1, 1, 0, 0, 1, 1, 0])
    model = LinearRegression().fit(np.column_stack([revenue, flag]), 1 + revenue / 1e7 + 5 * flag)
    assert_allclose(model.coef_, [1e-7, 5])


@pytest.mark.parametrize("x", [[0.1] * 6, [0.3, 0.1 + 0.2] * 3, [0.1] * 600_000, [0.0] * 6])
def test_a_column_that_is_constant_up_to_rounding_has_slope_zero(x):
    y = np.resize([0.3, 0.1, 0.4, 0.1, 0.5, 0.9], len(x))
    model = LinearRegression().fit(np.c_[x], y)
    assert model.coef_[0] == 0
    assert_allclose(model.intercept_, y.mean())


@pytest.mark.parametrize("n", [30, 300_000])
def test_every_dummy_and_an_intercept_give_the_group_means(rng, n):
    group = pd.Series(np.resize(["a", "b", "c", "c"], n))
    X, y = pd.get_dummies(group), pd.Series(rng.normal(size=n))
    model = LinearRegression().fit(X, y)
    assert model.rank_ == 3
    assert_allclose(model.predict(X), y.groupby(group).transform("mean"), atol=1e-12)
    with pytest.warns(UserWarning, match="dependent: intercept, a, b, c"):
        assert model.summary().std_err.isna().all()


def test_a_dependence_leaves_the_inference_on_other_columns_alone(problem):
    _, X, y = problem
    with pytest.warns(UserWarning, match=r"dependent: x0, x3\."):
        table = LinearRegression().fit(np.c_[X, 3 * X[:, 0]], y).summary()
    kept = ["intercept", "x1", "x2"]
    assert_allclose(table.loc[kept], LinearRegression().fit(X, y).summary().loc[kept], rtol=1e-7)


def test_a_row_that_breaks_a_dependence_gets_no_interval(problem):
    _, X, y = problem
    model = LinearRegression().fit(np.c_[X, X[:, 0]], y)
    with pytest.warns(UserWarning, match="1 rows of X break"):
        table = model.predict_interval([[1, 2, 3, 1], [1, 2, 3, 2]])
    assert_allclose(table[:1], LinearRegression().fit(X, y).predict_interval([[1, 2, 3]]))
    assert np.isnan(table.lower[1])


def low_rank(seed, n, d, rank):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, d)), rng.normal(size=n), rng


shapes = st.tuples(st.integers(0, 10**6), st.integers(2, 30), st.integers(1, 30), st.integers(1, 9))


@settings(max_examples=200)
@given(shapes)
def test_dependent_columns_get_the_minimum_norm_slopes(shape):
    X, y, _ = low_rank(*shape)
    expected = np.linalg.pinv(X - X.mean(axis=0), rtol=1e-11) @ (y - y.mean())
    assert_allclose(LinearRegression().fit(X, y).coef_, expected, rtol=1e-6, atol=1e-9)


@settings(max_examples=200)
@given(shapes, st.booleans())
def test_training_predictions_on_dependent_columns_are_free_of_units(shape, duplicate):
    X, y, rng = low_rank(*shape)
    X = np.c_[X, X] if duplicate else X
    scaled = X * 10.0 ** rng.integers(-9, 10, size=X.shape[1])
    expected = LinearRegression().fit(X, y).predict(X)
    assert_allclose(LinearRegression().fit(scaled, y).predict(scaled), expected, atol=1e-6)


def test_huge_duplicates_do_not_steal_a_tiny_columns_slope(problem):
    _, X, _ = problem
    huge, tiny = 1e9 * X[:, 0], 1e-9 * X[:, 1]
    model = LinearRegression().fit(np.c_[huge, huge, tiny, tiny], X[:, 0] + X[:, 1])
    assert_allclose(model.coef_, [0.5e-9, 0.5e-9, 0.5e9, 0.5e9])


@pytest.mark.parametrize("targets", [2, 3])
def test_svd_solves_for_each_column_of_several_targets(problem, rng, targets):
    X, Y = problem[1], rng.normal(size=(40, targets))
    assert_allclose(linear.solve_by_svd(X, Y), np.linalg.lstsq(X, Y)[0])


@pytest.mark.parametrize("n", [5, 30, 5000])
@pytest.mark.parametrize(("slope", "origin"), [(0, 0), (3, 0), (3, 2020), (1e-9, 0)])
def test_rounding_error_is_never_called_significant(rng, n, slope, origin):
    X = rng.normal(size=(n, 2))
    with pytest.warns(UserWarning, match="exact up to rounding"):
        summary = LinearRegression().fit(X + origin, 0.1 + slope * X[:, 0]).summary()
    assert summary.p_value.isna().all()


def test_faint_noise_is_still_tested_against(problem):
    _, X, y = problem
    faint = LinearRegression().fit(X, X[:, 0] + 1e-10 * y).summary()
    assert_allclose(faint.t.iloc[2:], LinearRegression().fit(X, y).summary().t.iloc[2:], rtol=1e-4)


def test_a_small_term_of_a_dependence_counts_beside_a_large_offset(rng):
    X = rng.integers(-20, 21, size=(14, 2)) @ np.array([[1, 0, 1], [0, 1, 2**-15]])
    y = rng.normal(size=14)
    expected = np.linalg.pinv(X - X.mean(axis=0), rtol=1e-11) @ y
    assert_allclose(LinearRegression().fit(X + np.array([0, 0, 1.7e9]), y).coef_, expected)


@settings(max_examples=50)
@given(st.integers(0, 10**6))
def test_a_copy_rounded_by_its_offset_does_not_steal_a_tiny_columns_slope(seed):
    x, z = np.random.default_rng(seed).normal(size=(2, 40))
    X = np.c_[x, x + 1.7e9, 1e-9 * z, 2e-9 * z]
    assert_allclose(LinearRegression().fit(X, x + z).predict(X), x + z, atol=1e-5)


def test_the_mean_of_a_long_column_keeps_all_its_digits():
    centre = factorise(np.full((600_000, 2), 0.1), np.zeros(600_000)).x_mean
    assert_allclose(centre, 0.1, rtol=1e-15)


@settings(max_examples=100)
@given(st.integers(0, 10**6))
def test_the_minimum_norm_slopes_keep_twelve_digits_in_wildly_mixed_units(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2, 5)) * 2.0 ** rng.choice([-30, 0, 30], 5)
    a, b = np.vectorize(Fraction)(X)
    # The shortest w with a·w = 1 and b·w = 0, in exact arithmetic.
    exact = (a * (b @ b) - b * (a @ b)) / ((a @ a) * (b @ b) - (a @ b) ** 2)
    model = LinearRegression(fit_intercept=False).fit(X, [1, 0])
    assert np.linalg.norm(model.coef_ - exact) < 1e-12 * np.linalg.norm(model.coef_)


def test_an_exact_fit_refuses_to_give_standard_errors():
    with pytest.raises(ValueError, match="more rows than coefficients"):
        LinearRegression().fit([[0], [1]], [1, 3]).summary()


@pytest.mark.parametrize("setting", [{"level": 95}, {"level": 0}, {"kind": "mean"}])
def test_an_impossible_interval_is_refused_by_name(problem, setting):
    _, X, y = problem
    with pytest.raises(ValueError, match=next(iter(setting))):
        LinearRegression().fit(X, y).predict_interval(X, **setting)


@pytest.mark.reference
@pytest.mark.filterwarnings("ignore:The fit is exact")  # Wampler1 and Wampler2 have no noise
@pytest.mark.parametrize("name", nist.NAMES)
def test_nist_certified_digits(reference, name):
    X, y, intercept, coef, std_err = nist.read(reference, name)
    summary = LinearRegression(intercept).fit(X, y).summary()
    digits = 5 if name == "Wampler5" else 6.5
    assert_allclose(summary.coef, coef, rtol=10**-digits)
    assert_allclose(summary.std_err, std_err, rtol=1e-6, atol=0 if std_err.any() else 1e-8)


@pytest.mark.reference
def test_longley_from_the_packaged_table(reference):
    summary = LinearRegression().fit(*load_xy("longley")).summary()
    assert_allclose(summary.coef, nist.read(reference, "Longley").coef, rtol=1e-10)


@pytest.mark.reference
def test_table_3_2_of_hastie_tibshirani_and_friedman(reference):
    table = pd.read_csv(reference / "prostate.csv")
    X, train = table.drop(columns=["lpsa", "train"]), table.train == 1
    X = (X - X.mean()) / X.std()
    summary = LinearRegression().fit(X[train], table.lpsa[train]).summary().round(2)
    assert list(summary.coef) == [2.46, 0.68, 0.26, -0.14, 0.21, 0.31, -0.29, -0.02, 0.27]
    assert list(summary.std_err) == [0.09, 0.13, 0.10, 0.10, 0.10, 0.12, 0.15, 0.15, 0.15]
