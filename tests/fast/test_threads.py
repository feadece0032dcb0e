import threading

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from tabnet_course import TabNetClassifier
from tabnet_course.estimators import running
from tabnet_course.fast.steps import QuickEncoder
from tabnet_course.training.loop import Trainer
from tests.estimators.helpers import UNTRAINED, numbers, spoil_an_epoch


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


LARGE = {"n_d": 128, "n_a": 128, "batch_size": 16_384}


@pytest.mark.parametrize(
    ("settings", "n_cores", "expected"), [({}, 8, 1), (LARGE, 8, 2), (LARGE, 2, 1), (LARGE, 1, 1)]
)
def test_only_a_large_network_takes_more_threads_and_it_leaves_a_core_free(
    monkeypatch, settings, n_cores, expected
):
    monkeypatch.setattr("tabnet_course.fast.threads.cpu_count", lambda: n_cores)
    seen, run_epoch = set(), Trainer.run_epoch
    monkeypatch.setattr(
        Trainer, "run_epoch", lambda *both: seen.add(torch.get_num_threads()) or run_epoch(*both)
    )
    TabNetClassifier(**settings, max_epochs=1, device="cpu").fit(*numbers(100))
    assert seen == {expected}
    assert torch.get_num_threads() == 2


def test_an_interrupted_fit_gives_the_threads_back(monkeypatch):
    spoil_an_epoch(monkeypatch, "interrupted", lambda *_: True)
    with pytest.raises(KeyboardInterrupt):
        TabNetClassifier(**UNTRAINED, device="cpu").fit(*numbers(100))
    assert torch.get_num_threads() == 2


@pytest.fixture
def in_blocks(monkeypatch):
    """A model, and a table of several blocks."""
    X, y = numbers(230)
    model = TabNetClassifier(**UNTRAINED, device="cpu").fit(X, y)
    monkeypatch.setattr(running, "BLOCK_ROWS", 50)
    return model, X


def test_blocks_go_to_other_threads_and_come_back_in_order(monkeypatch, in_blocks):
    model, X = in_blocks
    seen, forward = set(), QuickEncoder.forward

    def spy(*arguments):
        seen.add((threading.current_thread() is threading.main_thread(), torch.get_num_threads()))
        return forward(*arguments)

    one_block_at_a_time = [model.explain(X[start : start + 50]) for start in range(0, 230, 50)]
    monkeypatch.setattr(QuickEncoder, "forward", spy)
    expected = np.concatenate([each.importance for each in one_block_at_a_time])
    assert_allclose(model.explain(X).importance, expected, atol=1e-6)
    assert seen == {(False, 1)}
    assert torch.get_num_threads() == 2


def test_the_first_bad_cell_is_named_whichever_thread_meets_it(in_blocks):
    model, X = in_blocks
    X.loc[[99, 100, 220], "a"] = np.inf
    with pytest.raises(ValueError, match="row 99"):
        model.predict(X)
    assert torch.get_num_threads() == 2


def test_a_users_hook_runs_on_the_users_thread(in_blocks):
    model, X = in_blocks
    seen = set()
    model.network_.body.register_forward_hook(lambda *_: seen.add(threading.current_thread()))
    model.predict(X)
    assert seen == {threading.current_thread()}
