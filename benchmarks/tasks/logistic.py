"""Logistic regression."""

from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.metrics import log_loss

from mlbook_lib import LogisticRegression
from mlbook_lib.arrays import Matrix, Vector

from ..harness import Race, Row
from ..inputs import linear_data


def labelled(n: int, d: int) -> tuple[Matrix, Vector]:
    """Gaussian columns, and labels drawn from a logistic model on ten of them."""
    X, _ = linear_data(n, d)
    rng = np.random.default_rng(1)
    scores = X[:, :10] @ rng.normal(scale=0.5, size=(10, 2))
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def fit(X: Matrix, y: Vector) -> Race:
    def assert_as_good(*models: Any) -> None:
        ours, peer = (log_loss(y, model.predict_proba(X)) for model in models)
        assert ours <= peer * (1 + 1e-12) <= ours * (1 + 1e-6)

    # This tolerance brings the peer within one part in a million of the least loss.
    peer = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-5)
    peers = {"newton-cholesky": lambda: peer.fit(X, y)}
    return Race(lambda: LogisticRegression().fit(X, y), peers, assert_as_good)


ROWS = [Row("Logistic", "100,000 × 50", lambda: fit(*labelled(100_000, 50)), floor=1)]
