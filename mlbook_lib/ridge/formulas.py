"""The formulas of ridge regression, one function each. X and y are centred."""

import numpy as np
from scipy.linalg import cho_solve
from scipy.optimize import brentq

from ..arrays import Matrix, Vector
from ..gram import accurate_cholesky
from .spectrum import Spectrum

ROWS_AT_A_TIME = 512


def solve_ridge_equations(G: Matrix, c: Vector, lam: float) -> Vector:
    """Solve (G + λI)w = c by Cholesky's method. With G = XᵀX and c = Xᵀy, w is the ridge fit."""
    R = accurate_cholesky(G + lam * np.eye(len(G)))
    return cho_solve((R, False), c, check_finite=False)


def ridge_by_svd(svd: Spectrum, lam: float) -> Vector:
    """w = Σ vⱼ cⱼ sⱼ / (sⱼ² + λ), where X = USVᵀ and c = Uᵀy."""
    return svd.V @ (svd.c * svd.s / (svd.s**2 + lam))


def degrees_of_freedom(s: Vector, lam: float) -> float:
    """df(λ) = Σ sⱼ² / (sⱼ² + λ), not counting the intercept."""
    return float((s**2 / (s**2 + lam)).sum())


def leave_one_out_error(svd: Spectrum, lams: Vector) -> Vector:
    """The mean of (rᵢ / (1 − Pᵢᵢ))² for each λ, where r is the residual and P the hat matrix."""
    n = len(svd.y)
    removed = lams / (svd.s[:, None] ** 2 + lams)  # the share of each direction that λ takes away
    total = np.zeros(len(lams))
    for start in range(0, n, ROWS_AT_A_TIME):
        U, y = svd.U[start : start + ROWS_AT_A_TIME], svd.y[start : start + ROWS_AT_A_TIME]
        # Both r and 1 − Pᵢᵢ are their least-squares values plus what the penalty adds.
        residual, slack = y - U @ svd.c, 1 - 1 / n - (U**2).sum(axis=1)
        residual[slack < 1e-8] = slack[slack < 1e-8] = 0.0  # least squares fits these exactly
        errors = residual[:, None] + U @ (svd.c[:, None] * removed)
        errors /= slack[:, None] + U**2 @ removed
        total += (errors**2).sum(axis=0)
    return total / n


def candidate_penalties(s: Vector) -> Vector:
    """100 or more rising values of λ, from no shrinkage to complete shrinkage (to 12 digits)."""
    low, high = (2 * np.log10([s.min(), s.max()]) if len(s) else np.zeros(2)) + np.array([-3, 3])
    fine = np.linspace(low, high, max(82, int(8 * (high - low))))
    return 10 ** np.concatenate([low + np.arange(-9, 0), fine, high + np.arange(1, 10)])


def ridge_penalty_for_bound(svd: Spectrum, bound: float) -> float:
    """The λ at which ‖w‖² = B, or 0 if least squares already obeys the bound."""

    def excess(lam: float) -> float:
        return float(np.linalg.norm(ridge_by_svd(svd, lam)) - np.sqrt(bound))

    if excess(0.0) <= 0:
        return 0.0
    if bound == 0:
        return np.inf
    enough = 2 * np.linalg.norm(svd.s * svd.c) / np.sqrt(bound)  # because ‖w‖ ≤ ‖Xᵀy‖ / λ
    return brentq(excess, 0.0, enough, xtol=1e-15 * svd.s.min() ** 2, maxiter=2000)
