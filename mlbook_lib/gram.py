"""Working from the inner products AᵀA, which is quick, and knowing when that would lose digits."""

import numpy as np
from scipy.linalg import LinAlgError
from scipy.linalg.lapack import dpocon, dpotrf

from .arrays import Matrix, Vector

NINE_DIGITS, TWELVE_DIGITS = 1e7, 1e4  # condition numbers of AᵀA that leave so many of sixteen
ROOMY = 1e200  # sums of squares below this leave room for arithmetic
FAINT = 1e-130  # a column this short is nothing beside any penalty, and its square may underflow


def inner_products(A: Matrix) -> Matrix:
    """AᵀA."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = A.T @ A
    require_finite_squares(products.diagonal())
    return products


def require_finite_squares(squares: Vector) -> None:
    """Refuse data whose sums of squares leave no room for arithmetic."""
    if not squares.max() < ROOMY:
        raise ValueError("A column of X, or y, varies by more than 1e100. Use larger units.")


def accurate_cholesky(A: Matrix, max_condition: float = NINE_DIGITS) -> Matrix:
    """R with RᵀR = A. Raises LinAlgError if solving with it would lose too many digits."""
    size = np.sqrt(abs(A.diagonal()))
    if size.min() > FAINT:  # Cholesky's error does not depend on units, so judge A without them
        scaled = A / size / size[:, None]
        R, failed = dpotrf(scaled.T)
        if not failed and dpocon(R, abs(scaled).sum(axis=0).max())[0] > 1 / max_condition:
            return R * size
    raise LinAlgError("The matrix is too near to singular for a Cholesky factorisation.")
