"""A data set made ready for the lasso's solver, and the search for λ."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from sklearn.model_selection import KFold

from ..arrays import Indices, Matrix, Vector
from ..centring import Means, centre
from ..factor import project
from ..gram import FAINT, NINE_DIGITS, require_finite_squares
from ..optimize import warn_stopped_short
from .descent import descend
from .formulas import lam_max
from .support import empty_support

TOL, MAX_ITER = 1e-12, 1000


class Path(NamedTuple):
    """For each λ: a row of coefficients, its duality gap, and the solver's count of rounds."""

    coef: Matrix
    gap: Vector
    rounds: Indices


class Problem:
    """Centred data, shortened to at most d + 1 rows with the same inner products.

    The lasso sees the data only through ‖Xw − y‖², and a triangular factor of [X, y] gives the same
    value for every w.
    """

    def __init__(self, X: Matrix, y: Vector, tol: float = TOL, max_iter: int = MAX_ITER) -> None:
        self.n, self.tol, self.max_iter = len(y), float(tol), int(max_iter)
        if self.n > X.shape[1] + 1:
            X, y, self.means = _shorten(X, y)
        else:
            X, y, self.means = centre(X, y)
        self.columns, self.y = np.ascontiguousarray(X.T), np.ascontiguousarray(y)
        self.squares = np.einsum("ji,ji->j", self.columns, self.columns)
        require_finite_squares(np.append(self.squares, np.einsum("i,i", y, y)))
        self.lam_max = lam_max(X, y)
        # The rounding error of xⱼ·r comes from the sum, and from storing xⱼ beside its offset.
        size = (16 + np.sqrt(len(y))) * np.sqrt(self.squares) + 4 * abs(self.means.x)
        self.noise = np.finfo(float).eps * size * np.linalg.norm(y)

    def solve(self, lams: Vector) -> Path:
        """The solutions at the given penalties, which may come in any order."""
        d, n = self.columns.shape
        # From a cold start, a small λ would let far more than n columns in at once.
        rungs = self.lam_max / 2.0 ** np.arange(1, 100 if d >= self.n else 1)
        rungs = rungs[rungs > lams.min()]
        rungs = rungs[~((lams >= rungs[:, None]) & (lams < 2 * rungs[:, None])).any(axis=1)]
        rising, place = np.unique(np.append(lams, rungs), return_inverse=True)
        falling, k = rising[::-1].copy(), len(rising)
        path = Path(np.empty((k, d)), np.empty(k), np.zeros(k, np.intp))
        data = self.columns, self.y, self.squares, self.noise
        if not descend(*data, falling, self.tol, self.max_iter, empty_support(n, d), *path):
            warn_stopped_short(
                f"after max_iter={self.max_iter} rounds the duality gap is {path.gap.max():.3g}",
                "Raise max_iter or tol, or use a larger lam.",
            )
        return Path._make(part[k - 1 - place[: len(lams)]] for part in path)

    def candidate_penalties(self) -> Vector:
        """Falling values of λ, from the constant model to one that has long been least squares."""
        if self.lam_max == 0:
            return np.ones(1)
        varying = self.squares > FAINT**2
        length = np.sqrt(self.squares[varying])
        # The column in the smallest units must get its chance to enter, as if it were the best.
        smallest = length.min() * lam_max(self.columns[varying].T / length, self.y)
        decades = 3 + np.log10(self.lam_max / smallest)
        fine = np.linspace(0, decades, min(round(20 * decades), 400) + 1)
        return self.lam_max / 10 ** np.append(fine, decades + np.arange(1, 37) / 4)

    def penalty_for_bound(self, bound: float) -> tuple[float, Vector]:
        """The λ at which ‖w‖₁ = B, or 0 if a least-squares fit obeys the bound; and that w."""
        lams = 2 * self.lam_max / 10.0 ** np.arange(40)
        path = self.solve(lams).coef
        beyond = abs(path).sum(axis=1) > bound
        if not beyond.any():
            return 0.0, path[-1]
        if bound == 0:
            return self.lam_max, path[0]
        first = beyond.argmax()
        tried = {lams[k]: path[k] for k in (first, first - 1)}

        def excess(lam: float) -> float:
            if lam not in tried:
                tried[lam] = self.solve(np.array([lam])).coef[0]
            return float(abs(tried[lam]).sum() - bound)

        lam = brentq(excess, lams[first], lams[first - 1], xtol=1e-15 * lams[first], maxiter=500)
        nearest = sorted(tried, key=lambda other: abs(other - lam))
        inside = next(tried[other] for other in nearest if excess(other) <= 0)
        outside = next(tried[other] for other in nearest if excess(other) > 0)
        return lam, _meet_bound(inside, outside, bound)

    def squared_errors(self, path: Matrix, intercepts: Vector) -> Vector:
        """‖Xw + b − y‖² for each row w of the path, on the data before centring."""
        offsets = path @ self.means.x + intercepts - self.means.y
        return ((path @ self.columns - self.y) ** 2).sum(axis=1) + self.n * offsets**2


def _meet_bound(inside: Vector, outside: Vector, bound: float) -> Vector:
    """The point between two solutions at which ‖w‖₁ = B.

    Where columns are nearly dependent, ‖w‖₁ can leap past B within the rounding of λ. The objective
    is convex, so every point between the solutions on either side of the leap is as good as they.
    """
    share = brentq(lambda t: abs((1 - t) * inside + t * outside).sum() - bound, 0, 1, xtol=1e-15)
    w = (1 - share) * inside + share * outside
    return w * (bound / max(abs(w).sum(), bound))


def _shorten(X: Matrix, y: Vector) -> tuple[Matrix, Vector, Means]:
    """A factor of the centred [X, y] in which columns dependent up to rounding are exactly so."""
    split = project(X, y, max_condition=NINE_DIGITS)
    basis = split.basis
    R = np.zeros((basis.rank + 1, X.shape[1]))
    R[:-1, basis.free], R[:-1, basis.tied] = basis.R, basis.R @ basis.recipe
    return R, np.append(split.coordinates, np.sqrt(split.rss)), Means(basis.centre, split.level)


def cross_validation_errors(
    X: Matrix, y: Vector, lams: Vector, folds: KFold, tol: float, max_iter: int
) -> Vector:
    """The mean squared error on held-out rows, for each λ."""
    total = np.zeros(len(lams))
    for train, test in folds.split(X):
        problem = Problem(X[train], y[train], tol, max_iter)
        # The loss is a sum over rows, so fewer rows need a smaller λ to strike the same balance.
        path = problem.solve(lams * len(train) / len(y)).coef
        intercepts = problem.means.y - path @ problem.means.x
        total += Problem(X[test], y[test]).squared_errors(path, intercepts)
    return total / len(y)
