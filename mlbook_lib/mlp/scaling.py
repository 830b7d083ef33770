"""Putting columns on the scale that the initial weights and the learning rate assume."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Matrix, Vector


@dataclass(frozen=True)
class Scale:
    """Each column's mean, kept as `origin + offset`, and its standard deviation `spread`."""

    origin: Vector
    offset: Vector
    spread: Vector

    @classmethod
    def of(cls, X: Matrix) -> Self:
        """Measure from the first row, so that a distant origin costs no digits."""
        origin, shifted = X[0].copy(), X - X[0]
        reach = np.maximum(shifted.max(axis=0), -shifted.min(axis=0))
        varies = reach > 4 * np.spacing(abs(origin))  # 0.1 + 0.2 and 0.3 are one value
        shifted /= np.where(varies, reach, 1.0)  # so that the squares neither overflow nor vanish
        offset = shifted.mean(axis=0)
        shifted -= offset
        spread = np.sqrt(np.einsum("i...,i...->...", shifted, shifted) / len(X))
        return cls(origin, offset * reach, spread * reach * varies)

    def standardise(self, X: Matrix) -> Matrix:
        """(x − mean) / spread. A column that never varied taught nothing, and becomes zero."""
        standard = np.subtract(X, self.origin, order="C")
        standard -= self.offset
        standard /= self._divisor()
        return standard

    def absorb(self, W: Matrix, b: Vector) -> tuple[Matrix, Vector]:
        """The layer that does to x − origin what this one does to the standardised x."""
        W = W / self._divisor()[:, None]
        return W, b - self.offset @ W

    def restore(self, standard: Matrix) -> Matrix:
        """The inverse of `standardise`."""
        return self.origin + (self.offset + self.spread * standard)

    def _divisor(self) -> Vector:
        return np.where(self.spread > 0, self.spread, np.inf)
