import numpy as np
import pytest

from mlbook_lib.validation import require_number


@pytest.mark.parametrize("value", [0, 1.5, True, "3", None, np.inf, [1]])
def test_a_bad_setting_gets_its_name_and_the_whole_rule(value):
    with pytest.raises(ValueError, match="k must be a whole number at least 1, or 'auto'; got"):
        require_number("k", value, at_least=1, whole=True, also=["auto"])


@pytest.mark.parametrize("value", [1, np.int32(7), "auto"])
def test_a_good_setting_passes(value):
    assert require_number("k", value, at_least=1, whole=True, also=["auto"]) is None
