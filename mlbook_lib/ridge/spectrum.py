"""The singular value decomposition of the centred X, accurate in its small values too."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, qr, solve_triangular
from scipy.linalg.lapack import dgejsv

from ..arrays import Matrix, Vector
from ..centring import Means, centre
from ..factor import Basis, project
from ..gram import FAINT, NINE_DIGITS, inner_products


@dataclass(frozen=True)
class Spectrum:
    """The centred X as U diag(s) Vᵀ with every s > 0, the centred y, and c = Uᵀy."""

    U: Matrix
    s: Vector
    V: Matrix
    y: Vector
    c: Vector
    means: Means


def decompose(X: Matrix, y: Vector) -> Spectrum:
    """The spectrum of the centred data, from which ridge follows for every λ."""
    rows, target, means = centre(X, y)
    inner_products(target[:, None])  # refuses a y too large to square
    n, d = X.shape
    tall = rows if n > d else rows.T
    squares, vectors = np.linalg.eigh(inner_products(tall))
    if n <= d:  # centring leaves n − 1 directions
        squares, vectors = squares[1:], vectors[:, 1:]
    if len(squares) and squares[0] > squares[-1] / NINE_DIGITS:
        s = np.sqrt(squares)
        others = tall @ (vectors / s)
        U, V = (others, vectors) if n > d else (vectors, others)
    else:
        # The offsets tell how finely a column was stored, and so which dependences are exact.
        columns = (X if n > d else rows) * (abs(rows).max(axis=0) > FAINT)
        U, s, V = _graded_svd(rows, project(columns, target).basis)
    return Spectrum(U, s, V, target, target @ U, means)


def _graded_svd(rows: Matrix, basis: Basis) -> tuple[Matrix, Vector, Matrix]:
    """An SVD in which a column in huge units cannot drown one in tiny units."""
    n, d = rows.shape
    if basis.rank == 0:
        return np.empty((n, 0)), np.empty(0), np.empty((d, 0))
    # rows = Q (R / length) spreadᵀ, and only `spread` carries the units.
    length = np.linalg.norm(basis.R, axis=0)
    spread = np.zeros((d, basis.rank))
    spread[basis.free], spread[basis.tied] = np.diag(length), basis.recipe.T * length
    large_first = np.argsort(-abs(spread).max(axis=1))
    Z, T, order = qr(spread[large_first], mode="economic", pivoting=True, check_finite=False)
    # Jacobi's method finds each singular value to its own relative accuracy.
    s, left, right, scale, _, failed = dgejsv((basis.R / length)[:, order] @ T.T, joba=0, jobp=0)
    if failed:
        raise LinAlgError("The singular value decomposition of X did not converge.")
    to_u = np.zeros((d, basis.rank))
    to_u[basis.free] = solve_triangular(basis.R, left, check_finite=False)
    return rows @ to_u, s * scale[0] / scale[1], (Z @ right)[np.argsort(large_first)]
