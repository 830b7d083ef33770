import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from mlbook_lib.validation import classification_data, regression_data


@pytest.mark.parametrize("column", [["1", "two"], pd.to_datetime(["2020-01-01", "2021-01-01"])])
def test_a_column_that_is_not_numbers_is_named(column):
    with pytest.raises(ValueError, match=r"X holds .* \['when'\]"):
        regression_data(BaseEstimator(), pd.DataFrame({"size": [1, 2], "when": column}), [1, 2])


def test_dates_are_not_silently_counted_in_an_unknown_unit():
    dates = pd.to_datetime(["2020-01-01", "2021-01-01"])
    for X, y in [
        (dates.to_frame(), [1, 2]),
        (dates.to_numpy()[:, None], [1, 2]),
        (np.eye(2), dates),
    ]:
        with pytest.raises(ValueError, match="holds dates"):
            regression_data(BaseEstimator(), X, y)


def test_a_continuous_target_is_not_taken_for_classes():
    with pytest.raises(ValueError, match="continuous"):
        classification_data(BaseEstimator(), np.eye(3), [0.1, 0.2, 0.3])
