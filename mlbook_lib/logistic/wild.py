"""Fitting a table in which a few values, such as a code for "missing", dwarf all the others.

Centring on the mean and whitening would round the ordinary values away. And a wild row's score
climbs by 1 a step for a long time while the likelihood stands still, just as if the classes were
separable. So the coordinates and the verdict on separation both come from tamed rows.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import qr, solve_triangular
from sklearn.base import BaseEstimator

from ..arrays import Indices, Matrix, Vector
from ..factor import Basis, project
from ..inputs import feature_names
from .design import Design, along
from .fitting import Fit, climb
from .objectives import Objective

WILD = 1e3  # a value this many typical distances from its column's median is wild
WILDEST = 1e50  # Newton's method takes about log(wildness) steps
CANCELLABLE = 1e12  # two terms of this size can still be subtracted to give a score


@dataclass(frozen=True)
class WildValues:
    """Each value's wildness, the factor that tames each row, and the tamed rows' basis."""

    distances: Matrix
    shrink: Vector
    origin: Vector
    basis: Basis
    worst: str

    def require_within(self, limit: float) -> None:
        if self.distances.max() > limit:
            raise ValueError(
                f"X holds {self.worst}, over {limit:g} times as far out as is typical of that "
                "column, and a fit would need more digits than a float has. Correct the value, "
                "drop the row, or take the column's logarithm."
            )


def wildness(X: Matrix) -> Matrix:
    """Each value's distance from its column's median, in units of the median nonzero distance."""
    distance = abs(X - np.quantile(X, 0.5, axis=0, method="lower"))
    zeros = (distance == 0).sum(axis=0)
    typical = np.sort(distance, axis=0)[(zeros + len(X) - 1) // 2, np.arange(X.shape[1])]
    with np.errstate(over="ignore"):
        return distance / np.where(typical > 0, typical, 1.0)


def misleading_values(
    X: Matrix, design: Design, fit: Fit, model: BaseEstimator
) -> WildValues | None:
    """X's wild values, if they may have passed for separation or for dependent columns."""
    basis = design.coordinates.basis
    if basis is None:  # no value was large beside the penalty
        return None
    if fit.runaway and fit.loss < np.log(2) and not design.P.any():
        return None  # every row is classified rightly, so the separation is real
    rank = basis.rank
    if fit.settled and rank >= min(X.shape[1], len(X) - 1):
        return None
    distances = wildness(X)
    if distances.max() <= WILD:
        return None
    shrink = 1 / distances.max(axis=1).clip(1, np.finfo(float).max)
    origin = np.average(X, axis=0, weights=(shrink / shrink.max()) ** 2)
    basis = project(origin + shrink[:, None] * (X - origin), np.zeros(len(X))).basis
    if fit.settled and basis.rank <= rank:
        return None
    row, column = np.unravel_index(distances.argmax(), X.shape)
    worst = f"the value {X[row, column]:g} in row {row} of column {feature_names(model)[column]}"
    return WildValues(distances, shrink, origin, basis, worst)


def fit_wild(
    X: Matrix, wild: WildValues, codes: Indices, classes: int, lam: float, max_steps: int
) -> tuple[Design, Fit]:
    """The fit to X as it is, once the tamed rows have shown whether it has a maximum."""
    wild.require_within(WILDEST)
    design = _design(X, wild, lam)
    Z, P = design.Z, design.P
    start = np.zeros(Z.shape[1] * (classes - 1))
    if not lam:  # shortening a row leaves it on its own side of every hyperplane
        Q, R = qr(wild.shrink[:, None] * Z / np.sqrt(len(Z)), mode="economic")
        tame = climb(Objective(np.sqrt(len(Z)) * Q, codes, classes, P), start, max_steps)
        if tame.runaway:
            objective = Objective(Z, codes, classes, P)
            head_start = solve_triangular(R, tame.v.reshape(classes - 1, -1).T).T.ravel()
            fit = climb(objective, min(start, head_start, key=objective.value), max_steps)
            return design, replace(fit, runaway=True)
    if classes > 2 or (wild.distances > CANCELLABLE).sum(axis=1).max() > 1:
        wild.require_within(CANCELLABLE)
    if classes == 2:  # the same likelihood with every label 0, as 0 − p keeps digits and 1 − p not
        Z, codes = (1 - 2 * codes)[:, None] * Z, 0 * codes
    return design, climb(Objective(Z, codes, classes, P), start, max_steps, patient=True)


def _design(X: Matrix, wild: WildValues, lam: float) -> Design:
    """Orthogonal columns, each changed only by subtracting a little of the wilder ones."""
    origin, basis, shrink = wild.origin, wild.basis, wild.shrink
    axes = np.eye(X.shape[1])[:, basis.free]
    axes[basis.dependent] = basis.slopes(basis.R)[basis.dependent]

    def columns(axes: Matrix) -> tuple[Matrix, Vector]:
        """The rows with the penalty's rows below them, and each column's size when tamed."""
        rows, penalty = (X - origin) @ axes, np.sqrt(lam) * axes
        tamed = np.vstack([shrink[:, None] * rows, penalty])
        return np.vstack([rows, penalty]), np.hypot.reduce(tamed, axis=0) / np.sqrt(len(X))

    stack, size = columns(axes)
    R, order = qr(stack / size, mode="r", pivoting=True)
    R = R[: basis.rank]
    diagonal = np.where(np.diag(R) == 0, 1.0, np.diag(R))
    clearing = solve_triangular(R / diagonal[:, None], np.eye(basis.rank), unit_diagonal=True)
    axes = (axes / size)[:, order] @ clearing
    return along(X, origin, axes / columns(axes)[1], basis, lam)
