"""The QR factorisation behind the linear models, and what it reveals about dependent columns."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.linalg import LinAlgError, qr, solve_triangular
from scipy.linalg.lapack import dgeqrt

from .arrays import Indices, Mask, Matrix, Vector
from .blocks import TABLE_ENTRIES, row_blocks
from .centring import centred_products
from .gram import TWELVE_DIGITS, accurate_cholesky

ROUNDING_MARGIN = 1e3  # a part of a column within this many rounding errors of zero is zero
AnyBasis = TypeVar("AnyBasis")


def triangular_factor(X: Matrix, y: Vector, origin: Vector) -> Matrix:
    """R in [1, X, y] − [0, origin] = QR, a block of rows at a time. Q is never formed."""
    width = X.shape[1] + 2
    R = np.empty((0, width))
    for rows in row_blocks(len(X), width, TABLE_ENTRIES, fewest_rows=4 * width):
        # R has the same inner products as all earlier rows together, so it can stand in for them.
        stack = np.empty((len(R) + len(y[rows]), width), order="F")
        stack[: len(R)] = R
        block = stack[len(R) :]
        block[:, 0], block[:, 1:-1], block[:, -1] = 1.0, X[rows], y[rows]
        block[:, 1:] -= origin
        packed, _, _ = dgeqrt(min(16, *stack.shape), stack, overwrite_a=True)
        R = np.triu(packed[:width])
    return R


@dataclass(frozen=True)
class Basis:
    """An orthonormal basis Q of the centred columns of X, without the n × rank matrix Q itself.

    The `free` columns equal QR. Each `tied` column is a combination of them: the tied columns are
    the free ones times `recipe`. `noise` is the size of each column's rounding error.
    """

    centre: Vector
    R: Matrix
    free: Indices
    tied: Indices
    recipe: Matrix
    noise: Vector

    @property
    def rank(self) -> int:
        """The number of independent columns."""
        return len(self.free)

    @property
    def dependent(self) -> Mask:
        """Which columns take part in a dependence, so that the data cannot fix their slopes."""
        involved = np.ones(len(self.centre), dtype=bool)
        involved[self.free] = self.recipe.any(axis=1)
        return involved

    def slopes(self, c: Matrix) -> Matrix:
        """The shortest w with (X − centre) w = Qc, for a vector c or each column of a matrix."""
        w = np.zeros((len(self.centre), *c.shape[1:]))
        w[self.free] = solve_triangular(self.R, c, check_finite=False)
        if self.recipe.any():
            spread = np.vstack([np.eye(self.rank), self.recipe.T])
            w[np.append(self.free, self.tied)] = _shortest_solution(spread, w[self.free])
        return w

    def whitening(self) -> Matrix:
        """The d × rank matrix W with (X − centre) W = Q. WWᵀ is the pseudoinverse of XᵀX."""
        return self.slopes(np.eye(self.rank))

    def determines(self, X: Matrix) -> Mask:
        """Which rows obey the training data's dependences, so that all best fits agree on them."""
        free, tied = (X[:, part] - self.centre[part] for part in (self.free, self.tied))
        slack = ROUNDING_MARGIN * self.noise[self.tied] + 1e-9 * abs(free) @ abs(self.recipe)
        return np.asarray((abs(tied - free @ self.recipe) <= slack).all(axis=1))


@dataclass(frozen=True)
class Projection(Generic[AnyBasis]):
    """y = level + Q · coordinates + a residual whose squared length is `rss`."""

    basis: AnyBasis
    level: float
    coordinates: Vector
    rss: float


def project(
    X: Matrix, y: Vector, centred: bool = True, max_condition: float = TWELVE_DIGITS
) -> Projection[Basis]:
    """Split y over the columns of X (and a column of ones, if `centred`) and what is left."""
    if centred and len(X) > X.shape[1] + 1:
        with suppress(ValueError):  # too near to singular, or too large to square
            return _project_by_cholesky(X, y, max_condition)
    return _project_by_reflections(X, y, centred)


