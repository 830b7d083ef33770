from itertools import combinations
from statistics import mean, median

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import hypergeom

from mlbook_lib import permutation_test

A, B = [3, 1, 4, 1, 5, 9], [2, 7, 1, 8]
EXTREMITY = {"two-sided": abs, "greater": lambda s: s, "less": lambda s: -s}


def counted(summary, alternative):
    pooled = A + B

    def score(chosen):
        rest = [value for i, value in enumerate(pooled) if i not in chosen]
        return round(EXTREMITY[alternative](summary(pooled[i] for i in chosen) - summary(rest)), 9)

    return mean(score(chosen) >= score(range(6)) for chosen in combinations(range(10), 6))


@pytest.mark.parametrize("alternative", EXTREMITY)
@pytest.mark.parametrize(("statistic", "summary"), [(np.mean, mean), (np.median, median)])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (0.1, 0), (1e-9, 0), (0.1, 1.7e9)])
def test_small_samples_get_the_exact_count(alternative, statistic, summary, scale, shift):
    a, b = (scale * np.array(sample) + shift for sample in (A, B))
    result = permutation_test(a, b, statistic, alternative)
    assert (result.exact, len(result.null)) == (True, 210)
    assert result.p_value == pytest.approx(counted(summary, alternative))
    assert_allclose(result.difference, scale * (summary(A) - summary(B)), rtol=1e-4)


def test_rounding_does_not_split_ties_when_a_sample_is_centred_on_zero(rng):
    for b in rng.integers(-9, 9, size=(10, 4)):
        a = np.array([-7, -3, -1, 1, 3, 7])
        assert permutation_test(a / 10, b / 10).p_value == permutation_test(a, b).p_value


def test_random_deals_estimate_the_hypergeometric_tail():
    result = permutation_test([1] * 20 + [0] * 10, [1] * 20 + [0] * 20, alternative="greater")
    assert (result.exact, len(result.null)) == (False, 9999)
    assert result.p_value == pytest.approx(hypergeom.sf(19, 70, 40, 30), abs=0.012)


def test_the_p_value_is_never_zero():
    assert permutation_test(range(100, 130), range(30), n_permutations=99).p_value == 0.01


def test_the_count_is_exact_as_soon_as_it_is_affordable():
    assert [permutation_test(A, B, n_permutations=m).exact for m in (209, 210)] == [False, True]


def test_equal_values_are_no_evidence():
    assert permutation_test([0.1] * 30, [0.1] * 7).p_value == 1


def test_the_seed_decides_the_deals_and_the_order_of_the_values_does_not(rng):
    a, b = rng.normal(size=(2, 30))
    null = permutation_test(a, b, n_permutations=50).null
    assert (permutation_test(a[::-1], b[::-1], n_permutations=50).null == null).all()
    assert (permutation_test(a, b, n_permutations=50, random_state=1).null != null).any()


@pytest.mark.parametrize("bad", [[], [1, np.nan], [1, None], ["x"], [[1, 2]], 3])
def test_a_bad_sample_is_refused_by_name(bad):
    with pytest.raises(ValueError, match=r"^b "):
        permutation_test(A, bad)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("statistic", "mean"),
        ("statistic", lambda deals, axis: np.full(len(deals), np.nan)),
        ("alternative", "both"),
        ("n_permutations", 0),
        ("n_permutations", 10**9),
        ("random_state", -1),
    ],
)
def test_a_bad_setting_is_refused_by_name(setting, value):
    with pytest.raises(ValueError, match=setting):
        permutation_test(A, B, **{setting: value})


@pytest.mark.parametrize("statistic", [np.ptp, np.std, np.mean, np.median, np.max])
@pytest.mark.parametrize(("shift", "scale"), [(51, 1e-5), (1.7e9, 0.1), (0, 0.1), (-273.15, 1e-7)])
def test_an_offset_splits_no_tie_whatever_the_statistic(statistic, shift, scale):
    a, b = np.array([0, 3, 3, 6, 6]), np.array([1, 2, 2, 2])
    expected = permutation_test(a, b, statistic).p_value
    assert permutation_test(shift + scale * a, shift + scale * b, statistic).p_value == expected
    assert statistic is not np.ptp or expected == pytest.approx(7 / 126)


@pytest.mark.parametrize("statistic", [np.count_nonzero, lambda v, axis: (v >= 1).mean(axis)])
def test_a_statistic_that_counts_is_not_taken_for_rounding(statistic):
    result = permutation_test([0] * 6, [1, 2, 1, 2, 2, 1], statistic)
    assert result.p_value == pytest.approx(2 / 924)
