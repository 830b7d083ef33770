"""Cheap steps towards the maximum of the likelihood, for when a Hessian costs many gradients."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from ..arrays import Matrix, Vector
from ..optimize.secant import VectorMap, coast
from .objectives import Objective

# Legs of the journey: the steps to allow at a slow pace, and whether the new Hessian that follows
# may leave out the blocks between classes. Without a firm penalty, long legs let scores run away.
FIRM = [(7, True)] + [(30, True)] * 5
LOOSE = [(7, True)] + [(10, False)] * 14


def approach(
    objective: Objective, v: Vector, solve: VectorMap, slack: float, firm: bool
) -> Iterator[tuple[Vector, float]]:
    """The points and steepnesses of `coast`, with a better `solve` whenever it slows down."""
    for length, by_class in FIRM if firm else LOOSE:
        run = coast(objective.gradient, v, solve, slack)
        start, pace = next(run)
        for steps, (v, steepness) in enumerate(run, 1):
            yield v, steepness
            if steps >= length and steepness > pace / 2**steps:
                break
        if v is start:
            return
        if by_class and objective.classes > 2:
            solve = solver(objective.blocks(v), objective.contrasts)
        else:
            solve = solver(objective.hessian(v)[None], np.eye(1))


def solver(blocks: Matrix, contrasts: Matrix) -> VectorMap:
    """g ↦ H⁻¹g, for a Hessian that is block diagonal in the rows of W, where v = contrasts · W."""
    factors, singular = zip(*map(dpotrf, blocks), strict=True)

    def solve(g: Vector) -> Vector:
        G = contrasts.T @ g.reshape(len(contrasts), -1)
        W = [dtrsv(R, dtrsv(R, row, trans=1)) for R, row in zip(factors, G, strict=True)]
        return (contrasts @ W).ravel()

    return np.zeros_like if any(singular) else solve  # no step leaves the job to Newton's method
