"""Step rules: each turns a stream of gradients into the steps to subtract from w."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ..arrays import Vector
from ..validation import require_number

Stepper = Callable[[Vector], Vector]


@dataclass(frozen=True)
class Plain:
    """The step ηₜg, where ηₜ = η / (1 + decay · t) and t counts steps from 0.

    A rule holds only settings, so one rule can serve any number of runs.

    Parameters
    ----------
    learning_rate : float
        η, the multiple of the gradient that the first step takes.
    decay : float, default=0.0
        The rate has halved after 1 / decay steps. Zero keeps it constant.

    Examples
    --------
    >>> step = Plain(0.5, decay=1.0).start(1)
    >>> step(np.array([4.0])), step(np.array([4.0]))
    (array([2.]), array([1.]))
    """

    learning_rate: float
    decay: float = field(default=0.0, kw_only=True)  # Momentum(0.1, 0.9) must not set it

    def __post_init__(self) -> None:
        require_number("learning_rate", self.learning_rate, above=0)
        require_number("decay", self.decay, at_least=0)

    def rates(self) -> Iterator[float]:
        """ηₜ = η / (1 + decay · t), for t = 0, 1, 2, …"""
        return (self.learning_rate / (1 + self.decay * t) for t in count())

    def start(self, size: int) -> Stepper:
        """Begin a run on `size` weights: step = ηₜg."""
        rates = self.rates()
        return lambda gradient: next(rates) * gradient


@dataclass(frozen=True, kw_only=True)
class Momentum(Plain):
    """The heavy ball: the step is ηₜu, where the velocity is u ← βu + g.

    Parameters
    ----------
    learning_rate, decay : float
        As in `Plain`.
    beta : float, default=0.9
        β, the share of its velocity that the ball keeps at each step.

    Examples
    --------
    >>> step = Momentum(1.0, beta=0.5).start(1)
    >>> step(np.array([4.0])), step(np.array([4.0]))
    (array([4.]), array([6.]))
    """

    beta: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("beta", self.beta, at_least=0, below=1)

    def start(self, size: int) -> Stepper:
        """Begin a run on `size` weights: u ← βu + g, and step = ηₜu."""
        rates, u = self.rates(), np.zeros(size)

        def step(g: Vector) -> Vector:
            nonlocal u
            u = self.beta * u + g
            return next(rates) * u

        return step


@dataclass(frozen=True, kw_only=True)
class Adam(Plain):
    """The step ηₜ · mean(g) / (√mean(g²) + ε), weight by weight, with moving averages for means.

    Parameters
    ----------
    learning_rate : float, default=0.001
        η, roughly the furthest that a weight moves in one step.
    decay : float, default=0.0
        As in `Plain`.
    beta1, beta2 : float, default=0.9 and 0.999
        How slowly the means of g and of g² forget.
    epsilon : float, default=1e-8
        ε, which keeps the divisor above zero.

    Examples
    --------
    The first step has size η, whatever the size of the gradient.

    >>> Adam(0.1).start(2)(np.array([1000.0, -0.5])).round(6)
    array([ 0.1, -0.1])
    """

    learning_rate: float = field(default=0.001, kw_only=False)
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("beta1", self.beta1, at_least=0, below=1)
        require_number("beta2", self.beta2, at_least=0, below=1)
        require_number("epsilon", self.epsilon, above=0)

    def start(self, size: int) -> Stepper:
        """Begin a run on `size` weights: step = ηₜ û / (√q̂ + ε)."""
        rates, u, q, t = self.rates(), np.zeros(size), np.zeros(size), 0

        def step(g: Vector) -> Vector:
            nonlocal u, q, t
            t += 1
            u = self.beta1 * u + (1 - self.beta1) * g
            q = self.beta2 * q + (1 - self.beta2) * g**2
            u_hat, q_hat = u / (1 - self.beta1**t), q / (1 - self.beta2**t)
            return next(rates) * u_hat / (np.sqrt(q_hat) + self.epsilon)

        return step
