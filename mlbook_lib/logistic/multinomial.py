"""The formulas for C classes. W has a column for each class, and each row of Y has a single 1."""

from itertools import combinations

import numpy as np

from ..arrays import Matrix
from .formulas import weighted_gram


def log_softmax(Z: Matrix) -> Matrix:
    """log pₖ = zₖ − log Σⱼ exp zⱼ, for each row z of scores."""
    Z = Z - Z.max(axis=1, keepdims=True)  # so that exp cannot overflow
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))


def softmax(Z: Matrix) -> Matrix:
    """pₖ = exp zₖ / Σⱼ exp zⱼ, for each row z of scores."""
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    E /= E.sum(axis=1, keepdims=True)
    return E


def scores(W: Matrix, X: Matrix) -> Matrix:
    """XW, stored class by class, which makes sums over the classes several times faster."""
    return (W.T @ X.T).T


def softmax_log_likelihood(W: Matrix, X: Matrix, Y: Matrix) -> float:
    """ℓ(W) = Σᵢ Σₖ Yᵢₖ log Pᵢₖ, where P = softmax(XW)."""
    return float((Y * log_softmax(scores(W, X))).sum())


def softmax_gradient(W: Matrix, X: Matrix, Y: Matrix) -> Matrix:
    """∇ℓ(W) = Xᵀ(Y − P), where P = softmax(XW)."""
    return X.T @ (Y - softmax(scores(W, X)))


def softmax_hessian(W: Matrix, X: Matrix) -> Matrix:
    """H[k, :, j, :] = ∂²ℓ/∂wₖ∂wⱼ = Xᵀdiag(pₖpⱼ)X for j ≠ k, and each k's blocks add to zero."""
    P, (width, classes) = softmax(scores(W, X)), W.shape
    H = np.zeros((classes, width, classes, width))
    for k, j in combinations(range(classes), 2):
        H[k, :, j] = H[j, :, k] = block = weighted_gram(X, P[:, k] * P[:, j])
        H[k, :, k] -= block
        H[j, :, j] -= block
    return H
