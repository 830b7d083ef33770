"""−ℓ + penalty, in the form that Newton's method asks for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dposv

from ..arrays import Indices, Matrix, Vector
from ..optimize.second_order import Derivatives
from .design import blocks_of
from .formulas import gradient, hessian, log_likelihood, weighted_gram
from .multinomial import scores, softmax, softmax_gradient, softmax_hessian, softmax_log_likelihood

ROUNDING = 3e-16  # about the error of a Hessian, beside its largest entry


def class_columns(v: Vector, classes: int) -> Matrix:
    """A column of coefficients for each class: zeros for the first, and then the parts of v."""
    others = v.reshape(classes - 1, -1)
    return np.vstack([np.zeros(others.shape[1]), others]).T


@dataclass(frozen=True)
class TwoClasses:
    """The log-likelihood of some rows, as a function of the log-odds' coefficients v."""

    Z: Matrix
    y: Vector

    def value(self, v: Vector) -> float:
        return log_likelihood(v, self.Z, self.y)

    def gradient(self, v: Vector) -> Vector:
        return gradient(v, self.Z, self.y)

    def hessian(self, v: Vector) -> Matrix:
        return hessian(v, self.Z)


@dataclass(frozen=True)
class ManyClasses:
    """The same for softmax. Only differences of scores matter, so the first class's stay at 0."""

    Z: Matrix
    Y: Matrix

    def value(self, v: Vector) -> float:
        return softmax_log_likelihood(class_columns(v, self.Y.shape[1]), self.Z, self.Y)

    def gradient(self, v: Vector) -> Vector:
        return softmax_gradient(class_columns(v, self.Y.shape[1]), self.Z, self.Y).T[1:].ravel()

    def hessian(self, v: Vector) -> Matrix:
        H = softmax_hessian(class_columns(v, self.Y.shape[1]), self.Z)
        return H[1:, :, 1:].reshape(len(v), len(v))


class Objective:
    """−ℓ(v) + penalty on the design Z. Each class's coefficients w pay wᵀPw.

    Without a penalty, scores that run away leave no curvature but rounding error, of either sign.
    If `damped`, the Hessian gets that much in every direction, so that the rest can converge.
    """

    def __init__(
        self, Z: Matrix, codes: Indices, classes: int, P: Matrix, damped: bool = False
    ) -> None:
        self.Z, self.codes, self.classes, self.P, self.damped = Z, codes, classes, P, damped
        self._latest: tuple[Vector, Vector] | None = None
        self.parts: list[TwoClasses | ManyClasses]
        if classes == 2:
            self.parts = [TwoClasses(Z[rows], codes[rows].astype(float)) for rows in blocks_of(Z)]
            self.contrasts = self.sharing = np.eye(1)
        else:
            Y = np.eye(classes).take(codes, axis=1).T  # stored class by class, like the scores
            self.parts = [ManyClasses(Z[rows], Y[rows]) for rows in blocks_of(Z)]
            self.contrasts = np.eye(classes)[1:] - np.eye(classes)[0]  # v from each class's w
            # Each class pays for its distance from the mean class, so that no label is special.
            self.sharing = np.eye(classes - 1) - 1 / classes

    def __call__(self, v: Vector) -> tuple[float, Derivatives]:
        return self.value(v), lambda: (self.gradient(v), self.hessian(v))

    def penalty(self, v: Vector) -> float:
        return float(v @ self._pull(v))

    def value(self, v: Vector) -> float:
        return self.penalty(v) - sum(part.value(v) for part in self.parts)

    def gradient(self, v: Vector) -> Vector:
        if not (self._latest and np.array_equal(v, self._latest[0])):  # methods hand over here
            self._latest = v, 2 * self._pull(v) - sum(part.gradient(v) for part in self.parts)
        return self._latest[1]

    def hessian(self, v: Vector) -> Matrix:
        H = self._penalty_hessian - sum(part.hessian(v) for part in self.parts)
        if self.damped:
            np.fill_diagonal(H, H.diagonal() + ROUNDING * H.diagonal().max())
        return H

    def blocks(self, v: Vector) -> Matrix:
        """The C blocks on softmax's Hessian's diagonal, without the C(C − 1)/2 between classes."""
        P, runs = softmax(self.scores(v)), blocks_of(self.Z)
        grams = [sum(weighted_gram(self.Z[r], s[r]) for r in runs) for s in (P * (1 - P)).T]
        return 2 * self.P + np.array(grams)

    def is_within(self, gap: float, v: Vector, lam: float) -> bool:
        """Whether the value is provably within `gap` of its minimum, given P ≥ λI on the slopes.

        Let Q be any probabilities that add up to each class's count, and g the slopes' gradient
        with Q in place of the model's own. By duality, the excess is at most their Kullback–Leibler
        divergence plus ‖g‖²/4λ. A linearised Newton step in the intercepts gives such a Q.
        """
        g = self.gradient(v).reshape(self.classes - 1, -1)
        if ((self.contrasts.T @ g) ** 2).sum() > 4 * lam * gap:  # not worth a closer look
            return False
        P = softmax(self.scores(v))[:, 1:]
        _, step, singular = dposv(np.diag(P.sum(axis=0)) - P.T @ P, g[:, 0])
        if singular or abs(step).max() > 0.5:  # a longer step could make Q negative
            return False
        change = P * (step - (P @ step)[:, None])
        slopes = self.contrasts.T @ (g - change.T @ self.Z)[:, 1:]
        return bool(step @ g[:, 0] + (slopes**2).sum() / (4 * lam) <= gap)  # χ² bounds divergence

    def scores(self, v: Vector) -> Matrix:
        """Each row's score for each class."""
        return scores(class_columns(v, self.classes), self.Z)

    def _pull(self, v: Vector) -> Vector:
        return (self.sharing @ v.reshape(self.classes - 1, -1) @ self.P).ravel()

    @cached_property
    def _penalty_hessian(self) -> Matrix:
        return np.kron(2 * self.sharing, self.P).astype(float, copy=False)
