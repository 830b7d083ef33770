from itertools import islice

import numpy as np
from numpy.testing import assert_allclose

from mlbook_lib.logistic import gradient, log_likelihood
from mlbook_lib.optimize.secant import coast, secant_step


def test_coasting_reaches_the_bottom_of_a_bowl_from_a_poor_hessian(rng):
    A = rng.normal(size=(30, 6)) * [1, 1, 2, 3, 5, 8]
    H, bottom = A.T @ A, np.arange(6.0)
    run = coast(lambda w: H @ (w - bottom), 0 * bottom, lambda g: g / 500, slack=1.0)
    *_, (w, _) = islice(run, 40)
    assert_allclose(w, bottom, atol=1e-6)


def test_a_secant_step_is_that_of_the_bfgs_formula(rng):
    A, g, S = rng.normal(size=(9, 5)), rng.normal(size=5), rng.normal(size=(3, 5))
    C, rough = S @ A.T @ A, np.arange(1.0, 6)
    inverse = np.diag(1 / rough) * (S[-1] @ C[-1]) / (C[-1] @ (C[-1] / rough))
    for s, c in zip(S, C, strict=True):
        V = np.eye(5) - np.outer(c, s) / (s @ c)
        inverse = V.T @ inverse @ V + np.outer(s, s) / (s @ c)
    assert_allclose(secant_step(g, g / rough, S, C, C / rough), inverse @ g)


def test_coasting_does_not_leap_far_up_a_gentle_slope():
    X, y = np.ones((10, 1)), np.arange(10) > 0  # from −6, Newton's step lands beyond 300
    run = coast(lambda w: -gradient(w, X, y), np.array([-6.0]), lambda g: 40 * g, slack=10.0)
    heights = [log_likelihood(w, X, y) for w, _ in islice(run, 30)]
    assert np.diff(heights).min() > -10
    assert_allclose(heights[-1], 9 * np.log(0.9) + np.log(0.1))
