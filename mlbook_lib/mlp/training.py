"""What training needs: the scale of the data, the first weights, and a rule for stopping."""

from collections.abc import Iterable, Sequence
from math import inf

import numpy as np

from ..arrays import Indices, Mask, Matrix, Vector
from ..linalg import median_and_typical_distance, varies
from .formulas import Activation, Layers, initial_layers


class Scale:
    """Puts columns on the scale that the first weights and the learning rate assume."""

    def __init__(self, X: Matrix) -> None:
        self.median, self.typical = median_and_typical_distance(X)
        # Where a few wild values make the spread, dividing by it would crush all the others.
        spread = X.std(axis=0)
        self.wild = (spread > 10 * self.typical) & (self.typical > 0)
        tamed = self.tame(X)
        # A column that never varied taught nothing, and becomes zero.
        self.mean, self.spread = tamed.mean(axis=0), np.where(varies(X), tamed.std(axis=0), np.inf)

    def tame(self, X: Matrix) -> Matrix:
        """x − median. A wild column also goes through asinh, which is a logarithm far from zero."""
        tamed = np.subtract(X, self.median, order="C")
        tamed[:, self.wild] = np.arcsinh(tamed[:, self.wild] / self.typical[self.wild])
        return tamed

    def standardise(self, X: Matrix) -> Matrix:
        """The tamed columns, less their means and over their standard deviations."""
        return (self.tame(X) - self.mean) / self.spread


def starting_layers(
    sizes: Sequence[int], activation: Activation, rng: np.random.Generator
) -> Layers:
    """`initial_layers`, begun smoother: a random function is hard to unlearn from few rows."""
    layers = initial_layers(sizes, activation, rng)
    (first_W, first_b), (last_W, _) = layers[0], layers[-1]
    first_W *= 0.5
    last_W *= 0.5
    if len(layers) > 1:  # with few inputs, zero biases would put every bend in one place
        first_b += rng.normal(0, 1 / sizes[0], len(first_b))
    return layers


def hold_out(groups: Indices, fraction: float, rng: np.random.Generator) -> Mask:
    """A random share of each group, rounded down so that every group keeps a training row."""
    held = np.zeros(len(groups), dtype=bool)
    for rows in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
        held[rng.permutation(rows)[: int(fraction * len(rows))]] = True
    return held


def stop_early(
    losses: Iterable[float], w: Vector, patience: float, tol: float
) -> tuple[Vector, int, bool]:
    """Watch one loss an epoch, while training changes w, until it stops falling.

    Returns the best w, its epoch, and whether `patience` epochs passed without a gain of `tol`.
    """
    best_w, best_loss, best_epoch = w.copy(), inf, 0
    to_beat, last_gain = inf, 0
    for epoch, loss in enumerate(losses, start=1):
        if loss < best_loss:
            best_w, best_loss, best_epoch = w.copy(), loss, epoch
        if loss < to_beat:
            to_beat, last_gain = loss - tol, epoch
        if epoch - last_gain >= patience:
            return best_w, best_epoch, True
    return best_w, best_epoch, False
