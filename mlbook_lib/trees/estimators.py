"""Decision trees behind scikit-learn's interface."""

import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Indices, Matrix, Vector
from ..base import all_or_nothing
from ..inputs import classification_data, query_data, regression_data
from ..validation import require_choice, require_number
from .building import CLASS_CRITERIA, build_tree, class_training, growth_rules, numeric_training
from .growing import Training
from .pruning import prune, pruning_path


class _DecisionTree(BaseEstimator):
    def __init__(
        self, max_depth: int | None = None, min_samples_leaf: int = 1, lam: float = 0.0
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.lam = lam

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
        return pd.DataFrame(
            dict(zip(["lam", "leaves", "loss"], pruning_path(self.tree_), strict=True))
        )

    def pruned(self, lam: float) -> Self:
        """The model that fitting with a larger `lam` would give, without growing it again."""
        check_is_fitted(self)
        require_number("lam", lam, at_least=self.lam)
        model = copy.copy(self)
        model.lam, model.tree_ = lam, prune(self.tree_, lam) if lam else self.tree_
        return model

    def _grow(self, data: Training) -> Self:
        require_number("lam", self.lam, at_least=0)
        rules = growth_rules(self.n_features_in_, self.max_depth, self.min_samples_leaf)
        tree = build_tree(data, rules)
        self.tree_ = prune(tree, self.lam) if self.lam else tree
        return self

    def _leaf_values(self, X: ArrayLike) -> Matrix:
        rows = query_data(self, X)
        return self.tree_.predict(rows)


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
        return self._grow(numeric_training(*regression_data(self, X, y)))

    def predict(self, X: ArrayLike) -> Vector:
        """The mean target in each row's leaf."""
        return self._leaf_values(X)[:, 0]


class DecisionTreeClassifier(ClassifierMixin, _DecisionTree):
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

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        lam: float = 0.0,
        criterion: str = "gini",
    ) -> None:
        super().__init__(max_depth, min_samples_leaf, lam)
        self.criterion = criterion

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on the rows of X and their labels y."""
        require_choice("criterion", self.criterion, CLASS_CRITERIA)
        X, self.classes_, codes = classification_data(self, X, y)
        return self._grow(class_training(X, codes, len(self.classes_), self.criterion))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The share of each class in each row's leaf, in the order of `classes_`."""
        return self._leaf_values(X)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The commonest class in each row's leaf; in a tie, the one that sorts first."""
        commonest = np.argmax(self.predict_proba(X), axis=1)
        return self.classes_[commonest]
