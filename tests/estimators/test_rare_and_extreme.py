"""Rare classes, skewed targets, and single values that could ruin a fit."""

import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.tables.extremes import find_strays
from tests.estimators.helpers import TINY, UNTRAINED, numbers

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def flagged(seed):
    """A flag on 4% of the rows raises the chance of a rare event from 0.04 to 0.85."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2500, 8))
    X[:, 0] = flag = rng.random(len(X)) < 0.04
    return X, flag, rng.random(len(X)) < np.where(flag, 0.85, 0.04)


@pytest.mark.parametrize("n_members", [1, 4])
def test_a_rare_class_can_be_given_a_high_chance(n_members):
    X, flag, y = flagged(n_members)
    model = TabNetClassifier(n_members=n_members, random_state=0).fit(X, y)
    chances = model.predict_proba(X)[:, 1]
    assert chances[flag].mean() == pytest.approx(y[flag].mean(), abs=0.15)
    assert chances[~flag].mean() == pytest.approx(y[~flag].mean(), abs=0.02)


def test_a_skewed_target_is_followed_to_both_sides_of_its_mean():
    X, flag, happened = flagged(0)
    predicted = TabNetRegressor(random_state=0).fit(X, -1.0 * happened).predict(X)
    assert predicted[flag].mean() == pytest.approx(-happened[flag].mean(), abs=0.15)
    assert predicted[~flag].mean() == pytest.approx(-happened[~flag].mean(), abs=0.02)


@pytest.mark.parametrize(
    ("class_weight", "shares"), [(None, [0.9, 0.08, 0.02]), ("balanced", [1 / 3] * 3)]
)
@pytest.mark.parametrize("call", ["fit", "partial_fit"])
def test_every_members_bias_starts_at_the_log_of_the_class_shares(call, class_weight, shares):
    X, y = numbers(100)[0], np.repeat([0, 1, 2], [90, 8, 2])
    for pretrained in (None, TabNetPretrainer(**UNTRAINED).fit(X)):
        model = TabNetClassifier(**UNTRAINED, learning_rate=1e-9, class_weight=class_weight)
        getattr(model.set_params(pretrained=pretrained), call)(X, y)
        assert_allclose(model.network_.body.head.bias.detach().exp(), shares * 2, rtol=1e-4)


def test_the_papers_recipe_has_no_bias():
    model = TabNetClassifier(**UNTRAINED, recipe="paper").fit(*numbers(20))
    assert model.network_.body.head.bias is None


@pytest.mark.parametrize("typos", [[1e9], [-1e30], [1e9, 999_999, 1e4]])
def test_a_mistyped_target_is_named_and_does_not_ruin_a_fit(typos):
    X, _ = numbers(400)
    y = (X.a + X.b).rename("price")
    mistyped = y.copy()
    mistyped[7 : 7 + len(typos)] = typos
    for eval_set in (None, (X, mistyped)):
        with pytest.warns(
            UserWarning, match="'price' has .* in row 7.*far beyond the other targets"
        ):
            model = TabNetRegressor(**TINY, max_epochs=12).fit(X, mistyped, eval_set=eval_set)
        assert model.score(X, y) > 0.85


def test_a_group_of_extreme_targets_is_named_and_kept():
    X, _ = numbers(1000)
    y = X.a.mask(X.index < 15, 1e6)
    with pytest.warns(UserWarning, match="one of 15 such rows.*will dominate"):
        model = TabNetRegressor(**UNTRAINED).fit(X, y)
    assert model.target_encoding_.scales[0].mean == pytest.approx(y.mean())


@pytest.mark.parametrize("n_rows", [30, 300, 30_000])
def test_long_tails_and_many_zeros_are_not_strays(n_rows):
    rng = np.random.default_rng(0)
    for _ in range(20):
        claims = rng.lognormal(8, 1.2, n_rows)
        for values in (claims, claims * (rng.random(n_rows) < 0.05), rng.poisson(0.1, n_rows)):
            assert not find_strays(values, np.ones(n_rows, bool)).any()


def test_an_extreme_weight_is_named():
    with pytest.warns(UserWarning, match="'sample_weight' has 1000000.0 in row 3"):
        weights = np.linspace(1, 2, 40)
        weights[3] = 1e6
        TabNetClassifier(**UNTRAINED).fit(*numbers(40), sample_weight=weights)


@pytest.mark.parametrize("recipe", ["modern", "paper"])
def test_one_extreme_batch_does_not_stall_a_stream(recipe):
    X, _ = numbers(640)
    y = X.a + X.b
    settings = {"max_epochs": 3, "batch_size": 64, "refit": False, "recipe": recipe}
    start = TabNetRegressor(**TINY, **settings).fit(X, y)

    def score_after_drift(*batch):
        model = copy.deepcopy(start).partial_fit(*batch)
        for _ in range(12):
            model.partial_fit(X, y + 2)
        return model.score(X, y + 2)

    rows, targets = X[:64], y[:64]
    clean = score_after_drift(rows, targets)
    assert clean > start.score(X, y + 2) + 0.5
    with pytest.warns(UserWarning, match="999999.0 in row 0, far beyond the targets first fitted"):
        assert score_after_drift(rows, targets.mask(rows.index == 0, 999_999)) > clean - 0.1
    with pytest.warns(UserWarning, match="far beyond the usual weights"):
        assert score_after_drift(rows, targets, np.full(64, 1e6)) > clean - 0.1
    assert (
        score_after_drift(rows.assign(a=rows.a.mask(rows.index == 0, 1e9)), targets) > clean - 0.1
    )


def test_an_id_as_the_target_is_questioned_and_a_long_one_refused():
    with pytest.warns(UserWarning, match="30 different labels in 60 rows.*id"):
        TabNetClassifier(**UNTRAINED).fit(numbers(60)[0], np.arange(60) // 2)
    for call in (TabNetClassifier().fit, TabNetClassifier().partial_fit):
        with pytest.raises(ValueError, match="20,000 different labels in 20,000 rows"):
            call(numbers(20_000)[0], pd.RangeIndex(20_000).astype(str))
    TabNetClassifier(**UNTRAINED).fit(numbers(300)[0], np.arange(300) % 30)
