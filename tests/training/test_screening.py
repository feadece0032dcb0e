"""Screening finds the inputs that are related to the target, and seldom any other."""

import numpy as np
import pytest
from scipy import stats

from tabnet_course.training.screening import (
    evidence_by_input,
    p_value_for_classes,
    p_value_for_ranks,
)


def test_the_p_values_are_those_of_pearson_and_of_kruskal_and_wallis():
    rng = np.random.default_rng(0)
    groups = rng.integers(4, size=300)
    values = (rng.normal(size=300) + 0.15 * groups).round(1)  # with ties
    classes = np.digitize(values, [-0.5, 0.5])
    pearson = stats.chi2_contingency(stats.contingency.crosstab(groups, classes).count)
    assert p_value_for_classes(groups, classes) == pytest.approx(pearson.pvalue)
    kruskal = stats.kruskal(*(values[groups == group] for group in range(4)))
    assert p_value_for_ranks(groups, stats.rankdata(values)) == pytest.approx(kruskal.pvalue)


@pytest.mark.parametrize("as_target", [lambda y: (y > 1).astype(int), lambda y: y[:, None]])
def test_a_trend_a_curve_a_category_and_missing_values_are_all_evidence(as_target):
    rng = np.random.default_rng(0)
    trend, curve, gaps, useless = rng.normal(size=(4, 1000))
    code, is_missing = rng.integers(1, 9, 1000), rng.random(1000) < 0.3
    y = 0.5 * trend + curve**2 + code % 2 + is_missing
    gaps[is_missing] = np.nan
    inputs = np.column_stack([trend, curve, code, gaps, useless, np.ones(1000), gaps * np.nan])
    found = evidence_by_input(inputs, as_target(y), [0, 0, 9, 0, 0, 0, 0])
    assert found.tolist() == [1, 1, 1, 1, 0, 0, 0]


def test_an_input_may_be_related_to_any_one_of_several_targets():
    inputs = np.random.default_rng(0).normal(size=(200, 3))
    targets = np.column_stack([inputs[:, 0], inputs[:, 1], np.ones(200)])
    assert evidence_by_input(inputs, targets, [0, 0, 0]).tolist() == [1, 1, 0]


@pytest.mark.parametrize("n_codes", [0, 3, 200])
@pytest.mark.parametrize("kind", ["even", "rare", "many classes", "skewed", "many targets"])
def test_useless_inputs_get_almost_no_evidence(kind, n_codes):
    rng = np.random.default_rng(0)
    targets = {
        "even": rng.integers(2, size=600),
        "rare": (np.arange(600) < 6).astype(int),
        "many classes": 2 * rng.integers(40, size=600),  # with gaps in their numbers
        "skewed": rng.lognormal(0, 3, size=(600, 1)),
        "many targets": rng.normal(size=(600, 8)),
    }[kind]
    inputs = rng.zipf(1.5, (600, 200)) % n_codes if n_codes else rng.normal(size=(600, 200))
    assert evidence_by_input(inputs, targets, [n_codes] * 200).mean() < 0.02
