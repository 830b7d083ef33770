"""Gradient methods and Newton's method, against closed forms and other libraries."""

from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der, rosen_hess
from sklearn.exceptions import ConvergenceWarning

from mlbook_lib.optimize import (
    Adam,
    DivergenceError,
    Momentum,
    Plain,
    ascend,
    converge,
    descend,
    epochs,
    gradient_error,
    minibatches,
    newton,
    newton_step,
    numerical_gradient,
    require_progress,
)

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3)) * [1, 2, 0.5]
y = X @ [1.0, -2.0, 3.0] + rng.normal(size=60)
H = 2 * X.T @ X / 60
BEST = np.linalg.lstsq(X, y)[0]
L = np.linalg.eigvalsh(H)[-1]
ZERO = np.zeros(3)
RULES = [Plain(0.05), Momentum(0.02), Adam(0.05)]


def squares(w, rows=slice(None)):
    r = X[rows] @ w - y[rows]
    return r @ r / len(r), 2 * X[rows].T @ r / len(r)


def smooth_abs(w):
    root = np.sqrt(1 + w @ w)
    return root, lambda: (w / root, np.eye(1) / root**3)


def path(run, count):
    return np.array([point.w for point in list(islice(run, count))])


def steps_of(rule, gradients):
    step = rule.start(gradients.shape[1])
    return np.array([step(g) for g in gradients])


def test_descent_on_a_quadratic_follows_the_closed_form():
    wanted = [BEST - np.linalg.matrix_power(np.eye(3) - 0.1 * H, t) @ BEST for t in range(20)]
    assert_allclose(path(descend(squares, ZERO, Plain(0.1)), 20), wanted, atol=1e-12)


def test_an_iterate_holds_the_value_and_gradient_at_its_own_point():
    for point in list(islice(descend(squares, ZERO, Momentum(0.02)), 5)):
        assert point.value == point.loss == squares(point.w)[0]
        assert_array_equal(point.gradient, squares(point.w)[1])
        assert point.steepness == pytest.approx(np.linalg.norm(point.gradient))


@pytest.mark.parametrize("rule", RULES)
def test_ascent_is_descent_on_the_negative(rule):
    def hill(w):
        return -squares(w)[0], -squares(w)[1]

    up, down = (
        converge(ascend(hill, ZERO, rule))[0],
        converge(descend(squares, ZERO, rule))[0],
    )
    assert_array_equal(up.w, down.w)
    assert_array_equal(up.gradient, -down.gradient)
    assert up.value == -down.value
    assert_allclose(up.w, BEST, atol=1e-5)


def test_decay_halves_the_rate_after_its_reciprocal_in_steps():
    steps = steps_of(Plain(3.0, decay=0.25), np.ones((13, 1)))
    assert_allclose(steps[[0, 4, 12], 0], [3, 1.5, 0.75])


def test_momentum_obeys_polyaks_two_step_recurrence():
    w = path(descend(squares, ZERO, Momentum(0.03, beta=0.7)), 30)
    for t in range(1, 29):
        assert_allclose(w[t + 1], w[t] - 0.03 * squares(w[t])[1] + 0.7 * (w[t] - w[t - 1]))


def test_adam_divides_one_weighted_mean_by_the_root_of_another():
    g = np.random.default_rng(1).normal(size=(300, 3)) * [1e-3, 1, 1e3]
    steps = steps_of(Adam(0.1, decay=0.01, beta1=0.8, beta2=0.95, epsilon=1e-3), g)
    for t in range(300):
        age = np.arange(t, -1, -1)
        mean = np.average(g[: t + 1], axis=0, weights=0.8**age)
        square = np.average(g[: t + 1] ** 2, axis=0, weights=0.95**age)
        assert_allclose(steps[t], 0.1 / (1 + 0.01 * t) * mean / (np.sqrt(square) + 1e-3))


def test_momentum_decays_its_rate_and_not_its_velocity():
    steps = steps_of(Momentum(1.0, decay=1.0, beta=0.5), np.ones((3, 1)))
    assert_allclose(steps[:, 0], [1, 1.5 / 2, 1.75 / 3])


@pytest.mark.parametrize("rule", RULES)
def test_a_run_changes_neither_its_start_nor_its_rule(rule):
    start = np.ones(3)
    first, second = (path(descend(squares, start, rule), 5) for _ in range(2))
    assert_array_equal(first, second)
    assert_array_equal(start, 1)


@pytest.mark.parametrize("rule", RULES)
def test_epochs_update_the_callers_array_and_report_each_pass(rule):
    w, buffer = np.zeros(3), np.empty(3)

    def reusing(v, rows):
        assert v is w
        value, buffer[:] = squares(v, rows)
        return value, buffer

    points = list(islice(descend(squares, ZERO, rule, minibatches(60, 25, 7)), 13))
    for k, loss in enumerate(islice(epochs(reusing, w, rule, 60, 25, 7), 4)):
        assert loss == pytest.approx(np.mean([p.value for p in points[3 * k : 3 * k + 3]]))
        assert_array_equal(w, points[3 * k + 3].w)
        reusing(w, slice(None))  # a caller may measure the loss between passes


