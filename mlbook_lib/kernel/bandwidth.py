"""Choosing the bandwidth by leave-one-out."""

import numpy as np

from ..arrays import Indices, Matrix, Vector
from ..distances import leave_one_out_rows
from .smoother import Smoother

EXACT_ROWS = 3_000  # up to this many rows, every one is left out in turn
EXACT_PAIRS = 6 * 10**7  # or up to fewer, for a local line in so many columns that pairs are dear
CHECK_PAIRS = 10**8  # beyond it, the check weighs about this many pairs of rows a bandwidth
CHECK_ROWS = (50, 3_000)  # but leaves out no fewer and no more rows than these
SECOND_LOOK = 5  # a rival is then tried on this many times as many rows
MAX_CANDIDATES = 24
NEGLIGIBLE = 1e-14  # a squared error below this share of the variance of y may be rounding alone


def leave_one_out_residuals(smoother: Smoother, rows: Indices, bandwidths: Vector) -> Matrix:
    """yᵢ less its prediction from the other rows, for each bandwidth and each row i in `rows`."""
    X, y = smoother.X, smoother.y
    fitted = np.empty((len(bandwidths), len(rows)))
    for block, squared in smoother.distances(X[rows]):
        squared[np.arange(len(squared)), rows[block]] = np.inf  # a row cannot see itself
        for k, h in enumerate(bandwidths):
            fitted[k, block] = smoother.weights(X[rows[block]], squared, h) @ y
    # A row with no other in reach is charged the error of guessing the others' mean. To skip it
    # would reward small bandwidths, and to forbid it would let one stray row set the bandwidth.
    guess = (y.sum() - y[rows]) / (len(y) - 1)
    return y[rows] - np.where(np.isnan(fitted), guess, fitted)


def choose_bandwidth(smoother: Smoother) -> float:
    """The bandwidth with the least leave-one-out error, or an estimate of it for many rows.

    Scoring a few rows against all n is unbiased, but too noisy to tell good bandwidths apart. So
    the choice is made within a subset of the rows, and scaled to n by the law h ∝ n^(−1/(d + 4)).
    That law can fail, as when the subset is too sparse to show fine detail, so it is then checked.
    """
    n, d = len(smoother.X), np.count_nonzero(smoother.spread)
    if d == 0:
        return 1.0  # the rows coincide, so every bandwidth gives the same fit
    pair_cost = 1 + smoother.degree * (1 + smoother.X.shape[1])
    m = min(n, EXACT_ROWS, int(np.sqrt(EXACT_PAIRS / pair_cost)))
    pilot = smoother.subset(_some_rows(smoother, m))
    everyone = np.arange(m)
    grid = _candidates(pilot)
    h = _refine(pilot, everyone, grid, leave_one_out_residuals(pilot, everyone, grid))
    if m == n:
        return h
    n_scored = int(np.clip(CHECK_PAIRS // (n * pair_cost), *CHECK_ROWS))
    return _check(smoother, h * (m / n) ** (1 / (d + 4)), n_scored)


def _check(smoother: Smoother, h: float, n_scored: int) -> float:
    """h, unless a rival that a few rows propose, each predicted from all n, beats it on more."""
    rows, grid = _some_rows(smoother, n_scored), _candidates(smoother)
    residuals = leave_one_out_residuals(smoother, rows, np.append(h, grid))
    if not _is_beaten(residuals, standard_errors=1):
        return h
    rival = _refine(smoother, rows, grid, residuals[1:])
    more_rows = _some_rows(smoother, SECOND_LOOK * n_scored)
    residuals = leave_one_out_residuals(smoother, more_rows, np.array([h, rival]))
    return rival if _is_beaten(residuals, standard_errors=2) else h


def _is_beaten(residuals: Matrix, standard_errors: float) -> bool:
    """Whether some bandwidth's error is below the first one's by that many standard errors."""
    gain = residuals[0] ** 2 - residuals[1:] ** 2
    margin = standard_errors * gain.std(axis=1) / np.sqrt(gain.shape[1])
    return bool((gain.mean(axis=1) > margin).any())


def _some_rows(smoother: Smoother, limit: int) -> Indices:
    return np.sort(leave_one_out_rows(smoother.X, smoother.y, limit))


def _candidates(smoother: Smoother) -> Vector:
    """About one bandwidth an octave, from below the gap between neighbours to beyond the data."""
    blocks = smoother.distances(smoother.X[_some_rows(smoother, 100)])
    gaps = np.concatenate([np.where(D > 0, D, np.inf).min(axis=1) for _, D in blocks])
    high = 2 * float(np.linalg.norm(smoother.spread))
    low = min(np.sqrt(np.median(gaps)), high) / smoother.kernel.reach
    return np.geomspace(low, high, min(round(np.log2(high / low)) + 2, MAX_CANDIDATES))


def _refine(smoother: Smoother, rows: Indices, grid: Vector, residuals: Matrix) -> float:
    """Try halfway to the best candidate's neighbours, then half of that, to within about 4%."""
    errors, step = (residuals**2).mean(axis=1), grid[1] / grid[0]
    negligible = NEGLIGIBLE * float(smoother.y.var())
    while step > 1.05:
        step = np.sqrt(step)
        trials = _best(grid, errors, negligible) * np.array([1 / step, step])
        scores = (leave_one_out_residuals(smoother, rows, trials) ** 2).mean(axis=1)
        grid, errors = np.append(grid, trials), np.append(errors, scores)
    return _best(grid, errors, negligible)


def _best(bandwidths: Vector, errors: Vector, negligible: float) -> float:
    """The widest of the bandwidths whose error is least, so that rounding breaks no tie."""
    return float(bandwidths[errors <= errors.min() * (1 + 1e-9) + negligible].max())
