"""Turning a loop that arrays cannot express into machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the result for next time if there is somewhere to write it."""
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, njit(function, cache=True, **options))
    except RuntimeError:  # numba found no folder that it may write to
        return cast(Function, njit(function, **options))
