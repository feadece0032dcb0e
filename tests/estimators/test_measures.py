"""Training for a chosen loss, and judging by a chosen metric on chosen rows."""

import numpy as np
import pandas as pd
import pytest
import sklearn
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import clone
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    PredefinedSplit,
    TimeSeriesSplit,
    cross_val_score,
)

from benchmarks import losses
from tabnet_course import TabNetClassifier, TabNetRegressor, load
from tabnet_course.training import objectives
from tests.estimators.helpers import TINY, UNTRAINED, mixed, numbers

SHORT = TINY | {"max_epochs": 4}
LOSSES = [{"loss": "absolute_error"}, {"loss": "poisson"}, {"loss": "quantile", "quantile": 0.9}]


def spy(calls):
    def scorer(model, X, y, sample_weight=None):
        calls.append((X, y, sample_weight))
        return 0.0

    return scorer


def test_the_losses_are_scikit_learns():
    rng = np.random.default_rng(0)
    y, said = rng.poisson(1.0, 50).astype(float), rng.uniform(0.1, 3, 50)
    outputs, values = torch.tensor(said)[:, None, None], torch.tensor(y)[:, None]
    ours = [
        objectives.absolute_error_by_row(outputs, values),
        objectives.pinball_loss_by_row(outputs, values, 0.9),
        objectives.poisson_deviance_by_row(outputs.log(), values),
    ]
    theirs = [
        metrics.mean_absolute_error(y, said),
        metrics.mean_pinball_loss(y, said, alpha=0.9),
        metrics.mean_poisson_deviance(y, said),
    ]
    assert_allclose([each.mean().item() for each in ours], theirs)


@pytest.mark.parametrize("recipe", ["modern", "paper"])
@pytest.mark.parametrize(
    ("settings", "multiple"), list(zip(LOSSES, [np.log(2), 1, np.log(10)], strict=True)), ids=str
)
def test_each_loss_finds_its_own_statistic(settings, multiple, recipe):
    """The median, mean and 0.9 quantile of an exponential are these multiples of its scale."""
    X = pd.DataFrame({"shop": ["small", "large"] * 1500})
    y = np.random.default_rng(0).exponential([100, 300] * 1500)
    model = TabNetRegressor(**TINY, **settings, recipe=recipe, max_epochs=15).fit(X, y)
    assert_allclose(model.predict(X[:2]), multiple * np.array([100, 300]), rtol=0.15)


def test_on_a_real_table_each_loss_wins_on_its_own_measure():
    runs = pd.DataFrame(losses.runs(0, max_epochs=10, refit=False, n_steps=2)).set_index("loss")
    assert runs["MAE"].idxmin() == "absolute_error"
    assert runs["pinball"].idxmin() == "quantile"
    assert runs["share below"]["quantile"] == pytest.approx(0.9, abs=0.05)
    # These two both predict the mean, so luck may decide between them.
    for measure, own in [("RMSE", "squared_error"), ("deviance", "poisson")]:
        assert runs[measure].idxmin() in ("squared_error", "poisson")
        assert runs[measure][own] < 1.04 * runs[measure].min()


@pytest.mark.parametrize("settings", LOSSES, ids=str)
def test_a_loss_is_saved_and_carries_on(settings, tmp_path):
    X, _ = numbers(64)
    y = X[["a", "b"]].abs()
    model = TabNetRegressor(**UNTRAINED, **settings).fit(X, y)
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert_array_equal(loaded.partial_fit(X, y).predict(X), model.partial_fit(X, y).predict(X))
    with pytest.raises(ValueError, match="partial_fit cannot change them"):
        model.set_params(loss="quantile", quantile=0.1).partial_fit(X, y)


@pytest.mark.parametrize("recipe", ["modern", "paper"])
@pytest.mark.parametrize("count", [0, 3])
def test_poisson_predictions_stay_finite_and_never_negative(recipe, count):
    X, y = numbers(100)
    model = TabNetRegressor(**SHORT, loss="poisson", recipe=recipe).fit(X, count * y)
    predicted = model.predict(pd.concat([X, X * 1e30]))
    assert (np.isfinite(predicted) & (predicted >= 0)).all()


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({"loss": "mae"}, {}, "loss must be 'squared_error' or 'absolute_error'"),
        ({"loss": "quantile"}, {}, "quantile must be a number between 0 and 1, not None"),
        ({"loss": "quantile", "quantile": 90}, {}, "between 0 and 1, not 90"),
        ({"loss": "poisson"}, {}, "Column 'a' has -0.5.* in row 1, but loss='poisson'"),
        ({"eval_metric": "r3"}, {}, "'r3' is not a valid scoring value"),
        ({"eval_metric": metrics.r2_score}, {}, "wrap it in sklearn.metrics.make_scorer"),
        ({"eval_metric": 3}, {}, "eval_metric must be a scorer's name"),
        ({"eval_metric": lambda model, X, y: np.nan}, {}, "gave NaN on the 20 validation rows"),
        ({"validation_splitter": "time"}, {}, "such as TimeSeriesSplit"),
        ({"validation_splitter": PredefinedSplit([-1] * 100)}, {}, "0 to validate on"),
        ({"validation_splitter": GroupKFold()}, {}, "'groups' parameter should not be None"),
        ({"validation_splitter": TimeSeriesSplit()}, {"eval_set": numbers(9)}, "Give only one"),
        ({}, {"groups": range(100)}, "set validation_splitter=GroupShuffleSplit"),
    ],
)
def test_a_bad_choice_is_named(settings, arguments, message):
    X, _ = numbers(100)
    with pytest.raises(ValueError, match=message):
        TabNetRegressor(**UNTRAINED, **settings).fit(X, X["a"], **arguments)


