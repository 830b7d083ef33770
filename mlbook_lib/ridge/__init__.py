"""Ridge regression (chapter 3)."""

from ..centring import centre
from .estimator import ConstrainedFit, Ridge, constrained_ridge
from .formulas import (
    degrees_of_freedom,
    leave_one_out_error,
    ridge_by_svd,
    ridge_penalty_for_bound,
    solve_ridge_equations,
)
from .spectrum import Spectrum, decompose

__all__ = [
    "ConstrainedFit",
    "Ridge",
    "Spectrum",
    "centre",
    "constrained_ridge",
    "decompose",
    "degrees_of_freedom",
    "leave_one_out_error",
    "ridge_by_svd",
    "ridge_penalty_for_bound",
    "solve_ridge_equations",
]
