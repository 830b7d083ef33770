"""Logistic and softmax regression by maximum likelihood (chapter 5)."""

from .estimator import LogisticRegression, SeparationWarning
from .formulas import (
    gradient,
    hessian,
    log_likelihood,
    log_softmax,
    logit,
    sigmoid,
    softmax,
    softmax_gradient,
    softmax_hessian,
    softmax_log_likelihood,
    weighted_gram,
)

__all__ = [
    "LogisticRegression",
    "SeparationWarning",
    "gradient",
    "hessian",
    "log_likelihood",
    "log_softmax",
    "logit",
    "sigmoid",
    "softmax",
    "softmax_gradient",
    "softmax_hessian",
    "softmax_log_likelihood",
    "weighted_gram",
]