@pytest.mark.parametrize("recipe", ["modern", "paper"])
@pytest.mark.parametrize("name", ["roc_auc", "neg_log_loss", "f1_macro"])
def test_the_history_has_the_scorers_own_value(name, recipe):
    held_out = mixed(80, seed=1)
    model = TabNetClassifier(**SHORT, eval_metric=name, recipe=recipe)
    scores = model.fit(*mixed(150), eval_set=held_out).history_["validation_score"]
    assert scores[model.best_epoch_] == scores.max()
    assert scores.max() == pytest.approx(metrics.get_scorer(name)(model, *held_out))


def test_a_regressor_is_scored_in_the_targets_own_units():
    X, _ = numbers(200)
    y = 1e6 + 500 * X["a"]
    model = TabNetRegressor(**SHORT, eval_metric="neg_mean_absolute_error")
    model.fit(X[:150], y[:150], eval_set=(X[150:], y[150:]))
    error = metrics.mean_absolute_error(y[150:], model.predict(X[150:]))
    assert model.history_["validation_score"].max() == pytest.approx(-error)


def test_the_metric_stops_training_and_chooses_the_weights():
    X, y = numbers(200)
    scores, seen = iter([0.1, 0.5, 0.4, 0.3, 0.9]), []

    def scripted(model, X_held, y_held):
        seen.append(model.predict_proba(X))
        return next(scores)

    model = TabNetClassifier(**TINY, eval_metric=scripted, patience=2, refit=False).fit(X, y)
    assert model.history_["validation_score"].tolist() == [0.1, 0.5, 0.4, 0.3]
    assert model.best_epoch_ == 2
    assert_allclose(model.predict_proba(X), seen[1], atol=1e-6)


def test_the_loss_breaks_ties_and_scoring_leaves_training_alone():
    X, y = numbers(200)
    tied = TabNetClassifier(**SHORT, eval_metric=lambda model, X, y: 0 * model.score(X, y))
    plain = TabNetClassifier(**SHORT).fit(X, y)
    assert_array_equal(tied.fit(X, y).predict_proba(X), plain.predict_proba(X))
    assert "validation_score" not in plain.history_


def test_a_metric_with_no_rows_to_score_is_pointed_out():
    with pytest.warns(UserWarning, match="eval_metric has no effect"):
        TabNetClassifier(**UNTRAINED, eval_metric="accuracy").fit(*numbers(20))


def test_a_split_by_time_holds_out_the_latest_rows_with_their_own_weights():
    (X, y), calls, weights = mixed(120), [], np.arange(120) % 3
    model = TabNetClassifier(**UNTRAINED, eval_metric=spy(calls), class_weight={"yes": 7})
    model.set_params(validation_splitter=TimeSeriesSplit()).fit(X, y, weights)
    ((rows, labels, given_weights),) = calls
    expected = [row for row in range(100, 120) if weights[row]]
    assert list(rows.index) == expected
    assert_array_equal(labels, y[expected])
    assert_array_equal(given_weights, weights[expected])


def test_a_split_by_groups_shows_the_overfitting_that_a_random_one_hides():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    X, y = rng.normal(size=(60, 8))[groups], rng.integers(2, size=60)[groups]  # nothing to learn
    model = TabNetClassifier(**TINY, max_epochs=25, refit=False)
    at_random = model.fit(X, y).history_["validation_loss"].min()
    model.set_params(validation_splitter=GroupShuffleSplit(1, test_size=0.3, random_state=0))
    assert at_random < 0.35
    assert model.fit(X, y, groups=groups).history_["validation_loss"].min() > 0.55


def test_groups_reach_the_model_only_on_request():
    (X, y), model = numbers(90), TabNetClassifier(**UNTRAINED)
    outer = {"cv": GroupKFold(2), "params": {"groups": X.index // 3}, "error_score": "raise"}
    with sklearn.config_context(enable_metadata_routing=True):
        assert len(cross_val_score(model, X, y, **outer)) == 2
        model.set_params(validation_splitter=GroupKFold(3)).set_fit_request(groups=True)
        assert len(cross_val_score(model, X, y, **outer)) == 2


@pytest.mark.parametrize(
    "settings",
    [
        {"eval_metric": lambda model, X, y: model.score(X, y)},
        {"eval_metric": metrics.make_scorer(metrics.f1_score)},
        {"validation_splitter": TimeSeriesSplit(), "eval_metric": "roc_auc"},
    ],
)
def test_code_is_not_saved_and_a_new_fit_asks_for_it(settings, tmp_path):
    X, y = numbers(100)
    model = TabNetClassifier(**UNTRAINED, **settings).fit(X, y)
    model.save(tmp_path / "model")
    load(tmp_path / "model").save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.history_.equals(model.history_)
    loaded.partial_fit(X, y)
    name = next(iter(settings))
    with pytest.raises(ValueError, match=rf"holds no code.*set_params\({name}="):
        clone(loaded).fit(X, y)
    loaded.set_params(**{name: settings[name]}).fit(X, y)
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
