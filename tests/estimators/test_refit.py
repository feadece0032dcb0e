from dataclasses import fields
from itertools import count

import pytest
import torch
from numpy.testing import assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from torch.testing import assert_close

from tabnet_course import TabNetClassifier, TabNetPretrainer
from tabnet_course.estimators import fitting, refitting
from tabnet_course.estimators.recipes import resolve_settings
from tabnet_course.fast import accelerate
from tabnet_course.training.loop import Trainer
from tabnet_course.training.optimizers import make_optimizers
from tabnet_course.training.rows import count_batches
from tests.estimators.helpers import TINY, numbers, spoil_an_epoch

X, Y = numbers(200)
SHORT = TINY | {"max_epochs": 4, "validation_fraction": 0.25}
LONGER = SHORT | {"max_epochs": 10}  # so that the refit has several epochs


@pytest.fixture
def epochs(monkeypatch):
    """The number of rows in each epoch that is run."""
    sizes, run_epoch = [], Trainer.run_epoch
    monkeypatch.setattr(
        Trainer, "run_epoch", lambda self, rows: sizes.append(len(rows)) or run_epoch(self, rows)
    )
    return sizes


def test_a_refit_trains_on_every_row_and_leaves_the_first_stages_record(epochs):
    model = TabNetClassifier(**LONGER).fit(X, Y)
    assert epochs[0] < 160
    assert epochs[10:] == [200] * round(refitting.LENGTH * model.best_epoch_)
    once = TabNetClassifier(**LONGER, refit=False).fit(X, Y)
    assert model.history_.equals(once.history_)
    assert model.best_epoch_ == once.best_epoch_
    assert model.n_updates_ > once.n_updates_
    assert (model.predict_proba(X) != once.predict_proba(X)).any()


def test_a_refit_starts_from_the_best_weights(monkeypatch):
    monkeypatch.setattr(refitting, "RATE", 0.0)
    refitted, once = (TabNetClassifier(**SHORT, refit=each).fit(X, Y) for each in (True, False))
    assert refitted.n_updates_ > once.n_updates_
    assert_close(list(refitted.network_.parameters()), list(once.network_.parameters()))


def test_a_restarted_trainer_learns_as_a_new_one_would(monkeypatch):
    def with_a_new_trainer(trainer, settings, *arguments):
        plain = {each.name: getattr(trainer, each.name) for each in fields(Trainer)}
        rates = fitting._rates(trainer.network, settings, is_pretraining=False)
        plain["optimizers"] = make_optimizers(
            trainer.network, settings.weight_decay, "muon", rates, muon_rounds=settings.muon_rounds
        )
        refitting.refit(accelerate(Trainer(**plain)), settings, *arguments)

    restarted = TabNetClassifier(**LONGER, device="cpu").fit(X, Y)
    monkeypatch.setattr(fitting, "refit", with_a_new_trainer)
    new = TabNetClassifier(**LONGER, device="cpu").fit(X, Y)
    assert_close(restarted.network_.state_dict(), new.network_.state_dict())


@pytest.mark.parametrize(
    ("model", "arguments"),
    [
        (TabNetClassifier(**SHORT, refit=False), {}),
        (TabNetClassifier(**SHORT, recipe="paper"), {}),
        (TabNetClassifier(**SHORT, refit=True), {"eval_set": numbers(50, seed=1)}),
        (TabNetClassifier(**SHORT | {"validation_fraction": 0}, refit=True), {}),
        (TabNetPretrainer(**SHORT), {}),
    ],
)
def test_these_train_once(model, arguments, epochs):
    assert not model.fit(X, Y, **arguments).settings_.refit
    assert len(epochs) == 4


@pytest.mark.parametrize(
    ("n_rows", "n_rare", "settings", "n_training"),
    [
        (2000, 600, {}, 1800),
        (2000, 200, {}, 1600),
        (200, 60, {}, 160),
        (200, 20, {}, 160),
        (200, 20, {"refit": False}, 180),
        (200, 20, {"validation_fraction": 0.25}, 150),
    ],
)
def test_more_rows_are_held_out_if_they_or_a_class_are_few_and_a_refit_follows(
    n_rows, n_rare, settings, n_training, epochs
):
    table = numbers(n_rows)[0]
    TabNetClassifier(**TINY, max_epochs=1, **settings).fit(table, table.index < n_rare)
    assert epochs[0] == n_training


@pytest.mark.parametrize(("n_rows", "n_updates", "weight"), [(800, 120, 0.1), (1_280, 80, 0.15625)])
def test_a_light_refit_tops_up_to_fewer_updates_and_presses_harder(
    monkeypatch, n_rows, n_updates, weight
):
    losses, calls = count(1.0), []  # the first epoch is the best

    def run_epoch(trainer, rows):
        calls.append((len(rows), trainer.objective.pressure.item()))
        return torch.tensor(1.0)

    monkeypatch.setattr(Trainer, "evaluate", lambda *_: torch.tensor(next(losses)))
    monkeypatch.setattr(Trainer, "run_epoch", run_epoch)
    model = TabNetClassifier().fit(*numbers(n_rows))
    n_batches = count_batches(n_rows, model.settings_.batch_size)
    weights = [pressure for size, pressure in calls if size == n_rows]
    assert weights == pytest.approx([weight] * (n_updates // n_batches - 1))
    assert calls[0][1] == 0


def test_a_large_table_is_refitted_only_on_request():
    assert not resolve_settings({"recipe": "modern"}, 20_000).refit
    assert resolve_settings({"recipe": "modern", "refit": True}, 20_000).refit


@pytest.mark.parametrize("cause", ["diverged", "interrupted"])
@pytest.mark.parametrize("after_epochs", [0, 1])
def test_a_refit_that_stops_midway_leaves_the_first_model(monkeypatch, cause, after_epochs):
    expected = TabNetClassifier(**LONGER, refit=False).fit(X, Y).predict_proba(X)

    def is_in_the_refit(trainer, rows):
        return len(rows) == len(X) and len(trainer.history) == after_epochs

    spoil_an_epoch(monkeypatch, cause, is_in_the_refit)
    with pytest.warns(ConvergenceWarning, match=f"{cause}.*keeps its best weights"):
        model = TabNetClassifier(**LONGER).fit(X, Y)
    assert_array_equal(model.predict_proba(X), expected)


def test_an_interrupted_fit_does_not_go_on_to_refit(monkeypatch, epochs):
    spoil_an_epoch(monkeypatch, "interrupted", lambda trainer, _: len(trainer.history) == 2)
    with pytest.warns(ConvergenceWarning, match="interrupted"):
        TabNetClassifier(**SHORT).fit(X, Y)
    assert len(X) not in epochs
