"""The vector operations of the compiled solver, written so that they allocate nothing."""

from numba import njit

from ..arrays import Vector

compiled = njit(cache=True, error_model="numpy")
vectorised = njit(cache=True, fastmath={"reassoc", "contract"})


@vectorised
def dot(a: Vector, b: Vector) -> float:
    """a·b."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@vectorised
def add_multiple(a: Vector, factor: float, b: Vector) -> None:
    """a += factor · b."""
    for i in range(len(a)):
        a[i] += factor * b[i]


@vectorised
def catch_up(a: Vector, b: Vector) -> float:
    """Copy b into a, and return how far apart they were."""
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
        a[i] = b[i]
    return total**0.5
