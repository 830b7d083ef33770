"""What the estimators share, beyond scikit-learn's base classes."""

from collections.abc import Callable
from functools import wraps
from inspect import cleandoc
from typing import Any, ParamSpec, TypeVar

from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from .arrays import Vector
from .validation import query_data

P = ParamSpec("P")
Model = TypeVar("Model")


def all_or_nothing(fit: Callable[P, Model]) -> Callable[P, Model]:
    """Make a fit replace the whole of the last one or, if refused or interrupted, none of it."""

    @wraps(fit)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> Model:
        state = vars(args[0])
        before = state.copy()
        try:
            for name in before:
                if name.endswith("_"):
                    del state[name]
            return fit(*args, **kwargs)
        except BaseException:
            state.clear()
            state.update(before)
            raise

    return guarded


def documented(settings: str) -> Callable[[Model], Model]:
    """Put the settings that two estimators share into a docstring, where it says <settings>."""

    def fill(estimator: Model) -> Model:
        text = cleandoc(estimator.__doc__ or "")
        estimator.__doc__ = text.replace("<settings>", cleandoc(settings))
        return estimator

    return fill


class Classifier(ClassifierMixin):
    """A model that has `classes_`, and gives each a probability through `predict_proba`."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's most probable class; in a tie, the one that sorts first."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class LinearModel(RegressorMixin, BaseEstimator):
    """A regressor whose fit is the slopes `coef_` and the `intercept_`."""

    coef_: Vector
    intercept_: float

    def predict(self, X: ArrayLike) -> Vector:
        """Xw + b."""
        return query_data(self, X) @ self.coef_ + self.intercept_
