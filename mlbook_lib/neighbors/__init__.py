"""k-nearest neighbours (chapter 1)."""

from .estimators import KNeighborsClassifier, KNeighborsRegressor
from .formulas import break_ties, places, running_means, shares, targets_by_place

__all__ = [
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "break_ties",
    "places",
    "running_means",
    "shares",
    "targets_by_place",
]
