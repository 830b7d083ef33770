"""Kernel regression."""

import numpy as np
from sklearn.neighbors import RadiusNeighborsRegressor
from statsmodels.nonparametric.kernel_regression import KernelReg

from mlbook_lib import KernelRegression
from mlbook_lib.arrays import Matrix, Vector

from ..estimators import statsmodels_kernel
from ..harness import Race, Row
from ..inputs import real_data


def wave(n: int, d: int = 1) -> tuple[Matrix, Vector]:
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(n, d))
    return X, np.sin(2 * np.pi * X).sum(axis=1) + 0.3 * rng.normal(size=n)


def choose(X: Matrix, y: Vector, degree: int = 0) -> Race:
    def assert_as_good(ours: KernelRegression, peer: KernelReg) -> None:
        bandwidths = (ours.bandwidth_, abs(peer.bw[0]))
        mine, theirs = (peer.cv_loo(np.array([h]), peer.est[peer.reg_type]) for h in bandwidths)
        assert mine <= theirs * 1.001

    peers = {"KernelReg": lambda: statsmodels_kernel(X, y, None, degree)}
    return Race(lambda: KernelRegression(degree=degree).fit(X, y), peers, assert_as_good)


def assert_same(ours: Vector, peer: Vector) -> None:
    np.testing.assert_allclose(ours, peer, atol=1e-5 * np.ptp(peer) + 1e-9)


def predict(X: Matrix, y: Vector, m: int, h: float, degree: int) -> Race:
    ours = KernelRegression(bandwidth=h, degree=degree).fit(X, y)
    peer, queries = statsmodels_kernel(X, y, h, degree), X[:m]
    peers = {"KernelReg": lambda: peer.fit(queries)[0]}
    return Race(lambda: ours.predict(queries), peers, assert_same)


def predict_box(X: Matrix, y: Vector, m: int, h: float) -> Race:
    ours = KernelRegression("box", h).fit(X, y)
    peer, queries = RadiusNeighborsRegressor(radius=h).fit(X, y), X[:m]
    peers = {"RadiusNeighborsRegressor": lambda: peer.predict(queries)}
    return Race(lambda: ours.predict(queries), peers, assert_same)


ROWS = [
    Row("Choose a bandwidth", "mcycle", lambda: choose(*real_data("mcycle"))),
    Row("Choose a bandwidth", "1,000 × 1", lambda: choose(*wave(1000)), floor=15),
    Row("Choose a bandwidth, local linear", "mcycle", lambda: choose(*real_data("mcycle"), 1)),
    Row("Local linear predict", "concrete", lambda: predict(*real_data("concrete"), 500, 2, 1)),
    Row("Local linear predict", "20,000 × 1", lambda: predict(*wave(20_000), 500, 0.02, 1)),
    Row("Box kernel predict", "20,000 × 1", lambda: predict_box(*wave(20_000), 5000, 0.02)),
    Row("Box kernel predict", "20,000 × 3", lambda: predict_box(*wave(20_000, 3), 5000, 0.1)),
]
