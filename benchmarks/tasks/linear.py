"""Least squares."""

from typing import Any

from sklearn import linear_model

from mlbook_lib import LinearRegression
from mlbook_lib.arrays import Matrix, Vector

from ..harness import Race, Row
from ..inputs import linear_data


def fit(X: Matrix, y: Vector) -> Race:
    def assert_as_good(ours: Any, peer: Any) -> None:
        assert ours.score(X, y) >= peer.score(X, y) - 1e-12

    peers = {"LinearRegression": lambda: linear_model.LinearRegression().fit(X, y)}
    return Race(lambda: LinearRegression().fit(X, y), peers, assert_as_good)


ROWS = [Row("Least squares", "100,000 × 100", lambda: fit(*linear_data(100_000, 100)), floor=2)]
