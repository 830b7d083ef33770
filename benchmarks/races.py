"""Races between two estimators, judged on held-out rows."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier

from .harness import Race
from .inputs import Split

DISAGREEMENT = 0.05  # room for a peer that stops at its default tolerance


@dataclass(frozen=True)
class Pair:
    """Our estimator and a peer with the same settings, both unfitted.

    Our score may trail by `std_errors` of the difference and by `slack`, and still count as equal.
    Sides with the `same_optimum` must also predict alike, which tells even where both score badly.
    `wrap` is applied to each side before it is fitted.
    """

    ours: Any
    peer: Any
    slack: float = 1e-4
    std_errors: float = 3
    same_optimum: bool = False
    wrap: Callable[[Any], Any] = lambda model: model

    def fit(self, split: Split, then_predict: bool = False) -> Race:
        """The race to fit, or to fit and then predict the held-out rows."""

        def run(model: Any) -> Any:
            fitted = self._fitted(model, split)
            return fitted.predict(split.X_test) if then_predict else fitted

        def assert_as_good(*answers: Any) -> None:
            ours, peer = answers if then_predict else (m.predict(split.X_test) for m in answers)
            self.assert_no_worse(ours, peer, split.y_test)

        peers = {type(self.peer).__name__: lambda: run(self.peer)}
        return Race(lambda: run(self.ours), peers, assert_as_good)

    def predict(self, split: Split, rows: int | None = None) -> Race:
        """The race to predict the first held-out rows. Quality is judged on all of them."""
        ours, peer = self._fitted(self.ours, split), self._fitted(self.peer, split)
        queries = split.X_test[:rows]

        def assert_as_good(mine: NDArray[Any], theirs: NDArray[Any]) -> None:
            if rows:
                timed, mine, theirs = mine, ours.predict(split.X_test), peer.predict(split.X_test)
                assert np.allclose(timed, mine[:rows])
            self.assert_no_worse(mine, theirs, split.y_test)

        peers = {type(self.peer).__name__: lambda: peer.predict(queries)}
        return Race(lambda: ours.predict(queries), peers, assert_as_good)

    def losses(self, predicted: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        """Each row's part in 1 − score: a mistake, or a squared error over the variance of y."""
        if is_classifier(self.ours):
            return 1.0 * (predicted != y)
        return (predicted - y) ** 2 / y.var()

    def assert_no_worse(self, ours: NDArray[Any], peer: NDArray[Any], y: NDArray[Any]) -> None:
        """Our predictions pass, and the best constant does not: or passing would mean nothing."""
        constant = np.full(len(y), mode(y) if is_classifier(self.ours) else y.mean())
        assert self.is_no_worse(ours, peer, y)
        assert not self.is_no_worse(constant, peer, y)

    def is_no_worse(self, ours: NDArray[Any], peer: NDArray[Any], y: NDArray[Any]) -> bool:
        """Whether our loss exceeds the peer's by no more than chance and the slack allow."""
        theirs = self.losses(peer, y)
        gaps = self.losses(ours, y) - theirs
        # Uncapped, a few wild predictions would widen the standard error enough to excuse them.
        spread = np.minimum(gaps, max(1, theirs.max())).std()
        agrees = not self.same_optimum or self.losses(ours, peer).mean() <= DISAGREEMENT
        return agrees and gaps.mean() <= self.std_errors * spread / np.sqrt(len(y)) + self.slack

    def _fitted(self, model: Any, split: Split) -> Any:
        # A copy, since refitting would free the last fit's memory and hide this one's.
        return self.wrap(copy(model)).fit(split.X, split.y)