def rounding_errors(length: Vector, centre: Vector, n: int) -> tuple[Vector, Vector]:
    """The errors of storing, and of factorising, n rows whose centred columns have this length."""
    eps = np.finfo(float).eps
    return eps * 4 * np.sqrt(n) * abs(centre), eps * (30 + 4 * np.sqrt(n)) * length


def require_clear_of_rounding(length: Vector, noise: Vector, max_condition: float) -> None:
    """Raise LinAlgError if well-conditioned vectors could owe their independence to rounding."""
    if (length < ROUNDING_MARGIN * np.sqrt(max_condition) * noise).any():
        raise LinAlgError("The data vary by little more than their rounding errors.")


def _project_by_cholesky(X: Matrix, y: Vector, max_condition: float) -> Projection[Basis]:
    """[X, y] = QR makes RᵀR their inner products, which give R several times as fast."""
    (n, d), (products, means) = X.shape, centred_products(X, y)
    width = d + 1 if products[d, d] or y.any() else d  # a y of zeros asks for the basis alone
    R = np.zeros((d + 1, d + 1))
    R[:width, :width] = accurate_cholesky(products[:width, :width], max_condition)
    length = np.sqrt(products.diagonal()[:d])
    noise = np.add(*rounding_errors(length, means.x, n))
    require_clear_of_rounding(length, noise, max_condition)
    basis = Basis(means.x, R[:d, :d], np.arange(d), np.arange(0), np.empty((d, 0)), noise)
    return Projection(basis, float(means.y), R[:d, d], float(R[d, d] ** 2))


def _project_by_reflections(X: Matrix, y: Vector, centred: bool) -> Projection[Basis]:
    n, d = X.shape
    # einsum leaves NumPy's BLAS threads asleep; they would compete with SciPy's for the cores.
    origin = np.append(np.einsum("ij->j", X), y.sum()) / n if centred else np.zeros(d + 1)
    R = triangular_factor(X, y, origin)
    if centred:  # the column of ones has absorbed whatever the rounded means missed
        origin, R = origin + R[0, 1:] / R[0, 0], R[1:]
    basis, rotated = _reveal_rank(R[:, 1:-1], R[:, -1], origin[:-1], n)
    inside, outside = rotated[: basis.rank], rotated[basis.rank :]
    return Projection(basis, float(origin[-1]), inside, float(outside @ outside))


def _reveal_rank(A: Matrix, b: Vector, centre: Vector, n: int) -> tuple[Basis, Vector]:
    """Pivoted QR of A, with each column measured in its own rounding errors, and Qᵀb."""
    # Judging each column by its own error is what makes the rank independent of units.
    length = np.hypot.reduce(A, axis=0, initial=0.0)
    storing, factorising = rounding_errors(length, centre, n)
    noise = storing + factorising
    noise[noise == 0] = 1.0
    Q, R, order = qr(A / noise, pivoting=True, check_finite=False)
    rank = int(np.count_nonzero(abs(np.diag(R)) > 1))
    free, tied = order[:rank], order[rank:]
    recipe = solve_triangular(R[:rank, :rank], R[:rank, rank:], check_finite=False)
    recipe *= noise[tied] / noise[free, None]
    # A term that is only rounding error could let a column of huge units stand in for a tiny one.
    negligible = storing[tied] + ROUNDING_MARGIN * factorising[tied]
    recipe[abs(recipe) * length[free, None] <= negligible] = 0.0
    return Basis(centre, R[:rank, :rank] * noise[free], free, tied, recipe, noise), Q.T @ b


def _shortest_solution(A: Matrix, b: Matrix) -> Matrix:
    """The shortest w with Aᵀw = b, where A has independent columns."""
    # Taking the large rows first keeps the small ones accurate when units differ wildly.
    rows = np.argsort(-abs(A).max(axis=1))
    Q, R, columns = qr(A[rows], mode="economic", pivoting=True, check_finite=False)
    return (Q @ solve_triangular(R, b[columns], trans="T", check_finite=False))[np.argsort(rows)]