def test_an_epoch_that_overflows_is_reported_and_is_the_last():
    losses = list(epochs(squares, np.zeros(3), Plain(50.0), 60, 5, 0))
    assert np.isfinite(losses[:-1]).all()
    assert not np.isfinite(losses[-1])


@pytest.mark.parametrize("w", [np.zeros(3, np.float32), np.zeros(3, int), [0.0, 0.0, 0.0]])
def test_training_in_place_refuses_weights_that_it_would_have_to_copy(w):
    with pytest.raises(ValueError, match="float64"):
        next(epochs(squares, w, Plain(0.1), 60, 5))


@pytest.mark.parametrize(("n", "size", "count"), [(12, 4, 3), (13, 4, 4), (5, 1, 5), (5, 99, 1)])
def test_each_pass_uses_every_row_once_in_nearly_equal_batches(n, size, count):
    batches = minibatches(n, size, 0)
    passes = [list(islice(batches, count)) for _ in range(4)]
    for one in passes:
        assert sorted(np.concatenate(one)) == list(range(n))
        assert max(map(len, one)) <= min(size, min(map(len, one)) + 1)
    assert len({tuple(np.concatenate(one)) for one in passes}) > 1


def test_a_decaying_rate_removes_the_noise_that_a_constant_rate_leaves():
    def late_error(rule):
        w = path(descend(squares, ZERO, rule, minibatches(60, 5, 0)), 3000)
        return np.mean((w[-300:] - BEST) ** 2)

    assert late_error(Plain(0.1, decay=0.03)) < late_error(Plain(0.1)) / 100


def test_converge_stops_at_the_first_iterate_within_the_tolerance():
    point, steps = converge(descend(squares, ZERO, Plain(1.99 / L)), tol=1e-4)
    slopes = [p.steepness for p in islice(descend(squares, ZERO, Plain(1.99 / L)), steps + 1)]
    assert slopes[-1] == point.steepness <= 1e-4 < min(slopes[:-1])


@pytest.mark.parametrize("rate", [2.01 / L, 10.0, 1e300])
def test_divergence_is_an_error_that_names_the_learning_rate(rate):
    with pytest.raises(DivergenceError, match=r"learning_rate=.*smaller"):
        converge(descend(squares, ZERO, Plain(rate)), max_steps=500)


def test_a_diverging_ascent_is_an_error_too():
    with pytest.raises(DivergenceError, match="learning_rate=2:"):
        converge(ascend(lambda w: (-w @ w, -2 * w), [1.0], Plain(2.0)), max_steps=5)


def test_being_thrown_onto_a_high_plateau_is_not_convergence():
    def well(w):
        return -np.exp(-w @ w), 2 * w * np.exp(-w @ w)

    with pytest.raises(DivergenceError):
        converge(descend(well, [0.5], Plain(100.0)))


def test_stopping_short_warns_and_returns_the_last_iterate():
    with pytest.warns(ConvergenceWarning, match=r"after 3 steps.*tol=1e-06\. Be patient\."):
        point, steps = converge(descend(squares, ZERO, Plain(0.01)), 1e-6, 3, "Be patient.")
    assert steps == 3
    assert_array_equal(point.w, path(descend(squares, ZERO, Plain(0.01)), 4)[-1])


def test_slack_excuses_a_rise_but_never_an_overflow():
    require_progress(1.0, 1.4, 0.1, slack=0.5)
    for loss, slack in [(1.6, 0.5), (np.inf, np.inf), (np.nan, np.inf)]:
        with pytest.raises(DivergenceError):
            require_progress(1.0, loss, 0.1, slack=slack)


def test_newton_solves_a_quadratic_in_one_step_in_any_units():
    units = np.array([1e-9, 1.0, 1e9])

    def objective(w):
        value, gradient = squares(w * units)
        return value, lambda: (gradient * units, H * np.outer(units, units))

    first = next(newton(objective, ZERO))
    assert first.steepness**2 / 2 == pytest.approx(squares(ZERO)[0] - squares(BEST)[0])
    point, steps = converge(newton(objective, ZERO), tol=1e-10)
    assert steps == 1
    assert_allclose(point.w * units, BEST)


def test_an_undamped_newton_step_cubes_the_error_of_the_smooth_absolute_value():
    assert_allclose(path(newton(smooth_abs, [0.5]), 3)[:, 0], [0.5, -(0.5**3), 0.5**9])


@pytest.mark.parametrize("start", [1.0, 3.0, -1e6])
def test_damping_rescues_newton_where_full_steps_cycle_or_diverge(start):
    point, steps = converge(newton(smooth_abs, [start]), tol=1e-10)
    assert abs(point.w[0]) < 1e-9
    assert steps < 40


def test_damping_halves_the_step():
    assert_allclose(path(newton(smooth_abs, [3.0]), 2)[1], 3 - 30 / 8)


