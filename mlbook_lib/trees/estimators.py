"""Decision trees behind scikit-learn's interface."""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Indices, Matrix, Vector
from ..base import Classifier, all_or_nothing
from ..validation import (
    classification_data,
    query_data,
    regression_data,
    require_choice,
    require_number,
    require_room_for_classes,
    tree_limits,
)
from .building import CLASS_CRITERIA, build_tree, presort
from .growing import Rules, Training
from .pruning import prune, pruning_path


@dataclass(eq=False, repr=False)
class _DecisionTree(BaseEstimator):
    max_depth: int | None = None
    min_samples_leaf: int = 1
    lam: float = 0.0

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return int(self.tree_.is_leaf.sum())

    @property
    def depth_(self) -> int:
        """The most questions that any row is asked."""
        return int(self.tree_.depth.max())

    def apply(self, X: ArrayLike) -> Indices:
        """The node of `tree_` at which each row ends."""
        rows = query_data(self, X)
        return self.tree_.leaves(rows)

    def pruning_path(self) -> pd.DataFrame:
        """Each `lam` at which the best subtree changes, with its `leaves` and training `loss`."""
        check_is_fitted(self)
        lam, leaves, loss = pruning_path(self.tree_)
        return pd.DataFrame({"lam": lam, "leaves": leaves, "loss": loss})

    def pruned(self, lam: float) -> Self:
        """The model that fitting with a larger `lam` would give, without growing it again."""
        check_is_fitted(self)
        require_number("lam", lam, at_least=self.lam)
        model = copy.copy(self)
        model.lam, model.tree_ = lam, prune(self.tree_, lam) if lam else self.tree_
        return model

    def _grow(self, data: Training) -> Self:
        require_number("lam", self.lam, at_least=0)
        d, n = data.columns.shape
        rules = Rules(d, False, *tree_limits(self.max_depth, self.min_samples_leaf))
        tree = build_tree(data, rules, np.ones(n, np.intp), np.arange(d), np.random.default_rng(0))
        self.tree_ = prune(tree, self.lam) if self.lam else tree
        return self


class DecisionTreeRegressor(RegressorMixin, _DecisionTree):
    """A tree that predicts the mean target of a leaf, grown by greedy cuts in squared error.

    Thresholds lie halfway between neighbouring values. Of a feature's equally good cuts, the
    lowest is taken. Of equally good features, the one whose cut lies in the widest gap is taken
    (as a share of its distinct values), and then the first. So the order of the rows is irrelevant.

    Parameters
    ----------
    max_depth : int or None, default None
        The most questions on a path from the root. None sets no limit.
    min_samples_leaf : int, default 1
        The fewest training rows that a leaf may hold.
    lam : float, default 0.0
        If positive, prune to the smallest subtree that minimises mean squared error + λ · leaves.
        This is scikit-learn's `ccp_alpha`.

    Attributes
    ----------
    tree_ : mlbook_lib.trees.Tree
        The nodes, as flat arrays. `mlbook_lib.display.tree.draw_tree` draws them.

    Examples
    --------
    >>> model = DecisionTreeRegressor(max_depth=1).fit([[0], [1], [2], [3]], [1, 2, 8, 9])
    >>> model.predict([[1.4], [1.6]])
    array([1.5, 8.5])
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on the rows of X and their targets y."""
        return self._grow(presort(*regression_data(self, X, y)))

    def predict(self, X: ArrayLike) -> Vector:
        """The mean target in each row's leaf."""
        leaves = self.apply(X)
        return self.tree_.value[leaves, 0]


@dataclass(eq=False, repr=False)
class DecisionTreeClassifier(Classifier, _DecisionTree):
    """A tree that predicts the class shares of a leaf, grown by greedy cuts in impurity.

    Thresholds and ties are treated as in `DecisionTreeRegressor`.

    Parameters
    ----------
    max_depth : int or None, default None
        The most questions on a path from the root. None sets no limit.
    min_samples_leaf : int, default 1
        The fewest training rows that a leaf may hold.
    lam : float, default 0.0
        If positive, prune to the smallest subtree that minimises mean impurity + λ · leaves.
        This is scikit-learn's `ccp_alpha`, times log 2 for entropy.
    criterion : {"gini", "entropy"}, default "gini"
        The impurity. Entropy is measured in nats.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    tree_ : mlbook_lib.trees.Tree
        The nodes, as flat arrays. `mlbook_lib.display.tree.draw_tree` draws them.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = DecisionTreeClassifier().fit(X, ["same", "differ", "differ", "same"])
    >>> model.predict([[1, 0]]).tolist(), model.n_leaves_
    (['differ'], 4)
    """

    criterion: str = "gini"

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on the rows of X and their labels y."""
        require_choice("criterion", self.criterion, CLASS_CRITERIA)
        X, self.classes_, codes = classification_data(self, X, y)
        require_room_for_classes(len(X), len(self.classes_))
        return self._grow(presort(X, codes, self.criterion))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The share of each class in each row's leaf, in the order of `classes_`."""
        leaves = self.apply(X)
        return self.tree_.value[leaves]
