"""k-nearest neighbours behind scikit-learn's interface."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, vstack
from sklearn.base import BaseEstimator, RegressorMixin

from ..arrays import Matrix, Vector
from ..base import Classifier, all_or_nothing
from ..linalg import centred
from ..validation import (
    classification_data,
    query_data,
    regression_data,
    require_number,
    require_room_for_classes,
)
from .formulas import places, shares
from .locations import Locations, leave_one_out_risk
from .search import ends_in_a_tie, marks


class _KNeighbors(BaseEstimator):
    """What voting and averaging share: a vote is the average of each class's indicator."""

    def __init__(self, n_neighbors: int | str = "auto", max_neighbors: int = 100) -> None:
        self.n_neighbors = n_neighbors
        self.max_neighbors = max_neighbors

    def weights(self, X: ArrayLike) -> csr_array:
        """The weights aᵢ(x), sparse: a row for each query, a column for each training row."""
        queries, k, locations = query_data(self, X), self.n_neighbors_, self._locations
        blocks = []
        for near in locations.around(queries, k):
            a = shares(*places(near.squared, near.gather(locations.counts)), k) / k
            listed = marks(near.points, len(locations.points))
            listed.data = a.ravel()
            cut = np.flatnonzero(ends_in_a_tie(near.squared))
            # The points that a tie cut off get the weight of the last one listed.
            last = csr_array((a[cut, -1], (cut, np.arange(len(cut)))), shape=(len(a), len(cut)))
            blocks.append(listed + last @ csr_array(near.rest))
        return vstack(blocks)[:, locations.of_row]

    def _fit(self, X: Matrix, y: Vector, Y: Matrix) -> Self:
        """Store the rows with their outputs Y, and choose k. y is the target as one number."""
        require_number("n_neighbors", self.n_neighbors, at_least=1, whole=True, also=["auto"])
        require_number("max_neighbors", self.max_neighbors, at_least=1, whole=True)
        k = self.n_neighbors_ = 1 if self.n_neighbors == "auto" else int(self.n_neighbors)
        if k > len(X):
            raise ValueError(f"n_neighbors={k} exceeds n_samples={len(X)}. Use fewer, or 'auto'.")
        self._locations, self.loo_risk_ = Locations(X, Y), None
        if self.n_neighbors == "auto" and len(X) > 1:
            risk = leave_one_out_risk(self._locations, X, y, Y, int(self.max_neighbors))
            ks = pd.RangeIndex(1, len(risk) + 1, name="k")
            self.loo_risk_ = pd.Series(risk, index=ks, name="leave-one-out risk")
            # Equal risks differ by rounding, which must not decide between them.
            self.n_neighbors_ = 1 + int(np.argmax(risk <= risk.min() + 1e-12 * risk.max()))
        return self


class KNeighborsRegressor(RegressorMixin, _KNeighbors):
    """Predict the mean target of the k nearest training rows.

    Distance is Euclidean on X as given, so put the columns on a common scale first. Rows that tie
    for the last place (squared distances equal to ten digits) share it.

    Parameters
    ----------
    n_neighbors : int or "auto", default "auto"
        k. "auto" takes the smallest k with the least leave-one-out squared error. Above 10,000
        rows, 10,000 of them are scored, each against all the others, whatever their order. If many
        rows were entered twice by mistake, each is left out together with its copies.
    max_neighbors : int, default 100
        The largest k that "auto" tries. Going beyond 100 can remove at most 1% of the noise
        variance from the risk. To see the curve itself more sharply, raise it if `n_neighbors_`
        comes near it.

    Attributes
    ----------
    n_neighbors_ : int
        The k in use.
    loo_risk_ : Series or None
        The leave-one-out mean squared error of each k tried; None if there was no choice to make.

    Examples
    --------
    >>> model = KNeighborsRegressor(n_neighbors=1).fit([[-1], [1]], [0, 10])
    >>> model.predict([[-0.5], [0], [3]]).tolist()
    [0.0, 5.0, 10.0]
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows of X and their targets y, and choose k if it is "auto"."""
        X, y = regression_data(self, X, y)
        self._level = np.median(y)  # sums of large, nearly equal targets would lose digits
        return self._fit(X, y, y[:, None] - self._level)

    def predict(self, X: ArrayLike) -> Vector:
        """Σ aᵢ(x) yᵢ for each row x of X."""
        queries = query_data(self, X)
        return self._locations.means(queries, self.n_neighbors_)[:, 0] + self._level


class KNeighborsClassifier(Classifier, _KNeighbors):
    """Predict the commonest class among the k nearest training rows.

    Distance is Euclidean on X as given, so put the columns on a common scale first. Rows that tie
    for the last place (squared distances equal to ten digits) share it. A tied vote goes to the
    class that has the nearest row, by moving less than 10⁻⁹ of probability.

    Parameters
    ----------
    n_neighbors : int or "auto", default "auto"
        k. "auto" takes the smallest k with the least leave-one-out Brier score: the squared error
        of the probabilities, summed over the classes. Above 10,000 rows, 10,000 of them are scored,
        each against all the others, whatever their order. If many rows were entered twice by
        mistake, each is left out together with its copies.
    max_neighbors : int, default 100
        The largest k that "auto" tries. Raise it if `n_neighbors_` comes near it.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted, in the order of `predict_proba`'s columns.
    n_neighbors_ : int
        The k in use.
    loo_risk_ : Series or None
        The leave-one-out Brier score of each k tried; None if k was given.

    Examples
    --------
    >>> model = KNeighborsClassifier(n_neighbors=3).fit([[0], [1], [2], [9]], list("aabb"))
    >>> model.predict([[1.8]]).tolist(), model.predict_proba([[1.8]]).round(2).tolist()
    (['a'], [[0.67, 0.33]])
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows of X and their labels y, and choose k if it is "auto"."""
        X, self.classes_, codes = classification_data(self, X, y)
        require_room_for_classes(len(X), len(self.classes_))
        Y = 1.0 * (codes[:, None] == np.arange(len(self.classes_)))
        # Number the classes by size and centre, so that names cannot affect which rows are scored.
        numbers = np.lexsort((*centred(X).T @ Y, np.bincount(codes))).argsort()
        return self._fit(X, numbers[codes].astype(float), Y)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each class's share of the k votes, for each row of X."""
        queries = query_data(self, X)
        return self._locations.means(queries, self.n_neighbors_, vote=True)
