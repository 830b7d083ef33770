"""Ridge regression."""

from typing import Any

import numpy as np
from sklearn import linear_model

from mlbook_lib import Ridge
from mlbook_lib.arrays import Matrix, Vector

from ..harness import Race, Row
from ..inputs import linear_data


def one_penalty(X: Matrix, y: Vector, lam: float = 10.0) -> Race:
    def objective(model: Any) -> float:
        return np.sum((model.predict(X) - y) ** 2) + lam * model.coef_ @ model.coef_

    def assert_as_good(ours: Any, peer: Any) -> None:
        assert objective(ours) <= objective(peer) * (1 + 1e-12)

    peers = {"Ridge": lambda: linear_model.Ridge(lam).fit(X, y)}
    return Race(lambda: Ridge(lam).fit(X, y), peers, assert_as_good)


def leave_one_out(X: Matrix, y: Vector) -> Race:
    """The peer gets 100 values of λ over the range where it is accurate."""
    lams = np.geomspace(1e-2, 1e6, 100)

    def assert_as_good(ours: Any, peer: Any) -> None:
        assert len(ours.lams_) >= len(lams)
        assert ours.cv_errors_.min() <= -peer.best_score_ * (1 + 1e-4)  # the grids differ
        assert ours.score(X, peer.predict(X)) > 0.999

    peers = {"RidgeCV": lambda: linear_model.RidgeCV(lams).fit(X, y)}
    return Race(lambda: Ridge().fit(X, y), peers, assert_as_good)


ONE, MANY = "Ridge, one λ", "Ridge, leave-one-out over 100 λ"
ROWS = [
    Row(ONE, "100,000 × 100", lambda: one_penalty(*linear_data(100_000, 100)), floor=1),
    Row(MANY, "5,000 × 200", lambda: leave_one_out(*linear_data(5000, 200)), floor=10),
]
