"""Climbing to the maximum of the likelihood, or to the news that there is none."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.linalg.lapack import dpotrf

from ..arrays import Matrix, Vector
from ..optimize import NewtonIterate, newton
from .coasting import approach, solver
from .objectives import Objective

CLOSE = 1e-6  # a loss per row still to be shed, below which the step is worth inspecting
FLAT = 1e-13  # a loss per row still to be shed, below which rounding hides further progress
ARRIVED = 1e-11  # a loss per row still to be shed, from which one Newton step usually settles
STUCK = 1e-22  # a loss per row still to be shed, below which gradients are little but rounding
SETTLED = 1e-4  # a step that moves no log-odds by more than this leaves an error near its square
RUNAWAY = 0.5  # on separable data every step moves some log-odds by 1 or more (see chapter 5)
CERTAIN = 300  # a class this far behind in log-odds no longer affects the arithmetic
NO_CURVATURE = 2e-14  # per row, in whitened coordinates
PILOT_STRIDE, PILOT_ROWS_PER_COEFFICIENT, PILOT_STEPS = 12, 20, 12
WORTH_COASTING = 20  # from this many coefficients, a Hessian costs several gradients
WORTH_PROVING = 150  # and from this many, more than the extra steps that do without it
PROVED = 1e-12  # the most loss still to be shed, as a share of the penalty, that a proof may leave
SLACK = 0.05  # the share of the first loss by which a cheap step may risk raising it


@dataclass(frozen=True)
class Fit:
    """Where the climb ended, and whether coefficients run away. No `steps`, no loss or Hessian."""

    v: Vector
    loss: float
    hessian: Matrix
    steps: int
    converged: bool
    runaway: bool = False
    settled: bool = False  # this is proved to be the top, by a tiny last step or a duality gap


def maximise_likelihood(objective: Objective, max_steps: int, lam: float = 0.0) -> Fit:
    """Minimise the objective. Given a `lam` with P ≥ λI on the slopes, cheap steps may suffice."""
    Z, contrasts, counts = objective.Z, objective.contrasts, np.bincount(objective.codes)
    p = counts / len(Z)
    v = np.outer(np.log(p[1:] / p[0]), np.arange(Z.shape[1]) == 0).ravel()
    loss, pilot = float(-counts @ np.log(p)), _pilot(objective)
    # By convexity, a pilot that passes this test has at most twice the loss of intercepts alone.
    if pilot and objective.gradient(pilot.v) @ (pilot.v - v) < loss:
        v, solve = pilot.v, solver(PILOT_STRIDE * pilot.hessian[None], np.eye(1))
    elif len(v) >= WORTH_COASTING:  # with intercepts alone all rows weigh the same
        weights = (p * (1 - p))[: contrasts.shape[1], None, None]
        solve = solver(weights * (Z.T @ Z) + 2 * objective.P, contrasts)
    else:
        return climb(objective, v, max_steps)
    proving = lam > 0 and len(v) >= WORTH_PROVING
    run = approach(objective, v, solve, SLACK * loss, firm=lam > 0)
    for v, steepness in run:
        if (remaining := steepness**2 / len(Z)) > ARRIVED:
            continue
        if proving and objective.is_within(PROVED * objective.penalty(v), v, lam):
            return Fit(v, np.nan, np.empty((0, 0)), 0, converged=True, settled=True)
        if not proving or remaining <= STUCK:
            break
    return climb(objective, v, max_steps)


def climb(objective: Objective, v: Vector, max_steps: int, patient: bool = False) -> Fit:
    """Take Newton steps until the log-odds stop moving or, unless `patient`, the loss does."""
    Z, steps, movement = objective.Z, 0, np.inf
    for point in islice(newton(objective, v), max_steps):
        steps, remaining = steps + 1, point.steepness**2 / len(Z)
        before, movement = movement, _movement(point, objective) if remaining <= CLOSE else np.inf
        is_settling = movement < min(RUNAWAY, before / 2)
        if movement <= SETTLED or (remaining <= FLAT and not is_settling and not patient):
            break
    else:  # a run that ends by itself, close to the end, has done all that rounding allows
        if steps == max_steps or remaining > CLOSE or patient:
            return Fit(point.w, point.value, point.hessian, steps, converged=False)
    # Where rounding has swallowed the curvature in some direction, a short step proves nothing.
    sizes = np.diag(point.hessian)
    least = NO_CURVATURE * (sizes if patient else np.full(len(v), max(len(Z), sizes.max())))
    runaway = movement >= RUNAWAY or dpotrf(point.hessian - np.diag(least))[1] > 0
    v = point.w - point.step if movement < RUNAWAY else point.w
    settled = movement <= SETTLED and not runaway
    converged, runaway = (settled, False) if patient else (True, runaway)
    return Fit(v, point.value, point.hessian, steps, converged, runaway, settled)


def _movement(point: NewtonIterate, objective: Objective) -> float:
    """The most that the step changes any row's log-odds between two classes still in doubt."""
    moves = objective.scores(point.step).T
    if (largest := float(np.ptp(moves))) <= SETTLED:
        return largest
    scores = objective.scores(point.w).T
    before, after = (s.max(axis=0) - s > CERTAIN for s in (scores, scores - moves))
    moves[before & after] = np.nan
    return float((np.fmax.reduce(moves) - np.fmin.reduce(moves)).max())


def _pilot(objective: Objective) -> Fit | None:
    """A sound fit to some of the rows, if the table is tall enough to give one."""
    few, classes = slice(None, None, PILOT_STRIDE), objective.classes
    Z, codes = objective.Z[few], objective.codes[few]
    fewest = max(PILOT_ROWS_PER_COEFFICIENT * Z.shape[1] * (classes - 1), 1000)
    if len(Z) < fewest or 0 in np.bincount(codes, minlength=classes):
        return None
    sample = Objective(np.asfortranarray(Z), codes, classes, objective.P / PILOT_STRIDE)
    pilot = maximise_likelihood(sample, PILOT_STEPS)
    return pilot if pilot.settled else None
