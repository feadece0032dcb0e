"""An update made in tiles equals the plain one."""

import copy
import threading

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.fast import accelerate, tiled_update
from tabnet_course.training.loop import Trainer
from tabnet_course.training.objectives import Prediction, squared_error_by_row
from tabnet_course.training.rows import Batch, Rows
from tests.estimators.helpers import TINY, mixed


@pytest.fixture
def tiled_on(monkeypatch):
    """Make the tiles tiny, and list the thread on which each worker ran."""
    threads, add_up = [], tiled_update.Worker.add_up

    def spy(*arguments):
        threads.append(threading.current_thread())
        add_up(*arguments)

    monkeypatch.setattr(tiled_update, "TILE_CELLS", 400)
    monkeypatch.setattr(tiled_update.Worker, "add_up", spy)
    before = torch.get_num_threads()
    yield threads
    torch.set_num_threads(before)


@pytest.mark.parametrize("recipe", ["paper", "modern"])
@pytest.mark.parametrize("n_rows", [240, 251])  # even ghosts, and uneven
def test_the_loss_the_weights_and_the_statistics_agree(tiled_on, recipe, n_rows):
    X, y = mixed(n_rows)
    model = TabNetRegressor(**TINY, recipe=recipe, virtual_batch_size=12, device="cpu")
    model.set_params(max_epochs=1, batch_size=32).fit(X, y.factorize()[0])
    inputs = torch.tensor(model.encoding_.encode(X)).double()
    rows = Rows.of(Batch(inputs, torch.randn(n_rows, 1).double(), torch.rand(n_rows).double()))

    def trained(quicken):
        network = copy.deepcopy(model.network_).double()
        objective = Prediction([0.1] * inputs.shape[1], squared_error_by_row)
        optimizer = torch.optim.SGD(network.parameters())  # which hides no error of scale
        rng = np.random.default_rng(0)
        trainer = Trainer(network, objective, [optimizer], lambda _: 0.05, n_rows, 0.3, rng)
        quicken(trainer)
        return [trainer.run_epoch(rows) for _ in range(2)], network.state_dict()

    assert_close(trained(accelerate), trained(lambda trainer: trainer))
    assert len(tiled_on) == 4


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.needs_compiler)])
def test_two_threads_give_the_model_that_one_does(tiled_on, compiled):
    X, y = mixed(300)
    model = TabNetClassifier(**TINY, recipe="paper", virtual_batch_size=12, batch_size=300)
    model.set_params(max_epochs=3, compiled=compiled, device="cpu")

    def fitted(n_threads):
        torch.set_num_threads(n_threads)
        return model.fit(X, y).network_.state_dict()

    assert_close(fitted(1), fitted(2))
    assert [each is threading.main_thread() for each in tiled_on] == [True] * 6 + [False] * 6


@pytest.mark.parametrize(
    "model",
    [
        TabNetClassifier(recipe="paper", virtual_batch_size=300),
        TabNetClassifier(recipe="modern", virtual_batch_size=12),
        TabNetPretrainer(recipe="paper", virtual_batch_size=12),
    ],
    ids=["no ghosts", "noise", "pretraining"],
)
def test_other_fits_are_not_tiled(tiled_on, model):
    model.set_params(**TINY, batch_size=300, max_epochs=1, device="cpu").fit(*mixed(300))
    assert model.n_updates_ and not tiled_on
