"""The BFGS method, which learns the curvature from the gradients that it meets."""

from collections.abc import Callable, Iterator
from math import sqrt

import numpy as np
from scipy.linalg.blas import dtrsv

from ..arrays import Matrix, Vector

VectorMap = Callable[[Vector], Vector]


def coast(
    gradient: VectorMap, start: Vector, solve: VectorMap, slack: float
) -> Iterator[tuple[Vector, float]]:
    """Yield points and estimates of their Newton decrements, from a convex function's gradients.

    `solve(g)` is a rough (∇²f)⁻¹g, from an old Hessian or part of one, which the BFGS method
    corrects as it goes. This is a cheap way to travel, and promises only that no step raises the
    value by more than `slack`. The stream ends when four trial steps in a row fail.
    """
    w, g = start, gradient(start)
    step = guess = solve(g)
    secants = np.empty((0, 3, len(w)))
    while True:
        yield w, sqrt(abs(g @ step))
        for s in (step, step / 4, step / 16, step / 64):
            new_g = gradient(new_w := w - s)
            rise = -s @ new_g  # by convexity, the most by which the value can have risen
            if abs(rise) < s @ g and rise <= slack:
                break
        else:
            return
        new_guess = solve(new_g)
        secants = np.concatenate([secants, [[s, g - new_g, guess - new_guess]]])
        w, g, guess = new_w, new_g, new_guess
        step = secant_step(g, guess, *secants.swapaxes(0, 1))


def secant_step(g: Vector, guess: Vector, S: Matrix, C: Matrix, guesses: Matrix) -> Vector:
    """A⁻¹g, where A is a rough Hessian, rescaled and corrected by each secant in turn to As = c.

    S and C have a row for each secant. `guess` and `guesses` are g and C over the rough Hessian.
    """
    R = S @ C.T  # only its upper triangle is read
    shares = dtrsv(R, S @ g)
    step = R[-1, -1] / (C[-1] @ guesses[-1]) * (guess - shares @ guesses)
    return step + dtrsv(R, R.diagonal() * shares - C @ step, trans=1) @ S
