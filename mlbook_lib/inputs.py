"""The checks that turn an estimator's X and y into arrays that it can trust."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from .arrays import Indices, Matrix, Vector


def regression_data(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """Finite float64 X and y, which may be the caller's own arrays: never write to them."""
    rows, target = _training_rows(model, X, y)
    _refuse_dates("y", target)
    with _naming_text_in("y", y):
        target = target.astype(np.float64, copy=False)
    if not np.isfinite(target).all():
        assert_all_finite(target, input_name="y")
    return rows, target


def squarable_data(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """`regression_data`, for a model that squares the differences in X and in y."""
    rows, target = regression_data(model, X, y)
    require_visible_squares("X", rows)
    require_visible_squares("y", target)
    return rows, target


def classification_data(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[Matrix, NDArray[Any], Indices]:
    """Finite float64 X, the sorted classes, and each row's position among them."""
    rows, labels = _training_rows(model, X, y)
    if pd.isna(labels).any():
        raise ValueError("Input y contains NaN or a missing label. Drop those rows, or label them.")
    assert_all_finite(labels, input_name="y")
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise ValueError("y mixes text and numbers. Give every label the same type.") from error
    if classes.dtype == object and not isinstance(classes[0], str):
        classes = np.array(classes.tolist())  # pandas keeps whole numbers as objects after dropna
    check_classification_targets(np.repeat(classes, 2) if len(classes) <= 20 else classes[codes])
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}. A classifier needs two.")
    return rows, classes, codes


def query_data(model: BaseEstimator, X: ArrayLike) -> Matrix:
    """Finite float64 X, with the columns that the model was fitted on, in their order."""
    check_is_fitted(model)
    return _features(model, X, reset=False)


def feature_names(model: BaseEstimator) -> list[str]:
    """The columns of the DataFrame that the model was fitted on, or x0, x1, … for an array."""
    default = [f"x{j}" for j in range(model.n_features_in_)]
    return list(getattr(model, "feature_names_in_", default))


def require_visible_squares(name: str, data: Matrix) -> None:
    """Refuse data whose differences are all so small that their squares could round to zero."""
    if abs(data[-1] - data[0]).max() < 1e-100 and 0 < np.ptp(data, axis=0).max() < 1e-100:
        raise ValueError(f"{name} varies by less than 1e-100. Use smaller units.")


def _training_rows(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, NDArray[Any]]:
    if y is None:
        name = type(model).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    rows, target = _features(model, X, reset=True), np.asarray(y)
    if target.ndim != 1 or target.dtype.kind == "c":
        target = column_or_1d(target, warn=True)
    if len(rows) != len(target):
        raise ValueError(f"X has {len(rows)} rows but y has {len(target)}. They must match.")
    return rows, target


def _features(model: BaseEstimator, X: Any, reset: bool) -> Matrix:
    # scikit-learn's checks take longer than a small fit or prediction, so they are kept for input
    # that is not plainly finite numbers in the expected columns.
    rows = _plain_numbers(X)
    if rows is not None:
        if reset or not _has_fitted_columns(model, X):
            validate_data(model, X, reset=reset, skip_check_array=True)
        return rows
    _refuse_dates("X", X)
    with _naming_text_in("X", X):
        return validate_data(model, X, reset=reset, dtype=np.float64)


def _has_fitted_columns(model: BaseEstimator, X: Any) -> bool:
    names = X.columns.tolist() if isinstance(X, pd.DataFrame) else []
    fitted_names = list(getattr(model, "feature_names_in_", []))
    return X.shape[1] == model.n_features_in_ and names == fitted_names


def _plain_numbers(X: Any) -> Matrix | None:
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "biuf":
        rows = X.astype(np.float64, copy=False)
    elif isinstance(X, pd.DataFrame) and all(dtype.kind in "biuf" for dtype in X.dtypes):
        rows = X.to_numpy(np.float64, na_value=np.nan)
    else:
        return None
    # Not a BLAS call, whose threads would go on spinning while a forest needs the cores.
    return rows if rows.size and np.isfinite(np.einsum("ij->", rows)) else None


def _refuse_dates(name: str, data: Any) -> None:
    """NumPy would count them in whatever unit they are stored in, which can differ at predict."""
    dtypes = (
        dict(data.dtypes)
        if isinstance(data, pd.DataFrame)
        else {name: getattr(data, "dtype", None)}
    )
    if dates := [
        column for column, dtype in dtypes.items() if getattr(dtype, "kind", "") in ("M", "m")
    ]:
        raise ValueError(
            f"{name} holds dates or durations, in {dates}. Convert them to numbers, such as days."
        )


@contextmanager
def _naming_text_in(name: str, data: ArrayLike) -> Iterator[None]:
    """Add the argument and its columns to NumPy's bare "could not convert"."""
    try:
        yield
    except (ValueError, TypeError) as error:
        is_table = isinstance(data, pd.DataFrame)
        if "could not convert" not in str(error) and not (
            isinstance(error, TypeError) and isinstance(data, pd.DataFrame | pd.Series)
        ):
            raise
        columns = pd.DataFrame(data).select_dtypes(exclude=["number", "bool"]) if is_table else []
        where = f" in the columns {list(columns)}" if list(columns) else ""
        raise ValueError(
            f"{name} holds something other than numbers{where}: {error}. "
            "Correct the entry, or encode categories as numbers (pandas.get_dummies)."
        ) from error
