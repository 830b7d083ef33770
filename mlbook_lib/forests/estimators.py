"""Random forests behind scikit-learn's interface."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from ..arrays import Matrix, Vector
from ..base import all_or_nothing
from ..inputs import classification_data, regression_data
from ..trees.building import CLASS_CRITERIA, class_training, numeric_training
from ..validation import require_choice
from .base import Forest
from .formulas import (
    error_rate,
    squared_error,
)

_SHARED_DOC = """
    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees T. A forest that would need more than 8 GB is refused.
    max_features : int, float, "sqrt", "third", "two_thirds" or "all", default "{default}"
        How many of the d features are drawn: a count, a share of d, ⌊√d⌋, ⌊d/3⌋ (at least one),
        ⌈2d/3⌉, or all of them, which is bagging.
    draw : {{"split", "tree"}}, default "split"
        Whether to draw features afresh at each split, or once for each tree. At a split, more are
        drawn if none of the first can divide the node.
    bootstrap : bool, default True
        Whether each tree sees a resample of the rows. If not, no row is out of bag.
    max_depth : int or None, default None
        The most questions on a path from a root.
    min_samples_leaf : int, default 1
        The fewest rows of the resample that a leaf may hold, counting repeats.
    n_jobs : int or None, default None
        How many threads to use; −1 is one a core. `joblib.parallel_config` can make them
        processes. The results are the same for any choice.
    random_state : int or None, default None
        The seed. With one seed, a smaller forest is the first trees of a larger one.
    progress : bool, default False
        Whether to show a progress bar."""


class RandomForestRegressor(RegressorMixin, Forest):
    __doc__ = f"""The mean of regression trees, each grown on a resample with random features.

    It draws two thirds of the features, because with the customary third it can lose to a single
    tree when the noise is low and few features matter. The model keeps a copy of its training
    data, to compute importances on request.
    {_SHARED_DOC.format(default="two_thirds")}

    Attributes
    ----------
    members_ : list of Member
        Each tree, with a mask of the rows that it never saw.
    max_features_ : int
        The number of features drawn.

    Examples
    --------
    >>> X = np.random.default_rng(0).uniform(size=(200, 3))
    >>> forest = RandomForestRegressor(random_state=0).fit(X, 10 * X[:, 1])
    >>> forest.oob_score_ > 0.9, forest.permutation_importance()["importance"].idxmax()
    (True, 'x1')
    """
    _error = staticmethod(squared_error)

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees on the rows of X and their targets y."""
        X, y = regression_data(self, X, y)
        return self._grow(numeric_training(X, y), X, y)

    def predict(self, X: ArrayLike) -> Vector:
        """The mean of the trees' predictions."""
        return self._average(X)[:, 0]

    @property
    def oob_prediction_(self) -> Vector:
        """Each training row's prediction by the trees that never saw it; NaN if all did."""
        check_is_fitted(self)
        return self._out_of_bag[:, 0]

    @property
    def oob_score_(self) -> float:
        """The R² of `oob_prediction_`, over the rows that have one."""
        voted = self._rows_with_votes()
        return float(r2_score(self._y[voted], self.oob_prediction_[voted]))


class RandomForestClassifier(ClassifierMixin, Forest):
    __doc__ = f"""The mean class shares of trees, each grown on a resample with random features.

    The model keeps a copy of its training data, to compute importances on request.
    {_SHARED_DOC.format(default="sqrt")}
    criterion : {{"gini", "entropy"}}, default "gini"
        The impurity.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    members_ : list of Member
        Each tree, with a mask of the rows that it never saw.
    max_features_ : int
        The number of features drawn.

    Examples
    --------
    >>> X = np.random.default_rng(0).uniform(size=(200, 4))
    >>> forest = RandomForestClassifier(random_state=0).fit(X, X[:, 0] > X[:, 1])
    >>> forest.predict([[0.9, 0.1, 0.5, 0.5]]).tolist(), forest.oob_score_ > 0.85
    ([True], True)
    """
    _error = staticmethod(error_rate)

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: int | float | str = "sqrt",
        draw: str = "split",
        bootstrap: bool = True,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        n_jobs: int | None = None,
        random_state: int | None = None,
        progress: bool = False,
        criterion: str = "gini",
    ) -> None:
        super().__init__(
            n_estimators,
            max_features=max_features,
            draw=draw,
            bootstrap=bootstrap,
            max_depth=max_depth,
            min_samples_leaf=min_samples_leaf,
            n_jobs=n_jobs,
            random_state=random_state,
            progress=progress,
        )
        self.criterion = criterion

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees on the rows of X and their labels y."""
        require_choice("criterion", self.criterion, CLASS_CRITERIA)
        X, self.classes_, codes = classification_data(self, X, y)
        return self._grow(class_training(X, codes, len(self.classes_), self.criterion), X, codes)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The mean of the trees' class shares, in the order of `classes_`."""
        return self._average(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class; in a tie, the one that sorts first."""
        likeliest = np.argmax(self.predict_proba(X), axis=1)
        return self.classes_[likeliest]

    @property
    def oob_proba_(self) -> Matrix:
        """Each training row's class shares from the trees that never saw it; NaN if all did."""
        check_is_fitted(self)
        return self._out_of_bag

    @property
    def oob_score_(self) -> float:
        """The accuracy of `oob_proba_`, over the rows that have one."""
        voted = self._rows_with_votes()
        return 1 - error_rate(self.oob_proba_[voted], self._y[voted])
