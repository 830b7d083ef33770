"""A fitted tree as flat arrays, and the walk from its root to a leaf."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Mask, Matrix, Vector
from ..compiling import compiled

Numbers: TypeAlias = NDArray[np.int32]


class Tree(NamedTuple):
    """One entry a node in each array. The root is node 0, and parents come before children.

    A row goes to node `left` if its `feature` is at most `threshold`, and otherwise to node
    `left + 1`. A leaf is its own left child, and has an infinite threshold.

    Attributes
    ----------
    feature, threshold, left : ndarray of shape (nodes,)
        The question that each node asks, and where the answer "yes" leads.
    size : ndarray of shape (nodes,)
        The number of training rows that reach the node, counting repeats.
    loss : ndarray of shape (nodes,)
        The node's size times its impurity (variance, Gini index, or entropy in nats).
    value : ndarray of shape (nodes, 1) or (nodes, classes)
        The mean target, or the share of each class.
    """

    feature: Numbers
    threshold: Vector
    left: Numbers
    size: Vector
    loss: Vector
    value: Matrix

    @property
    def is_leaf(self) -> Mask:
        """Whether each node is a leaf."""
        return np.isinf(self.threshold)

    @property
    def gain(self) -> Vector:
        """The loss that each node's split removes; zero at a leaf."""
        gain, splits = np.zeros(len(self.left)), ~self.is_leaf
        left = self.left[splits]
        gain[splits] = self.loss[splits] - self.loss[left] - self.loss[left + 1]
        return np.where(gain > 1e-12 * self.loss, gain, 0)  # anything less is rounding error

    @property
    def depth(self) -> Indices:
        """The number of questions between the root and each node."""
        depth = np.zeros(len(self.left), np.intp)
        for node in np.flatnonzero(~self.is_leaf):
            depth[self.left[node] : self.left[node] + 2] = depth[node] + 1
        return depth

    def leaves(self, X: Matrix) -> Indices:
        """The leaf that each row of X reaches."""
        X = np.require(X, np.float64, ["C", "W"])  # any other layout would be compiled afresh
        return find_leaves(self.feature, self.threshold, self.left, X)

    def predict(self, X: Matrix) -> Matrix:
        """The value of the leaf that each row reaches."""
        return self.value.take(self.leaves(X), axis=0)


@compiled
def find_leaves(feature: Numbers, threshold: Vector, left: Numbers, X: Matrix) -> Indices:
    """Start each row at the root, and answer questions until it reaches a leaf."""
    leaves = np.empty(len(X), np.intp)
    for i in range(len(X)):
        node = 0
        while left[node] != node:  # a leaf is its own left child
            if feature[node] >= X.shape[1]:  # compiled code would not check
                raise ValueError("X lacks a column that the tree asks about.")
            node = left[node] + (X[i, feature[node]] > threshold[node])
        leaves[i] = node
    return leaves
