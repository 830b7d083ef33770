"""Multilayer perceptrons behind scikit-learn's interface."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from ..arrays import Matrix, Vector
from ..base import all_or_nothing
from ..inputs import classification_data, regression_data
from ..logistic.multinomial import softmax
from .base import SETTINGS, Network
from .formulas import cross_entropy, squared_error
from .scaling import Scale


class MLPClassifier(ClassifierMixin, Network):
    __doc__ = f"""A multilayer perceptron with a softmax output, trained on the cross-entropy.

    It standardises the columns itself, so their units and origins do not matter.
    {SETTINGS}
    Examples
    --------
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MLPClassifier(random_state=0).fit(corners, [0, 1, 1, 0]).predict(corners)
    array([0, 1, 1, 0])
    """

    _auto_lam = 0.1

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of X and their labels y."""
        X, self.classes_, codes = classification_data(self, X, y)
        self._train(X, codes, cross_entropy, width=len(self.classes_), groups=codes)
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each class's probability, in the order of `classes_`."""
        return softmax(np.asfortranarray(self._outputs(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class."""
        winners = self._outputs(X).argmax(axis=1)
        return self.classes_[winners]


class MLPRegressor(RegressorMixin, Network):
    __doc__ = f"""A multilayer perceptron with one linear output, trained on the squared error.

    It standardises the columns and the target itself, so their units and origins do not matter.
    The losses that it reports are those of the standardised target, and so are near 1 − R².
    {SETTINGS}
    Examples
    --------
    >>> x = np.linspace(-1, 1, 100)[:, None]
    >>> MLPRegressor(random_state=0).fit(x, x[:, 0] ** 2).predict([[0.7]]).round(1)
    array([0.5])
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of X and their targets y."""
        X, y = regression_data(self, X, y)
        scale, one_group = Scale.of(y), np.zeros(len(y), dtype=np.intp)
        self._train(X, scale.standardise(y), squared_error, width=1, groups=one_group)
        self._target_scale = scale
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """The network's output, in the target's own units."""
        standard = self._outputs(X)[:, 0]
        return self._target_scale.restore(standard)
