"""Kernel regression behind scikit-learn's interface."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Matrix, Vector
from ..base import all_or_nothing
from ..distances import require_squarable
from ..inputs import query_data, squarable_data
from ..validation import require_choice, require_number
from .bandwidth import choose_bandwidth, leave_one_out_residuals
from .formulas import KERNELS
from .smoother import Smoother

MAX_LINEAR_COLUMNS = 100
MAX_WEIGHTS = 10**8
MAX_LEAVE_ONE_OUT_ROWS = 100_000


class KernelRegression(RegressorMixin, BaseEstimator):
    """Predict with a weighted mean, or a weighted line, of the rows near each query.

    Distances are Euclidean, in the units of X, so put the columns on a common scale first.

    Parameters
    ----------
    kernel : {"gaussian", "box", "triangle"}, default "gaussian"
        How weight falls with distance r: exp(−r²/2h²), 1 up to r = h, or max(1 − r/h, 0). The
        last two predict NaN, with a warning, where no training row is in reach.
    bandwidth : float or "auto", default "auto"
        The length h. "auto" minimises the leave-one-out error. Above 3,000 rows it does so within
        3,000 of them, chosen without regard to their order, scales the result to all n rows, and
        checks it by predicting a subset of the rows from all the others. For degree 1 with
        d > 4 columns, √(6·10⁷ / (d + 2)) takes the place of 3,000.
    degree : {0, 1}, default 0
        0 is the Nadaraya–Watson mean. 1 is local linear regression, for up to 100 columns. It is
        flat in any direction in which the rows in reach do not vary. Beyond the data it
        extends the line through the last rows; far beyond, the Gaussian leaves only the nearest
        row any weight, and the prediction falls back to that row's target.

    Attributes
    ----------
    bandwidth_ : float
        The bandwidth in use.

    Examples
    --------
    >>> model = KernelRegression("triangle", bandwidth=2).fit([[0], [1], [2]], [1, 2, 9])
    >>> model.weights([[1]])
    array([[0.25, 0.5 , 0.25]])
    >>> model.predict([[1]])
    array([3.5])
    """

    def __init__(
        self, kernel: str = "gaussian", bandwidth: float | str = "auto", degree: int = 0
    ) -> None:
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.degree = degree

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the rows of X and their targets y, and choose the bandwidth if asked to."""
        require_choice("kernel", self.kernel, KERNELS)
        require_choice("degree", self.degree, (0, 1))
        _require_bandwidth("bandwidth", self.bandwidth, "auto")
        X, y = squarable_data(self, X, y)
        require_squarable(X)
        if self.degree == 1 and X.shape[1] > MAX_LINEAR_COLUMNS:
            raise ValueError(
                f"degree=1 fits a plane at every query, and takes at most {MAX_LINEAR_COLUMNS} "
                f"columns; X has {X.shape[1]}. Use degree=0, or fewer columns."
            )
        self._smoother = Smoother.of(X, y, KERNELS[self.kernel], int(self.degree))
        is_auto = self.bandwidth == "auto"
        self.bandwidth_ = choose_bandwidth(self._smoother) if is_auto else float(self.bandwidth)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Σ aᵢ(x) yᵢ for each row x of X."""
        queries = self._queries(X)
        fitted = self._smoother.predict(queries, self.bandwidth_)
        self._warn_if_out_of_reach(fitted, "predictions")
        return fitted

    def weights(self, X: ArrayLike) -> Matrix:
        """The weights aᵢ(x): a row for each row x of X, and a column for each training row.

        `weights(X) @ y` is `predict(X)`. The result may hold at most 100 million entries.
        """
        queries, smoother = self._queries(X), self._smoother
        shape = len(queries), len(smoother.X)
        if shape[0] * shape[1] > MAX_WEIGHTS:
            raise ValueError(
                f"{shape[0]:,} × {shape[1]:,} weights are more than the limit of {MAX_WEIGHTS:,}. "
                "Ask for fewer rows of X at a time, or call predict, which has no such limit."
            )
        a = np.empty(shape)
        for block, squared in smoother.distances(queries):
            a[block, smoother.order] = smoother.weights(queries[block], squared, self.bandwidth_)
        self._warn_if_out_of_reach(a[:, 0], "weights")
        return a

    def leave_one_out_error(self, bandwidths: ArrayLike) -> Vector:
        """The mean squared leave-one-out error on the training rows, for each bandwidth.

        A row with no other in reach is predicted by the mean of the others. The work grows as n²,
        and the limit is 100,000 rows.
        """
        check_is_fitted(self)
        grid, n = np.ravel(bandwidths), len(self._smoother.X)
        for h in grid.tolist():
            _require_bandwidth("Each of the bandwidths", h)
        if not 2 <= n <= MAX_LEAVE_ONE_OUT_ROWS:
            limit = f"{MAX_LEAVE_ONE_OUT_ROWS:,}"
            raise ValueError(f"Leave-one-out needs from 2 to {limit} training rows; got {n:,}.")
        residuals = leave_one_out_residuals(self._smoother, np.arange(n), grid.astype(float))
        return (residuals**2).mean(axis=1)

    def _queries(self, X: ArrayLike) -> Matrix:
        queries = query_data(self, X)
        require_squarable(queries)
        return queries

    def _warn_if_out_of_reach(self, values: Vector, what: str) -> None:
        if count := np.isnan(values).sum():
            warnings.warn(
                f"No training point lies within bandwidth={self.bandwidth_:g} of {count} of the "
                f"{len(values)} query points, so their {what} are NaN. Use a larger bandwidth or "
                "the Gaussian kernel.",
                stacklevel=3,
            )


def _require_bandwidth(name: str, h: object, *also: str) -> None:
    h = h.item() if isinstance(h, np.generic) else h  # a float32 cannot be compared with 1e100
    require_number(name, h, above=0, also=also)
    require_number(name, h, at_least=1e-100, at_most=1e100, also=also)  # h² must be a float
