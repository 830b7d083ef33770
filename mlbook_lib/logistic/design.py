"""New coordinates for the columns, in which units, origins and dependences cannot hurt a fit."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from ..arrays import Indices, Mask, Matrix, Vector
from ..blocks import row_blocks
from ..factor import Basis, project

WORST_CONDITION = 1e9  # a Hessian this ill conditioned still gives seven digits of each step
NEARLY_WHITE = 8  # whitening that would stretch or shrink by less than this is not worth its cost
UNTYPICAL = 10  # rows this many times as long as a sample's, on average, show it was not typical


@dataclass(frozen=True)
class RowAxes:
    """The orthonormal axes AᵀL⁻ᵀ, never multiplied out. A is the `chosen` rows, and AAᵀ = LLᵀ."""

    rows: Matrix
    chosen: Indices
    L: Matrix

    def __matmul__(self, V: Matrix) -> Matrix:
        mixture = np.zeros((len(self.rows), V.shape[1]))
        mixture[self.chosen] = solve_triangular(self.L, V, trans="T", lower=True)
        return self.rows.T @ mixture


@dataclass(frozen=True)
class Coordinates:
    """The columns [1, (X − origin) · axes], and the `basis` of X's columns, if one was found."""

    origin: Vector
    axes: Matrix | RowAxes
    basis: Basis | None = None

    def restore(self, V: Matrix) -> Matrix:
        """The intercept and slopes on X, for each column of V's coefficients on the design."""
        slopes = self.axes @ V[1:]
        return np.vstack([V[0] - self.origin @ slopes, slopes])

    def undetermined(self) -> Mask:
        """Which of the intercept and the slopes the data cannot fix."""
        zero = np.zeros((1, len(self.origin)))
        if self.basis is None:
            return np.zeros(1 + zero.size, dtype=bool)
        return np.append(~self.basis.determines(zero), self.basis.dependent)


@dataclass(frozen=True)
class Design:
    """The rows Z in some coordinates, ones first, and the matrix P with vᵀPv = λ‖slopes‖²."""

    coordinates: Coordinates
    Z: Matrix
    P: Matrix
    convexity: float = 0.0  # λ, where P is known to be λI on the slopes


def recode(X: Matrix, lam: float) -> Design:
    """X in the cheapest coordinates that make the Hessian well conditioned."""
    n, d = X.shape
    origin = X[:: 1 + n // 1000].mean(axis=0)  # any point well inside the data will do
    tame = np.sqrt(WORST_CONDITION * lam)  # for a table shorter than this, the penalty is enough
    if lam and d > n and 0 < _length(centred := X - origin) < tame:
        return _along_rows(centred, origin, lam)
    if lam and d <= n and _length((design := _unwhitened(X, origin, lam)).Z[:, 1:]) < tame:
        return design
    if n > 100 * d + 2000:
        sample = X[:: n // (20 * d)]
        basis = project(sample, np.zeros(len(sample))).basis
        if basis.rank == d:  # columns independent on some rows are so on all
            axes = np.sqrt(len(sample)) * _whitening(basis, lam * len(sample) / n)
            stretches = np.linalg.svd(axes, compute_uv=False)
            if stretches[0] < NEARLY_WHITE and stretches[-1] > 1 / NEARLY_WHITE:
                design = _unwhitened(X, origin, lam, basis)
            else:
                design = along(X, origin, axes, basis, lam)
            if _length(design.Z) < UNTYPICAL * np.sqrt(design.Z.size):
                return design
    basis = project(X, np.zeros(n)).basis
    return along(X, origin, np.sqrt(n) * _whitening(basis, lam), basis, lam)


def along(X: Matrix, origin: Vector, axes: Matrix, basis: Basis, lam: float) -> Design:
    """X measured from the origin, along the axes."""
    Z, P = np.empty((len(X), 1 + axes.shape[1]), order="F"), np.zeros((1 + axes.shape[1],) * 2)
    Z[:, 0] = 1.0
    for rows in blocks_of(X):
        np.matmul(X[rows] - origin, axes, out=Z[rows, 1:])
    if lam:
        P[1:, 1:] = lam * (axes.T @ axes)
    return Design(Coordinates(origin, axes, basis), Z, P)


def _unwhitened(X: Matrix, origin: Vector, lam: float, basis: Basis | None = None) -> Design:
    """X measured from the origin, along its own axes."""
    Z = np.empty((len(X), 1 + len(origin)), order="F")
    Z[:, 0] = 1.0
    for rows in blocks_of(X):
        np.subtract(X[rows], origin, out=Z[rows, 1:])
    return _orthonormal(Coordinates(origin, np.eye(len(origin)), basis), Z, lam)


def _along_rows(centred: Matrix, origin: Vector, lam: float) -> Design:
    """A wide table in only n axes, which will do as the best slopes are a combination of rows."""
    # If the rows' inner products are LLᵀ, then L holds the rows in orthonormal axes.
    L, order, rank, _ = dpstrf(centred @ centred.T, lower=True)
    L, order = np.tril(L[:, :rank]), order - 1  # LAPACK counts from 1
    Z = np.column_stack([np.ones(len(L)), L[np.argsort(order)]])
    return _orthonormal(Coordinates(origin, RowAxes(centred, order[:rank], L[:rank])), Z, lam)


def _orthonormal(coordinates: Coordinates, Z: Matrix, lam: float) -> Design:
    return Design(coordinates, Z, np.diag([0.0, *[lam] * (Z.shape[1] - 1)]), convexity=lam)


def _whitening(basis: Basis, lam: float) -> Matrix:
    """W with Wᵀ(XᵀX + 8λI)W = I. That matrix is four times the Hessian at w = 0."""
    W = basis.whitening()
    if not (lam and basis.rank):
        return W
    R = np.linalg.qr(np.vstack([np.sqrt(8 * lam) * W, np.eye(basis.rank)]), mode="r")
    return solve_triangular(R, W.T, trans="T", check_finite=False).T


def _length(Z: Matrix) -> float:
    with np.errstate(over="ignore"):  # infinity will do for a length that large
        return float(np.linalg.norm(Z))


def blocks_of(X: Matrix) -> list[slice]:
    """Runs of rows short enough to stay in the processor's cache."""
    return list(row_blocks(len(X), X.shape[1], fewest_rows=2048))
