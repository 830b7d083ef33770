"""Awkward columns for the penalised models, and the exact arithmetic that judges them."""

from fractions import Fraction

import numpy as np

rational = np.vectorize(Fraction, otypes=[object])


def whole(rng, n, d):
    return rng.integers(-20, 21, size=(n, d)).astype(float)


# Each kind is exact in floating point, so that a dependence among columns is a true one.
AWKWARD = {
    "plain": lambda rng: whole(rng, 14, 4),
    "unscaled": lambda rng: whole(rng, 14, 4) * 2.0 ** np.array([-30, 30, 0, 15]),
    "shifted": lambda rng: whole(rng, 14, 3) + np.array([1.7e9, 2020, 0]),
    "constant": lambda rng: np.column_stack([whole(rng, 14, 2), np.full(14, 0.1)]),
    "duplicated": lambda rng: np.tile(whole(rng, 14, 3) * 2.0 ** np.array([-30, 30, 0]), 2),
    "dummies": lambda rng: np.column_stack([np.eye(3)[np.arange(14) % 3], 1e7 * whole(rng, 14, 1)]),
    "shifted sum": lambda rng: whole(rng, 14, 2) @ [[1, 0, 1], [0, 1, 2**-15]] + [0, 0, 1.7e9],
    "lone dummy": lambda rng: np.column_stack([np.eye(14)[0], whole(rng, 14, 2)]),
    "powers of a year": lambda rng: (2000 + whole(rng, 14, 1)) ** np.arange(1, 4),
    "square": lambda rng: whole(rng, 6, 6),
    "wide": lambda rng: whole(rng, 6, 10) + 1.7e9,
    "wide unscaled": lambda rng: whole(rng, 6, 9) * 2.0 ** rng.choice([-30, 0, 0, 30], 9),
    "wide with twin rows": lambda rng: whole(rng, 6, 9)[[0, 1, 2, 3, 4, 5, 0]],
}
