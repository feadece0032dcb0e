import random

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, figures
from tabnet_course.estimators import recipes, running
from tabnet_course.training.loop import Trainer
from tests.estimators.helpers import TINY, UNTRAINED, mixed, numbers, spoil_an_epoch


def test_early_stopping_restores_the_best_weights():
    X, y = numbers(100)
    held_out = numbers(100, seed=1)[0], y  # labels that have nothing to do with their rows
    model = TabNetClassifier(**TINY, max_epochs=50, patience=3).fit(X, y, eval_set=held_out)
    losses = model.history_["validation_loss"]
    assert len(losses) == model.best_epoch_ + 3 == losses.idxmin() + 3
    assert log_loss(y, model.predict_proba(held_out[0])) == pytest.approx(losses.min(), abs=1e-5)
    assert len(figures.plot_history(model).lines) == 3


CREEPING = [1.0, 0.6, *np.linspace(0.5, 0.499, 18)]  # each epoch is the best so far
WOBBLING = [1.0, 0.1, 0.13, 0.11, 0.12, 0.11, *np.linspace(0.09, 0.01, 14)]


@pytest.mark.parametrize(
    ("losses", "settings", "n_epochs"),
    [
        (CREEPING, {}, 6),
        (WOBBLING, {}, 20),
        (CREEPING, {"patience": 3}, 20),
        (CREEPING, {"patience": 0}, 20),
        (CREEPING, {"recipe": "paper"}, 20),
        (CREEPING, {"eval_metric": lambda *_: 0.0}, 20),
    ],
)
def test_only_the_default_stops_on_a_flat_loss(monkeypatch, losses, settings, n_epochs):
    script = iter(losses)
    monkeypatch.setattr(Trainer, "evaluate", lambda *_: torch.tensor(next(script, 1.0)))
    monkeypatch.setattr(recipes, "FEWEST_FLAT_UPDATES", 1)
    model = TabNetClassifier(**TINY, max_epochs=20, refit=False, **settings).fit(*numbers(100))
    assert len(model.history_) == model.best_epoch_ == n_epochs


@pytest.mark.parametrize(
    ("best_epoch", "n_rows", "settings", "wait"),
    [
        (2, 1_000, {}, 4),
        (7, 1_000, {}, 4),
        (13, 1_000, {}, 7),
        (23, 1_000, {}, 10),
        (2, 900, {}, 10),  # with a fifth held out, under 750 are left
        (2, 1_000, {"patience": 6}, 6),
        (2, 1_000, {"eval_metric": lambda *_: 0.0}, 10),
    ],
)
def test_an_early_best_epoch_shortens_the_wait(monkeypatch, best_epoch, n_rows, settings, wait):
    losses = (0.1 * (1 + abs(epoch - best_epoch)) for epoch in range(1, 51))
    monkeypatch.setattr(Trainer, "evaluate", lambda *_: torch.tensor(next(losses)))
    monkeypatch.setattr(Trainer, "run_epoch", lambda *_: torch.tensor(1.0))
    model = TabNetClassifier(**TINY, **settings).fit(*numbers(n_rows))
    assert (model.best_epoch_, len(model.history_)) == (best_epoch, best_epoch + wait)


def test_with_no_validation_every_epoch_runs_and_the_last_is_kept():
    model = TabNetClassifier(**TINY, max_epochs=4, patience=1, validation_fraction=0)
    assert model.fit(*numbers(100)).best_epoch_ == 4
    assert model.history_["validation_loss"].isna().all()


def test_the_paper_recipe_is_the_published_network_and_a_staircase():
    model = TabNetClassifier(recipe="paper", max_epochs=4, batch_size=50, validation_fraction=0)
    model.set_params(decay_rate=0.5, decay_every=4)
    model.fit(np.random.default_rng(0).normal(size=(100, 11)), [0, 1] * 50)
    assert sum(parameter.numel() for parameter in model.network_.body.parameters()) == 31_444
    assert model.history_["learning_rate"].tolist() == [0.02, 0.02, 0.01, 0.01]


@pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor, TabNetPretrainer])
def test_one_seed_gives_one_model_and_global_random_state_is_left_alone(kind):
    def states():
        return torch.get_rng_state().tolist(), str(np.random.get_state()), random.getstate()  # noqa: NPY002

    X, y = mixed(60)
    before = states()
    first, second, other, unseeded = (
        kind(**UNTRAINED | {"random_state": seed}).fit(X, y == "yes").explain(X).masks
        for seed in (1, 1, 2, None)
    )
    assert states() == before
    assert_array_equal(first, second)
    assert not np.allclose(first, other)
    assert not np.allclose(first, unseeded)


@pytest.mark.parametrize(
    ("class_weight", "rare_weight", "expected"),
    [(None, 1, 0.1), ("balanced", 1, 0.5), ({"rare": 27}, 1, 0.75), (None, 9, 0.5)],
)
def test_weights_shift_the_probabilities_as_they_should(class_weight, rare_weight, expected):
    y = np.where(np.arange(2000) % 10 == 0, "rare", "common")
    X = pd.DataFrame({"noise": np.arange(2000) // 10 % 2})
    model = TabNetClassifier(**TINY, class_weight=class_weight, validation_fraction=0)
    model.fit(X, y, sample_weight=np.where(y == "rare", rare_weight, 1))
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(expected, abs=0.04)


def test_a_row_of_weight_zero_is_as_good_as_absent():
    X, _ = numbers(100)
    y = X.a.where(X.index < 80, 1e9)
    weighted = TabNetRegressor(**UNTRAINED).fit(X, y, 5.0 * (X.index < 80))
    assert_array_equal(
        weighted.predict(X), TabNetRegressor(**UNTRAINED).fit(X[:80], y[:80]).predict(X)
    )


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({"n_steps": 0}, {}, "n_steps must be a whole number of at least 1, not 0"),
        ({"recipe": "fast"}, {}, "'paper' or 'modern', not 'fast'"),
        ({"learning_rate": "0.1"}, {}, "learning_rate must be a number above 0"),
        ({"validation_fraction": 1}, {}, "below 1"),
        ({"refit": "no"}, {}, "refit must be True or False, not 'no'"),
        ({"device": "cuda:99"}, {}, "'cuda:99' is not available"),
        ({"random_state": -1}, {}, "random_state must be"),
        ({"class_weight": {"1": 2}}, {}, "class_weight names '1', but the classes are 0, 1"),
        ({"class_weight": {1: -2}}, {}, "gives 1 the weight -2"),
        ({}, {"sample_weight": [1] * 19 + [-1]}, "'sample_weight' has -1 in row 19"),
        ({}, {"eval_set": (numbers(2)[0], [0, 5])}, "has 5 in row 1, but the model's classes"),
        ({}, {"eval_set": numbers(2)[0]}, "must be a set of rows"),
    ],
)
def test_a_bad_setting_is_named(settings, arguments, message):
    with pytest.raises(ValueError, match=message):
        TabNetClassifier(**settings).fit(*numbers(20), **arguments)


def test_divergence_from_the_start_is_an_error_that_keeps_the_old_fit():
    X, y = numbers(100)
    model = TabNetClassifier(**UNTRAINED).fit(X, y)
    before = model.predict_proba(X)
    model.set_params(learning_rate=1e30)
    for call in (model.fit, model.partial_fit):
        with pytest.raises(FloatingPointError, match="diverged.*Lower learning_rate"):
            call(X, y)
        assert_array_equal(model.predict_proba(X), before)


@pytest.mark.parametrize("cause", ["diverged", "interrupted"])
@pytest.mark.parametrize("validation_fraction", [0, 0.2])
def test_a_run_that_stops_midway_keeps_its_best_weights(monkeypatch, cause, validation_fraction):
    X, y = numbers(100)
    model = TabNetClassifier(**TINY, recipe="paper", decay_every=999)
    model.set_params(validation_fraction=validation_fraction)
    expected = model.set_params(max_epochs=3).fit(X, y).predict_proba(X)
    spoil_an_epoch(monkeypatch, cause, lambda trainer, _: len(trainer.history) == 3)
    with pytest.warns(ConvergenceWarning, match=f"{cause}.*keeps its best weights"):
        model.set_params(max_epochs=9).fit(X, y)
    assert_array_equal(model.predict_proba(X), expected)


