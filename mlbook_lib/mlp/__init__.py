"""The multilayer perceptron (chapter 8)."""

from .estimators import MLPClassifier, MLPRegressor
from .formulas import (
    ACTIVATIONS,
    Activation,
    backward,
    cross_entropy,
    forward,
    initial_layers,
    loss_and_gradient,
    outputs,
    pack,
    relu,
    relu_slope,
    sigmoid_slope,
    squared_error,
    tanh_slope,
    unpack,
)
from .training import stop_early

__all__ = [
    "ACTIVATIONS",
    "Activation",
    "MLPClassifier",
    "MLPRegressor",
    "backward",
    "cross_entropy",
    "forward",
    "initial_layers",
    "loss_and_gradient",
    "outputs",
    "pack",
    "relu",
    "relu_slope",
    "sigmoid_slope",
    "squared_error",
    "stop_early",
    "tanh_slope",
    "unpack",
]
