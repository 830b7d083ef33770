"""Ridge regression behind scikit-learn's interface, and its constrained form."""

from typing import NamedTuple, Self

from numpy.typing import ArrayLike
from scipy.linalg import LinAlgError

from ..arrays import Matrix, Vector
from ..base import LinearModel, all_or_nothing
from ..centring import centre, centred_products
from ..factor import project
from ..gram import inner_products
from ..inputs import squarable_data
from ..linear import least_squares
from ..validation import require_number
from .formulas import (
    candidate_penalties,
    leave_one_out_error,
    ridge_by_svd,
    ridge_penalty_for_bound,
    solve_ridge_equations,
)
from .spectrum import decompose


class ConstrainedFit(NamedTuple):
    """The slopes and intercept under a bound, and the penalty λ that gives the same fit."""

    coef: Vector
    intercept: float
    lam: float


class Ridge(LinearModel):
    """Ridge regression: minimise ‖Xw + b − y‖² + λ‖w‖².

    X is used as given. The penalty depends on the columns' units, so standardise them first unless
    they share one. scikit-learn's `alpha` is this λ.

    Parameters
    ----------
    lam : float or "auto", default "auto"
        The penalty λ ≥ 0. "auto" minimises the exact leave-one-out error over a grid whose ends
        are least squares and the constant model, so that no better λ lies outside it.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The slopes w.
    intercept_ : float
        The intercept b, which is not penalised.
    lam_ : float
        The λ of the fit.
    lams_, cv_errors_ : ndarray
        With "auto", the candidates and their mean squared leave-one-out errors.

    Examples
    --------
    >>> model = Ridge(lam=5).fit([[0], [1], [2], [3]], [1, 3, 4, 8])
    >>> print(f"{model.intercept_:.2f} + {model.coef_[0]:.2f} x")
    2.35 + 1.10 x
    """

    def __init__(self, lam: float | str = "auto") -> None:
        self.lam = lam

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of X and their targets y."""
        require_number("lam", self.lam, at_least=0, also=["auto"])
        X, y = squarable_data(self, X, y)
        if self.lam != "auto":
            self.lam_ = float(self.lam)
            self.coef_, self.intercept_ = _fit_one_penalty(X, y, self.lam_)
            return self
        if len(y) < 2:
            raise ValueError('lam="auto" cannot leave a row out of 1 sample. Give lam a number.')
        svd = decompose(X, y)
        self.lams_ = candidate_penalties(svd.s)
        self.cv_errors_ = leave_one_out_error(svd, self.lams_)
        self.lam_ = float(self.lams_[self.cv_errors_.argmin()])
        self.coef_ = ridge_by_svd(svd, self.lam_)
        self.intercept_ = svd.means.intercept(self.coef_)
        return self


def constrained_ridge(X: ArrayLike, y: ArrayLike, bound: float) -> ConstrainedFit:
    """Minimise ‖Xw + b − y‖² subject to ‖w‖² ≤ B.

    Parameters
    ----------
    X : array-like of shape (n, d)
    y : array-like of shape (n,)
    bound : float
        B ≥ 0, the limit on the *squared* length of w.

    Returns
    -------
    coef, intercept, lam
        A named tuple. `lam` is the penalty with the same fit: 0 if the bound does not bind, and
        infinity if it forces w to zero.

    Examples
    --------
    >>> fit = constrained_ridge([[0], [1], [2], [3]], [1, 3, 4, 8], bound=1)
    >>> print(f"w = {fit.coef[0]:.1f} at lam = {fit.lam:.1f}")
    w = 1.0 at lam = 6.0
    """
    require_number("bound", bound, at_least=0)
    svd = decompose(*squarable_data(Ridge(), X, y))
    lam = ridge_penalty_for_bound(svd, bound)
    w = ridge_by_svd(svd, lam)
    return ConstrainedFit(w, svd.means.intercept(w), lam)


def _fit_one_penalty(X: Matrix, y: Vector, lam: float) -> tuple[Vector, float]:
    """The smaller of the two linear systems, or the SVD where that would lose digits."""
    if lam == 0:
        return least_squares(project(X, y))
    try:
        if len(X) > X.shape[1]:
            products, means = centred_products(X, y)
            w = solve_ridge_equations(products[:-1, :-1], products[:-1, -1], lam)
        else:
            rows, target, means = centre(X, y)
            w = rows.T @ solve_ridge_equations(inner_products(rows.T), target, lam)
    except LinAlgError:
        svd = decompose(X, y)
        w, means = ridge_by_svd(svd, lam), svd.means
    return w, means.intercept(w)
