"""Logistic regression behind scikit-learn's interface."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Matrix
from ..base import all_or_nothing
from ..inference import coefficient_table
from ..inputs import classification_data, feature_names, query_data
from ..linear import standard_errors
from ..optimize import warn_stopped_short
from ..validation import require_number
from .design import recode
from .fitting import maximise_likelihood
from .formulas import sigmoid
from .multinomial import softmax
from .objectives import Objective, class_columns
from .wild import fit_wild, misleading_values

MAX_COEFFICIENTS, MAX_CLASSES = 4000, 100  # each copy of the largest Hessian takes 128 MB
SEPARABLE = (
    "The classes are separable, wholly or in part, so the likelihood has no maximum: some "
    "coefficients grow without limit, and their values mean nothing."
)


class SeparationWarning(UserWarning):
    """The likelihood has no maximum, because a hyperplane puts no row on its wrong side."""


class LogisticRegression(ClassifierMixin, BaseEstimator):
    """Logistic or softmax regression: minimise −ℓ(w, b) + λ‖w‖² by Newton's method.

    Without a penalty the fit does not depend on the columns' units or origins, and dependent
    columns get the shortest slopes that fit best. If the classes are separable, wholly or in
    part, no best fit exists, and a `SeparationWarning` says so.

    A wild value is fitted like any other, up to 10⁵⁰ times its column's typical spread, or 10¹²
    with more than two classes or with two such values in one row. Past that, a fit that would
    need more digits than a float has is refused, and the value is named.

    Large problems take cheap quasi-Newton steps first. Newton's method has the last word, unless a
    duality gap proves that a penalised objective is within 10⁻¹² λ‖w‖² of its minimum. The
    objective then has twelve correct digits, and w is within 10⁻⁶ ‖w‖ of the best slopes.

    A Newton step costs about n·q² operations for q = (independent columns + 1) × (classes − 1)
    coefficients. More than 4,000 coefficients, or more than 100 classes, are refused.

    Parameters
    ----------
    lam : float, default 0.0
        The penalty λ on the slopes, in the units of X as given. scikit-learn's C is 1 / 2λ.
    max_steps : int, default 200
        The most Newton steps to take. Ten or fewer are usual, and forty on separable data.

    Attributes
    ----------
    classes_ : ndarray of shape (C,)
        The labels, sorted.
    coef_ : ndarray of shape (1, d) or (C, d)
        For two classes, the slopes of the log-odds of the second. For more, a row for each
        class; the rows add to zero.
    intercept_ : ndarray of shape (1,) or (C,)
        The matching intercepts.
    separable_ : bool
        Whether the likelihood was found to have no maximum. Always False with a penalty.
    n_steps_ : int
        The number of Newton steps computed after the cheap ones, which may leave none to do.

    Examples
    --------
    >>> X, y = [[0], [0], [0], [0], [1], [1], [1], [1]], [0, 0, 0, 1, 0, 1, 1, 1]
    >>> LogisticRegression().fit(X, y).predict_proba([[0], [1]]).round(2)
    array([[0.75, 0.25],
           [0.25, 0.75]])
    """

    def __init__(self, lam: float = 0.0, max_steps: int = 200) -> None:
        self.lam = lam
        self.max_steps = max_steps

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows of X and their labels y."""
        require_number("lam", self.lam, at_least=0)
        require_number("max_steps", self.max_steps, at_least=1, whole=True)
        X, classes, codes = classification_data(self, X, y)
        _require_room(min(X.shape[1] + 1, len(X)), len(classes))
        design = recode(X, self.lam)
        objective = Objective(design.Z, codes, len(classes), design.P, damped=not self.lam)
        fit = maximise_likelihood(objective, self.max_steps, design.convexity)
        if wild := misleading_values(X, design, fit, self):
            design, fit = fit_wild(X, wild, codes, len(classes), self.lam, self.max_steps)
        coordinates = design.coordinates

        W = coordinates.restore(class_columns(fit.v, len(classes)))
        W = W[:, 1:] if len(classes) == 2 else W - W.mean(axis=1, keepdims=True)
        self.classes_, self.intercept_, self.coef_ = classes, W[0], W[1:].T
        self.n_steps_, self.separable_ = fit.steps, not self.lam and fit.runaway
        self._coordinates, self._fit, self._lam = coordinates, fit, self.lam
        if self.separable_:
            remedy = "A penalty, such as lam=1.0 on standardised columns, gives a finite fit."
            warnings.warn(f"{SEPARABLE} {remedy}", SeparationWarning, stacklevel=3)
        if not fit.converged:
            progress = f"the likelihood is still rising after {fit.steps} steps"
            culprit = f", and check {wild.worst}" if wild else ""
            warn_stopped_short(progress, f"Raise max_steps or lam{culprit}.")
        return self

    def decision_function(self, X: ArrayLike) -> Matrix:
        """Xw + b: the log-odds of the second of two classes, or a score for each of more."""
        scores = query_data(self, X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Each row's probability of each class, in the order of `classes_`."""
        z = self.decision_function(X)
        return np.column_stack([sigmoid(-z), sigmoid(z)]) if z.ndim == 1 else softmax(z)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each row's most probable class."""
        z = self.decision_function(X)
        return self.classes_[(z > 0).astype(np.intp) if z.ndim == 1 else z.argmax(axis=1)]

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """`coef`, `std_err`, `z`, `p_value`, `lower` and `upper`, with the intercept first.

        These are Wald tests and intervals, which hold for large samples. Every coefficient is on
        the scale of log-odds against the first class; with more than two classes, the index names
        the class and then the column. A coefficient that dependent columns leave undetermined
        gets NaN and is named in a warning. Penalised and separable fits are refused.
        """
        self._require_maximum()
        others = self.classes_[1:]
        coef = self._coordinates.restore(class_columns(self._fit.v, len(self.classes_))).T[1:]
        # With H = LLᵀ, the covariance H⁻¹ is WWᵀ for W = L⁻ᵀ.
        L = np.linalg.cholesky(self._fit.hessian)
        W = solve_triangular(L, np.eye(len(L)), lower=True).T.reshape(len(others), -1, len(L))
        std_err = np.concatenate([standard_errors(self._coordinates.restore(B), 1.0) for B in W])
        dependent = self._coordinates.undetermined()
        names, repeats = ["intercept", *feature_names(self)], len(others)
        table = coefficient_table(
            names * repeats, coef.ravel(), std_err, np.tile(dependent, repeats), np.inf, level
        )
        return (
            table if repeats == 1 else table.set_axis(pd.MultiIndex.from_product([others, names]))
        )

    def _require_maximum(self) -> None:
        check_is_fitted(self)
        if self.separable_:
            raise ValueError(f"{SEPARABLE} Drop or merge the columns that separate the classes.")
        if self._lam:
            raise ValueError(
                f"The penalty lam={self._lam} pulls the coefficients towards zero, so tests and "
                "intervals around them would mislead. Fit with lam=0 for a summary."
            )
        if not self._fit.converged:
            raise ValueError("The fit stopped before converging. Raise max_steps, and fit again.")


def _require_room(columns: int, classes: int) -> None:
    if classes > MAX_CLASSES:
        raise ValueError(
            f"y has {classes:,} classes, and the limit is {MAX_CLASSES}. Merge the rare ones or, "
            "if y is a quantity, use a regression model."
        )
    if (count := columns * (classes - 1)) > MAX_COEFFICIENTS:
        raise ValueError(
            f"X and the {classes} classes of y call for {count:,} coefficients, and Newton's "
            f"method is limited to {MAX_COEFFICIENTS:,}. Use fewer columns or classes, or "
            "MLPClassifier, which needs no Hessian."
        )
