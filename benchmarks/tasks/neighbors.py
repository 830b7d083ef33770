"""k-nearest neighbours and the permutation test."""

from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import neighbors
from sklearn.model_selection import GridSearchCV, train_test_split

from mlbook_lib import KNeighborsRegressor, permutation_test
from mlbook_lib.arrays import Matrix, Vector

from ..estimators import namesakes
from ..harness import Race, Row
from ..inputs import Split, linear_data, real_data
from ..races import Pair


def predict(
    X: Matrix, y: Vector, queries: int, kind: str = "Regressor", rows: int | None = None
) -> Race:
    pair = namesakes(f"KNeighbors{kind}", neighbors, n_neighbors=10)
    return pair.predict(Split(*train_test_split(X, y, test_size=queries, random_state=0)), rows)


def choose_k(X: Matrix, y: Vector) -> Race:
    search = GridSearchCV(neighbors.KNeighborsRegressor(), {"n_neighbors": range(1, 51)})
    pair = Pair(KNeighborsRegressor(max_neighbors=50), search, slack=1e-12, std_errors=2)
    return pair.fit(Split(*train_test_split(X, y, test_size=0.2, random_state=0)))


def correlated_data(n: int, d: int) -> tuple[Matrix, Vector]:
    """d columns that are noisy mixtures of three."""
    X, y = linear_data(n, 3)
    rng = np.random.default_rng(1)
    return X @ rng.normal(size=(3, d)) + 0.1 * rng.normal(size=(n, d)), y


def permute(n: int) -> Race:
    a, b = np.random.default_rng(0).normal(size=(2, n // 2))

    def peer() -> Any:
        def difference(a: Matrix, b: Matrix, axis: int) -> Vector:
            return a.mean(axis) - b.mean(axis)

        return stats.permutation_test((a, b), difference, alternative="less", random_state=0)

    def assert_as_good(ours: Any, peer: Any) -> None:
        assert_allclose(ours.p_value, peer.pvalue, atol=0.025)

    peers = {"scipy permutation_test": peer}
    return Race(lambda: permutation_test(a, b, alternative="less"), peers, assert_as_good)


ROWS = [
    Row("kNN predict", "one row of 64", lambda: predict(*linear_data(20_500, 64), 500, rows=1)),
    Row("kNN predict", "digits", lambda: predict(*real_data("digits"), 500, "Classifier")),
    Row("kNN predict", "100,000 × 3", lambda: predict(*linear_data(110_000, 3), 10_000), floor=1.2),
    Row("kNN predict", "20,000 × 10", lambda: predict(*linear_data(21_000, 10), 1000)),
    Row(
        "kNN predict",
        "50,000 × 12, correlated",
        lambda: predict(*correlated_data(52_000, 12), 2000),
    ),
    Row("kNN predict", "20,000 × 64", lambda: predict(*linear_data(22_000, 64), 2000), floor=1),
    Row("Choose k among 50", "concrete", lambda: choose_k(*real_data("concrete"))),
    Row("Choose k among 50", "5,000 × 3", lambda: choose_k(*linear_data(6250, 3)), floor=20),
    Row("Permutation test", "40 values", lambda: permute(40)),
    Row("Permutation test", "1,000 values", lambda: permute(1000)),
]
