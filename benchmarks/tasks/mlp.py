"""The multilayer perceptron."""

from typing import Any

from ..estimators import networks
from ..harness import Race, Row
from ..inputs import Split, simulated


def fit(split: Split, epochs: int) -> Race:
    race = networks("Classifier", epochs).fit(split)

    def assert_as_good(ours: Any, peer: Any) -> None:
        assert len(ours.loss_curve_) == len(peer.loss_curve_) == epochs
        race.assert_as_good(ours, peer)

    return Race(race.ours, race.peers, assert_as_good)


ROWS = [Row("MLP, 64 units", "50,000 × 20", lambda: fit(simulated(50_000, 20, 3), 5), floor=2)]
