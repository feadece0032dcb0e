"""A number's second input, which keeps how far apart the values are."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tabnet_course.tables.columns import fit_column
from tabnet_course.tables.scaling import SquashedScale

BELL = np.random.default_rng(0).normal(size=500)


def scaled(values):
    return SquashedScale.fit(values).forward(values)


def test_a_gap_that_the_ranks_close_stays_open():
    cells = pd.Series(np.r_[np.linspace(0, 1, 50), np.linspace(9, 10, 50)])
    ranks, distances = fit_column(cells, "quantile", with_distances=True).encode(cells)
    assert np.diff(ranks)[49] < 1.01 * np.diff(ranks)[48]
    assert np.diff(distances)[49] > 300 * np.diff(distances)[48]


@pytest.mark.parametrize(("factor", "offset"), [(1e-20, 0), (1e20, 0), (1, 1e9), (-3, 5)])
def test_the_unit_does_not_matter(factor, offset):
    assert_allclose(scaled(factor * BELL + offset), np.sign(factor) * scaled(BELL), atol=1e-5)


def test_one_wild_value_leaves_the_others_apart():
    assert scaled(np.append(BELL, 1e6))[:-1].std() > 0.4  # standardising gives 0.00002


@pytest.mark.parametrize(
    "values",
    [[0] * 98 + [1, 2], [0, 1e-310] * 49 + [1, 3e38], 1.5 ** np.arange(200), [1, 2, 3]],
    ids=["nearly all 0", "tiny and huge", "skewed", "three"],
)
def test_any_column_comes_out_standardised_and_in_order(values):
    values = np.sort(np.array(values, dtype=float))
    found = scaled(values)
    assert_allclose([found.mean(), found.std()], [0, 1], atol=1e-9)
    assert (np.diff(found) >= 0).all()


def test_a_value_beyond_the_range_counts_as_its_end_and_a_missing_one_stays_missing():
    scale = SquashedScale.fit(BELL)
    ends = scale.forward(np.array([BELL.min(), BELL.max()]))
    assert_allclose(scale.forward(np.array([-1e30, 1e30, np.nan])), [*ends, np.nan])


def test_a_flag_gives_one_input():
    assert (
        len(fit_column(pd.Series([0, 1, np.nan] * 9), "quantile", with_distances=True).inputs) == 1
    )
