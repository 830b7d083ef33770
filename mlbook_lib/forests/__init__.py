"""Bagging and random forests (chapter 7)."""

from .estimators import RandomForestClassifier, RandomForestRegressor
from .formulas import (
    Member,
    average,
    balanced_error,
    bootstrap_repeats,
    grow_member,
    impurity_importance,
    out_of_bag_average,
    permutation_importance,
)

__all__ = [
    "Member",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "average",
    "balanced_error",
    "bootstrap_repeats",
    "grow_member",
    "impurity_importance",
    "out_of_bag_average",
    "permutation_importance",
]
