"""The checks on a setting."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np


def require_number(
    name: str,
    value: Any,
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
    whole: bool = False,
    also: Collection[str | None] = (),
) -> None:
    """Refuse a setting that is neither a finite number within the limits nor one of `also`."""
    if (value is None or isinstance(value, str)) and value in also:
        return
    limits = {
        "at least": (at_least, np.greater_equal),
        "above": (above, np.greater),
        "at most": (at_most, np.less_equal),
        "below": (below, np.less),
    }
    given = {words: (end, test) for words, (end, test) in limits.items() if end is not None}
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if is_number and np.isfinite(value) and all(test(value, end) for end, test in given.values()):
        return
    bounds = " and ".join(f"{words} {end}" for words, (end, _) in given.items())
    number = f"a {'whole' if whole else 'finite'} number {bounds}".strip()
    raise ValueError(f"{name} must be {', or '.join([number, *map(repr, also)])}; got {value!r}.")


def require_seed(random_state: Any) -> None:
    """Refuse a seed that NumPy would not take."""
    require_number("random_state", random_state, at_least=0, whole=True, also=[None])


def require_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a setting that is not one of the choices."""
    if np.ndim(value) or value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")
