"""Least squares on a wide table of independent rows, where the fit passes through every one."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve

from ..arrays import Matrix, Vector
from ..centring import centre
from ..factor import Projection, require_clear_of_rounding, rounding_errors
from ..gram import TWELVE_DIGITS, accurate_cholesky, inner_products


@dataclass(frozen=True)
class RowBasis:
    """The n − 1 independent `rows` B that centring leaves, and R with RᵀR = BBᵀ."""

    centre: Vector
    rows: Matrix
    R: Matrix
    noise: Vector

    @property
    def rank(self) -> int:
        """The number of independent rows."""
        return len(self.rows)

    def slopes(self, c: Matrix) -> Matrix:
        """Bᵀ(BBᵀ)⁻¹c, the shortest w with Bw = c."""
        return self.rows.T @ cho_solve((self.R, False), c, check_finite=False)

    def whitening(self) -> Matrix:
        """The pseudoinverse W of B. WWᵀ is the pseudoinverse of XᵀX."""
        return self.slopes(np.eye(self.rank))


def interpolate(X: Matrix, y: Vector) -> Projection[RowBasis]:
    """The exact fit. Raises ValueError if the rows' inner products would lose digits."""
    rows, target, means = centre(X, y)
    rows, target = _without_sum(rows), _without_sum(target)
    R = accurate_cholesky(inner_products(rows.T), TWELVE_DIGITS)
    length = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    noise = np.add(*rounding_errors(length, means.x, len(X)))
    require_clear_of_rounding(R.diagonal(), np.hypot.reduce(noise), TWELVE_DIGITS)
    return Projection(RowBasis(means.x, rows, R, noise), float(means.y), target, 0.0)


def _without_sum(centred: Matrix) -> Matrix:
    """Reflect the rows, in place, so that the first is their sum, which is zero; and drop it."""
    centred[1:] -= centred[0] / (np.sqrt(len(centred)) + 1)
    return centred[1:]