def test_the_progress_bar_shows_only_when_asked(capsys):
    TabNetClassifier(**UNTRAINED).fit(*numbers(100))
    assert capsys.readouterr() == ("", "")
    TabNetClassifier(**UNTRAINED, verbose=True).fit(*numbers(100))
    assert "validation" in capsys.readouterr().err


def test_partial_fit_learns_a_stream_and_follows_a_change():
    model = TabNetClassifier(**TINY)
    for seed in range(30):
        model.partial_fit(*numbers(256, seed))
    X, y = numbers(500, seed=99)
    assert model.score(X, y) > 0.9
    for seed in range(40):
        chunk, labels = numbers(256, seed)
        model.partial_fit(chunk, 1 - labels)
    assert model.score(X, 1 - y) > 0.85
    assert len(model.history_) == 70


def test_partial_fit_after_fit_takes_single_or_alike_rows_without_forgetting():
    X, y = numbers(600)
    model = TabNetClassifier(**TINY).fit(X, y)
    before, n_updates = model.predict_proba(X), model.n_updates_
    for row in range(20):
        model.partial_fit(X[row : row + 1], y[row : row + 1])
    for _ in range(20):
        model.partial_fit(X[:64].assign(c=0.0, d=0.0), y[:64])
    assert model.n_updates_ >= n_updates + 40
    assert not np.array_equal(model.predict_proba(X), before)
    assert model.score(X, y) > 0.9


def test_partial_fit_knows_its_classes_and_architecture():
    X, y = numbers(50)
    model = TabNetClassifier(**TINY).partial_fit(X, 0 * y, classes=[0, 1, 2])
    model.partial_fit(X, y + 1)
    with pytest.raises(ValueError, match="has 3 in row"):
        model.partial_fit(X, y + 2)
    with pytest.raises(ValueError, match="n_d=4 conflicts"):
        model.set_params(n_d=4).partial_fit(X, y)
    assert len(model.history_) == 2


def test_an_explanation_is_labelled_consistent_and_finds_the_right_columns(monkeypatch):
    X, y = numbers(5000)
    monkeypatch.setattr(running, "BLOCK_ROWS", 4500)
    monkeypatch.setattr(running, "CHUNK_CELLS", 2**17)  # the first block has several chunks
    X.index = X.index[::-1]
    model = TabNetClassifier(**TINY, max_epochs=5).fit(X, y)
    assert model._importances is None
    explanation = model.explain(X)
    weighted = sum(explanation.mask(i).mul(explanation.contributions[i], axis=0) for i in (1, 2))
    totals = explanation.contributions.sum(axis=1)
    assert explanation.importance.index.equals(X.index)
    assert_allclose(explanation.importance.mul(totals, axis=0), weighted, atol=1e-4)
    assert_allclose(explanation.masks[:, -1:], model.explain(X[-1:]).masks, atol=1e-5)
    assert_allclose(model.feature_importances_, explanation.importance.mean(), atol=0.01)
    assert model.feature_importances_[:2].sum() > 0.6
    with pytest.raises(ValueError, match="numbered 1 to 2, not 0"):
        explanation.mask(0)


def test_where_no_step_is_active_the_steps_count_equally():
    X, y = numbers(30)
    model = TabNetClassifier(**UNTRAINED).fit(X, y)
    for transformer in model.network_.body.encoder.transformers[1:]:
        transformer.blocks[0].norm.bias.data.view(-1, 32)[:, :8] = -1e4  # each member's d
    explanation = model.explain(X)
    assert (explanation.contributions == 0).all(axis=None)
    assert_allclose(explanation.importance, explanation.masks.mean(axis=0), atol=1e-6)
