"""Least squares behind scikit-learn's interface."""

import warnings
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from ..arrays import Matrix, Vector
from ..base import LinearModel, all_or_nothing
from ..factor import Projection, project
from ..inference import coefficient_table, critical_value
from ..inputs import feature_names, query_data, regression_data
from ..validation import require_choice
from .formulas import least_squares, leverage, noise_variance, standard_errors
from .interpolation import interpolate


class LinearRegression(LinearModel):
    """Ordinary least squares: minimise ‖Xw + b − y‖².

    The fit does not depend on the columns' units or origins. Where columns are dependent, the
    slopes are the shortest ones that fit best.

    Parameters
    ----------
    fit_intercept : bool, default True
        Whether to fit b. If not, b = 0.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The slopes w.
    intercept_ : float
        The intercept b.
    rank_ : int
        The number of independent columns, counting the intercept's.
    dof_ : int
        The residual degrees of freedom, n − rank.
    sigma_ : float
        The estimated standard deviation of the noise; NaN if `dof_` is zero.

    Examples
    --------
    >>> model = LinearRegression().fit([[0], [1], [2], [3]], [1, 3, 4, 8])
    >>> print(f"{model.intercept_:.1f} + {model.coef_[0]:.1f} x")
    0.7 + 2.2 x
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of X and their targets y."""
        require_choice("fit_intercept", self.fit_intercept, (True, False))
        X, y = regression_data(self, X, y)
        projection = _project(X, y, self.fit_intercept)
        self.coef_, self.intercept_ = least_squares(projection)
        self.rank_ = projection.basis.rank + int(self.fit_intercept)
        self.dof_ = len(y) - self.rank_
        self.sigma_ = noise_variance(projection.rss, len(y), self.rank_) ** 0.5
        self._basis = projection.basis
        rounding = self._basis.noise @ abs(self.coef_)
        rounding += 4 * np.sqrt(len(y)) * np.spacing(abs(self.intercept_))
        self._fits_exactly = projection.rss**0.5 <= rounding
        self._centre_leverage = self.fit_intercept / len(y)
        return self

    def leverage(self, X: ArrayLike) -> Vector:
        """Each row's xᵀ(XᵀX)⁻¹x. For the training rows, this is the hat matrix's diagonal."""
        return self._leverage(query_data(self, X))

    def predict_interval(
        self, X: ArrayLike, level: float = 0.95, kind: str = "prediction"
    ) -> pd.DataFrame:
        """The columns `prediction`, `lower` and `upper`, under independent Gaussian noise.

        Parameters
        ----------
        X : array-like of shape (m, d)
            The rows to predict.
        level : float, default 0.95
            The probability that an interval covers its target.
        kind : {"prediction", "confidence"}, default "prediction"
            Whether the target is one new observation at x, or the mean of all of them.
        """
        require_choice("kind", kind, ("prediction", "confidence"))
        rows = query_data(self, X)
        self._require_noise_estimate()
        spread = self.sigma_ * np.sqrt(self._leverage(rows) + (kind == "prediction"))
        if (unknown := ~self._basis.determines(rows)).any():
            warnings.warn(
                f"{unknown.sum()} rows of X break a linear dependence that held among the training "
                "columns, so their intervals are NaN. summary() names the columns.",
                stacklevel=2,
            )
        margin = np.where(unknown, np.nan, critical_value(level, self.dof_) * spread)
        centre = rows @ self.coef_ + self.intercept_
        columns = {"prediction": centre, "lower": centre - margin, "upper": centre + margin}
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else None)

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """`coef`, `std_err`, `t`, `p_value`, `lower` and `upper`, with the intercept first.

        A coefficient that dependent columns leave undetermined gets NaN and is named in a warning.
        If the residuals are only rounding error, there is no noise to test against, and every `t`
        and `p_value` is NaN.
        """
        check_is_fitted(self)
        self._require_noise_estimate()
        names, coef, dependent = feature_names(self), self.coef_, self._basis.dependent
        std_err = standard_errors(self._basis.whitening(), self.sigma_**2)
        if self.fit_intercept:  # the intercept is the prediction at x = 0
            zero = np.zeros((1, len(coef)))
            names, coef = ["intercept", *names], np.append(self.intercept_, coef)
            std_err = np.append(self.sigma_ * np.sqrt(self._leverage(zero)), std_err)
            dependent = np.append(~self._basis.determines(zero), dependent)
        table = coefficient_table(names, coef, std_err, dependent, self.dof_, level)
        if self._fits_exactly:
            warnings.warn(
                "The fit is exact up to rounding, so t and p_value are NaN. Check whether y is "
                "constant, or was computed from the columns of X.",
                stacklevel=2,
            )
            table[["t", "p_value"]] = np.nan
        return table

    def _leverage(self, rows: Matrix) -> Vector:
        return self._centre_leverage + leverage(rows - self._basis.centre, self._basis.whitening())

    def _require_noise_estimate(self) -> None:
        if self.dof_ == 0:
            raise ValueError(
                f"The fit passes through all {self.rank_} rows, so none is left to estimate the "
                "noise. Standard errors and intervals need more rows than coefficients."
            )


def _project(X: Matrix, y: Vector, centred: bool) -> Projection[Any]:
    if centred and 1 < len(X) <= X.shape[1]:
        with suppress(ValueError):
            return interpolate(X, y)
    return project(X, y, centred)
