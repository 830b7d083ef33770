"""Kernel regression (chapter 6)."""

from .estimator import KernelRegression
from .formulas import box, gaussian, local_linear_weights, nadaraya_watson_weights, triangle
from .smoother import choose_bandwidth, leave_one_out_errors

__all__ = [
    "KernelRegression",
    "box",
    "choose_bandwidth",
    "gaussian",
    "leave_one_out_errors",
    "local_linear_weights",
    "nadaraya_watson_weights",
    "triangle",
]
