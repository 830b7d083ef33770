"""Kernel regression."""

import numpy as np
from statsmodels.nonparametric.kernel_regression import KernelReg

from mlbook_lib import KernelRegression
from mlbook_lib.arrays import Matrix, Vector

from ..estimators import statsmodels_kernel
from ..harness import Race, Row


def wave(n: int) -> tuple[Matrix, Vector]:
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(n, 1))
    return X, np.sin(2 * np.pi * X).sum(axis=1) + 0.3 * rng.normal(size=n)


def choose(X: Matrix, y: Vector) -> Race:
    def assert_as_good(ours: KernelRegression, peer: KernelReg) -> None:
        bandwidths = (ours.bandwidth_, abs(peer.bw[0]))
        mine, theirs = (peer.cv_loo(np.array([h]), peer.est[peer.reg_type]) for h in bandwidths)
        assert mine <= theirs * 1.001

    peers = {"KernelReg": lambda: statsmodels_kernel(X, y, None)}
    return Race(lambda: KernelRegression().fit(X, y), peers, assert_as_good)


ROWS = [Row("Choose a bandwidth", "1,000 × 1", lambda: choose(*wave(1000)), floor=15)]
