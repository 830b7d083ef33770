"""What the estimators share, beyond scikit-learn's base classes."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import ParamSpec, TypeVar

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from .arrays import Vector
from .inputs import query_data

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
                is_cached = isinstance(getattr(type(args[0]), name, None), cached_property)
                if name.endswith("_") or is_cached:
                    del state[name]
            return fit(*args, **kwargs)
        except BaseException:
            state.clear()
            state.update(before)
            raise

    return guarded


class LinearModel(RegressorMixin, BaseEstimator):
    """A regressor whose fit is the slopes `coef_` and the `intercept_`."""

    coef_: Vector
    intercept_: float

    def predict(self, X: ArrayLike) -> Vector:
        """Xw + b."""
        return query_data(self, X) @ self.coef_ + self.intercept_
