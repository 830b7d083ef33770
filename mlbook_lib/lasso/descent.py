"""Coordinate descent down a falling sequence of penalties, each stopped by its duality gap."""

import numpy as np

from ..arrays import Indices, Matrix, Vector
from .formulas import duality_gap, sweep
from .loops import catch_up, compiled, dot
from .support import DEPENDENT, Support, settle

SWEEPS_A_ROUND = 8
MAX_BLUR = 1e-8


@compiled
def descend(
    columns: Matrix,
    y: Vector,
    squares: Vector,
    noise: Vector,
    lams: Vector,
    tol: float,
    max_iter: int,
    support: Support,
    path: Matrix,
    gaps: Vector,
    rounds: Indices,
) -> bool:
    """Fill in each λ's coefficients, gap and count of rounds. Say whether all gaps met `tol`.

    `noise` is the rounding error of each xⱼ·r, which no solver could remove.
    """
    d = len(columns)
    w, r, pull = np.zeros(d), y.copy(), np.zeros(d)
    lengths, last_r, most_pull = np.sqrt(squares), y.copy(), np.full(d, np.inf)
    chosen, n_chosen = np.zeros(d, np.intp), 0
    spent, converged = 0, True
    blur = 10 * DEPENDENT  # a correlation with r this small may be lost in `settle`
    for k, lam in enumerate(lams):
        lowest = np.inf
        while True:
            # An exact solve costs about a sweep for each column that is new to it, so it waits
            # until the sweeps have cost as much. Easy problems finish before then.
            newcomers = 0
            for j in range(d):
                newcomers += w[j] != 0 and not support.held[j]
            if newcomers <= spent + SWEEPS_A_ROUND:
                settle(w, r, columns, y, lam, support)
                spent = 0
            else:
                for _ in range(SWEEPS_A_ROUND):
                    sweep(w, r, columns, squares, lam, chosen[:n_chosen])
                spent += SWEEPS_A_ROUND
            rounds[k] += 1

            objective, n_chosen, moved = dot(r, r), 0, catch_up(last_r, r)
            unseen = blur * np.sqrt(objective)
            for j in range(d):
                most_pull[j] += lengths[j] * moved  # by the Cauchy–Schwarz inequality
                if w[j] == 0 and most_pull[j] <= lam / 2:
                    pull[j] = 0.0  # too weak to enter, or to affect the gap
                    continue
                pull[j] = dot(columns[j], r)
                most_pull[j] = abs(pull[j])
                if not support.held[j] and squares[j] * abs(w[j]) < noise[j]:
                    w[j] = 0.0  # rounding dust, as on the twin of a column in the model
                ideal, slack = lam / 2 * np.sign(w[j]), noise[j] + unseen * lengths[j]
                pull[j] = min(max(ideal, pull[j] - slack), pull[j] + slack)
                objective += lam * abs(w[j])
                if w[j] != 0 or abs(pull[j]) > lam / 2:
                    chosen[n_chosen] = j
                    n_chosen += 1
            gaps[k] = duality_gap(w, r, pull, lam)
            if gaps[k] <= tol * objective:
                break
            if rounds[k] == max_iter:
                converged = False
                break
            # Exact rounds always descend. One that does not has met columns dependent to rounding.
            if objective >= lowest and spent == 0:
                blur = min(10 * blur, MAX_BLUR)
            lowest = min(lowest, objective)
            # Let the newcomers in first: their pull may be smaller than a member's rounding error.
            for i in range(n_chosen):
                if w[chosen[i]] == 0:
                    sweep(w, r, columns, squares, lam, chosen[i : i + 1])
        for j in range(d):
            path[k, j] = w[j]
    return converged
