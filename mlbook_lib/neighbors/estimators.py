"""k-nearest neighbours behind scikit-learn's interface."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ..arrays import Indices, Matrix, Vector
from ..base import all_or_nothing
from ..centring import centre_of
from ..distances import leave_one_out_rows
from ..inputs import classification_data, query_data, require_visible_squares, squarable_data
from ..validation import require_number
from .formulas import break_ties, leave_one_out_errors, shares
from .search import Locations, Neighbours

LEAVE_ONE_OUT_LIMIT = 10_000
DENSE_OUTPUTS = 16  # with more classes than this, their indicators are stored sparsely


class _KNeighbors(BaseEstimator):
    """What voting and averaging share: a vote is the average of each class's indicator."""

    def __init__(self, n_neighbors: int | str = "auto", max_neighbors: int = 100) -> None:
        self.n_neighbors = n_neighbors
        self.max_neighbors = max_neighbors

    def weights(self, X: ArrayLike) -> csr_array:
        """The weights aᵢ(x), sparse: a row for each query, a column for each training row."""
        queries, k = query_data(self, X), self.n_neighbors_
        rows, blocks = [], []
        for near in self._locations.around(queries, k):
            rows.append(near.rows)
            blocks.append(self._spread(near, shares(near.nearer, near.tied, k) / k))
            blocks[-1].eliminate_zeros()
        return vstack(blocks)[np.concatenate(rows).argsort()][:, self._locations.of_row]

    def _fit(self, X: Matrix, Y: Matrix | csr_array) -> None:
        """Store the rows, and the total of their targets Y at each location."""
        require_number("n_neighbors", self.n_neighbors, at_least=1, whole=True, also=["auto"])
        require_number("max_neighbors", self.max_neighbors, at_least=1, whole=True)
        n = len(X)
        if self.n_neighbors != "auto" and int(self.n_neighbors) > n:
            raise ValueError(
                f"n_neighbors={self.n_neighbors} is more than the number of training rows, "
                f"n_samples={n}. Use at most that many, or 'auto'."
            )
        self._locations = Locations(X)
        self._totals = csr_array((np.ones(n), self._locations.of_row, np.arange(n + 1))).T @ Y
        if isinstance(Y, csr_array):
            self._totals = self._totals.tocsr()
        self.n_neighbors_ = 1 if self.n_neighbors == "auto" else int(self.n_neighbors)
        self.loo_risk_: pd.Series | None = None

    def _choose_k(self, X: Matrix, Y: Matrix | csr_array, sort_key: Vector | Indices) -> None:
        most = min(int(self.max_neighbors), len(X) - 1)
        scored = leave_one_out_rows(X, sort_key, LEAVE_ONE_OUT_LIMIT)
        errors = np.zeros(most)
        for near in self._locations.around(X[scored], most + 1, outputs=Y.shape[1]):
            rows, counts = scored[near.rows], self._locations.counts[near.locations]
            own = near.locations == self._locations.of_row[rows, None]
            totals = _dense(self._totals[near.locations.ravel()]).reshape(*own.shape, -1)
            errors += leave_one_out_errors(near.squared, counts, totals, own, _dense(Y[rows]), most)
        k = pd.RangeIndex(1, most + 1, name="k")
        self.loo_risk_ = pd.Series(errors / len(scored), index=k, name="leave-one-out risk")
        # Equal risks differ by rounding, which must not decide between them.
        self.n_neighbors_ = 1 + int(np.argmax(errors <= errors.min() + 1e-12 * errors.max()))

    def _spread(self, near: Neighbours, weights: Matrix) -> csr_array:
        """The neighbours' weights, in a matrix with a column for every location."""
        starts = np.arange(0, weights.size + 1, weights.shape[1])
        shape = (len(weights), len(self._locations))
        return csr_array((weights.ravel(), near.locations.ravel(), starts), shape)

    def _sum(self, near: Neighbours, weights: Matrix) -> Matrix:
        if isinstance(self._totals, np.ndarray):
            return np.einsum("qm,qmc->qc", weights, self._totals.take(near.locations, axis=0))
        return (self._spread(near, weights) @ self._totals).toarray()


class KNeighborsRegressor(RegressorMixin, _KNeighbors):
    """Predict the mean target of the k nearest training rows.

    Distance is Euclidean on X as given, so put the columns on a common scale first. Rows that tie
    for the last place (squared distances equal to ten digits) share it.

    Parameters
    ----------
    n_neighbors : int or "auto", default "auto"
        k. "auto" takes the smallest k with the least leave-one-out squared error. Above 10,000
        rows, 10,000 of them are scored, each against all the others, whatever their order.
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
        X, y = squarable_data(self, X, y)
        self._level = centre_of(y[:, None])
        Y = y[:, None] - self._level  # sums of large, nearly equal targets would lose digits
        self._fit(X, Y)
        if self.n_neighbors == "auto" and len(X) > 1:
            self._choose_k(X, Y, sort_key=y)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Σ aᵢ(x) yᵢ for each row x of X."""
        queries, k = query_data(self, X), self.n_neighbors_
        means = np.empty(len(queries))
        for near in self._locations.around(queries, k):
            means[near.rows] = self._sum(near, shares(near.nearer, near.tied, k))[:, 0] / k
        return means + self._level


class KNeighborsClassifier(ClassifierMixin, _KNeighbors):
    """Predict the commonest class among the k nearest training rows.

    Distance is Euclidean on X as given, so put the columns on a common scale first. Rows that tie
    for the last place (squared distances equal to ten digits) share it. A tied vote goes to the
    class with the nearer rows, by moving less than 10⁻⁹ of probability.

    Parameters
    ----------
    n_neighbors : int or "auto", default "auto"
        k. "auto" takes the smallest k with the least leave-one-out Brier score: the squared error
        of the probabilities, summed over the classes. Above 10,000 rows, 10,000 of them are
        scored, each against all the others, whatever their order.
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
        require_visible_squares("X", X)
        indicators = csr_array((np.ones(len(X)), codes, np.arange(len(X) + 1)))
        Y = indicators.toarray() if len(self.classes_) <= DENSE_OUTPUTS else indicators
        self._fit(X, Y)
        if self.n_neighbors == "auto":
            # Classes are ranked by size and position, so that their names cannot affect k.
            ranks = np.lexsort((*(X - centre_of(X)).T @ Y, np.bincount(codes))).argsort()
            self._choose_k(X, Y, sort_key=ranks[codes])
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each class's share of the k votes, for each row of X."""
        queries = query_data(self, X)
        votes = np.empty((len(queries), len(self.classes_)))
        for near in self._locations.around(queries, self.n_neighbors_):
            votes[near.rows] = self._vote(near)
        return votes

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class for each row of X."""
        queries = query_data(self, X)
        winners = np.empty(len(queries), np.intp)
        for near in self._locations.around(queries, self.n_neighbors_):
            winners[near.rows] = self._vote(near).argmax(axis=1)
        return self.classes_[winners]

    def _vote(self, near: Neighbours) -> Matrix:
        share = shares(near.nearer, near.tied, self.n_neighbors_)
        # The first place outweighs all later ones together: 1 > 1/4 + 1/9 + …
        closeness = self._sum(near, share / (1 + near.nearer) ** 2)
        return break_ties(self._sum(near, share) / self.n_neighbors_, closeness)


def _dense(array: Matrix | csr_array) -> Matrix:
    return array if isinstance(array, np.ndarray) else array.toarray()