@pytest.mark.parametrize("start", [[-1.2, 1.0], [0.0, 5.0]])
def test_newton_descends_rosenbrocks_valley_and_evaluates_nothing_twice(start):
    values, derivatives = [], []

    def objective(w):
        values.append(tuple(w))
        return rosen(w), lambda: (derivatives.append(tuple(w)), rosen_der(w), rosen_hess(w))[1:]

    points = list(islice(newton(objective, start), 60))
    assert_allclose(points[-1].w, [1, 1])
    assert all(after.value <= before.value for before, after in pairwise(points))
    assert len(set(values)) == len(values)
    assert derivatives == [tuple(point.w) for point in points]


def test_newton_backs_away_from_outside_the_domain():
    def objective(w):
        return np.sum(w - np.log(w)), lambda: (1 - 1 / w, np.diag(w**-2))

    assert_allclose(converge(newton(objective, [50.0]), tol=1e-12)[0].w, 1)


def test_newton_converges_below_what_the_value_can_resolve():
    def objective(w):
        rounding = 1e-6 * (abs(w[0]) < 1e-3)  # a few units in the last place
        return 1e9 + smooth_abs(w)[0] + rounding, smooth_abs(w)[1]

    assert abs(converge(newton(objective, [0.5]), tol=1e-12)[0].w[0]) < 1e-12


def test_newton_warns_soon_when_a_wrong_gradient_leaves_it_stuck():
    with pytest.warns(ConvergenceWarning, match="check the gradient"):
        _, steps = converge(newton(lambda w: (w @ w, lambda: (-2 * w, np.eye(1))), [1.0]))
    assert steps < 5


@pytest.mark.parametrize(("rule", "settings"), [(Momentum, (0.1, 0.9)), (Adam, (0.1, 0.9, 0.999))])
def test_a_beta_given_by_position_is_not_taken_for_the_decay(rule, settings):
    with pytest.raises(TypeError, match="positional"):
        rule(*settings)


def test_the_newton_step_copes_with_singular_and_indefinite_hessians():
    singular = np.array([[4.0, 4, 0], [4, 4, 0], [0, 0, 0]])
    assert_allclose(newton_step(np.array([8.0, 8, 0]), singular), [1, 1, 0], atol=1e-6)
    assert_allclose(newton_step(np.array([2e-20, 3]), np.diag([1e-20, -3])), [2, 1])


def test_central_differences_match_the_gradient_at_any_scale():
    for w in ([0.3, -1.2, 0.0], [3e8, -1e8, 2e8]):
        assert_allclose(numerical_gradient(rosen, w)[:2], rosen_der(np.array(w))[:2], rtol=1e-7)


@pytest.mark.parametrize(("factor", "score"), [(1, 0), (2, 1 / 3), (-1, 1), (0, 1)])
def test_the_gradient_check_scores_a_wrong_factor(factor, score):
    error = gradient_error(lambda w: (rosen(w), factor * rosen_der(w)), [0.3, -1.2])
    assert error == pytest.approx(score, abs=1e-8)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Plain(0), "learning_rate"),
        (lambda: Momentum(np.nan), "learning_rate"),
        (lambda: Adam(decay=-1), "decay"),
        (lambda: Momentum(0.1, beta=1), "beta"),
        (lambda: Adam(beta1=-0.1), "beta1"),
        (lambda: Adam(beta2=1), "beta2"),
        (lambda: Adam(epsilon=0), "epsilon"),
        (lambda: next(minibatches(10, 0)), "batch_size"),
        (lambda: next(minibatches(0, 2)), "n must"),
        (lambda: next(descend(squares, ZERO, 0.1)), r"Plain\(0.1\)"),
        (lambda: next(descend(squares, [0, np.nan, 0], Plain(1))), "start"),
        (lambda: next(descend(squares, 0.0, Plain(1))), "start"),
        (lambda: next(descend(lambda w: (0, np.ones((3, 1))), ZERO, Plain(1))), "shape"),
        (lambda: converge(descend(lambda w: (np.nan, w), ZERO, Plain(1))), "before any step"),
        (lambda: converge(descend(squares, ZERO, Plain(1)), tol=-1), "tol"),
        (lambda: converge(descend(squares, ZERO, Plain(1)), max_steps=1.5), "max_steps"),
        (lambda: converge([]), "no iterates"),
        (lambda: next(newton(squares, ZERO)), "a function that gives"),
        (lambda: newton_step(ZERO, np.ones(3)), "shapes"),
        (lambda: newton_step(ZERO[:, None], H), "shapes"),
        (lambda: converge(descend(squares, ZERO, Plain(0.1), minibatches(60, 5))), "full-batch"),
        (lambda: converge(ascend(squares, ZERO, Plain(0.1), minibatches(60, 5))), "full-batch"),
        (lambda: next(descend(squares, ZERO, Adam)), "step rule"),
        (lambda: next(descend(rosen, ZERO, Plain(1))), "value and the gradient"),
        (lambda: next(newton(lambda w: (0, lambda: (w, H * np.nan)), ZERO)), "not finite"),
        (lambda: numerical_gradient(rosen, ZERO, delta=0), "delta"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
