import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlbook_lib.distances import distance_blocks


def squared_distances(queries, points):
    return np.vstack([squared.copy() for _, squared in distance_blocks(queries, points)])


def by_subtraction(queries, points):
    return ((queries[:, None] - points) ** 2).sum(axis=2)


@pytest.mark.parametrize("d", [1, 3, 7, 40])
@pytest.mark.parametrize("shifts", [(0, 0), (1.7e9, 1.7e9), (0, 1.7e9), (0, 300)])
def test_distances_keep_their_digits_wherever_the_points_lie(d, shifts):
    rng = np.random.default_rng(d)
    points = rng.normal(size=(60, d)) + rng.choice(shifts, size=(60, 1))
    queries = np.vstack([points[:20], points[20:] + 0.01])
    expected = by_subtraction(queries, points)
    assert_allclose(squared_distances(queries, points), expected, rtol=1e-9, atol=0)


def test_distances_between_whole_numbers_are_exact():
    points = np.random.default_rng(0).integers(2000, 2030, size=(50, 9)).astype(float)
    assert_array_equal(squared_distances(points, points), by_subtraction(points, points))


@pytest.mark.parametrize("entries", [1, 35, 10_000])
@pytest.mark.parametrize("d", [2, 9])
def test_blocks_cover_each_query_once_within_the_memory_given(entries, d):
    queries, points = np.split(np.random.default_rng(0).normal(size=(33, d)), [23])
    covered = []
    for rows, squared in distance_blocks(queries, points, entries):
        assert squared.size <= max(entries, len(points))
        assert_allclose(squared, by_subtraction(queries[rows], points))
        covered.extend(range(rows.start, rows.stop))
    assert covered == list(range(23))
