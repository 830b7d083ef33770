"""The lasso (chapter 3)."""

from .estimator import Lasso, constrained_lasso, lasso_path
from .solver import duality_gap, lam_max, lasso_objective, soft_threshold, sweep

__all__ = [
    "Lasso",
    "constrained_lasso",
    "duality_gap",
    "lam_max",
    "lasso_objective",
    "lasso_path",
    "soft_threshold",
    "sweep",
]
