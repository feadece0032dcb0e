"""A replayed update equals one that is run afresh."""

import weakref
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.fast import binding, entry
from tabnet_course.fast.masks import QuickSparsemax
from tabnet_course.fast.replay import Replayed
from tabnet_course.functional import sparsemax
from tests.estimators.helpers import TINY, mixed


@pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor, TabNetPretrainer])
@pytest.mark.parametrize(
    "settings",
    [
        {"recipe": "paper", "virtual_batch_size": 12},  # even ghosts, then uneven in the last batch
        {"recipe": "modern"},
        {"recipe": "modern", "mask_type": "softmax"},
        {"recipe": "modern", "mask_type": "entmax"},
        pytest.param({"recipe": "modern", "compiled": True}, marks=pytest.mark.needs_compiler),
    ],
    ids=str,
)
def test_a_fit_is_the_same_with_and_without_replay(kind, settings, replays, monkeypatch):
    X, y = mixed(131)
    settings = TINY | settings | {"n_independent": 1, "batch_size": 24, "max_epochs": 3}
    quick = kind(**settings, device="cpu").fit(X, y.factorize()[0])
    assert len(replays) > 6
    monkeypatch.setattr(entry, "Replayed", lambda function: function)
    afresh = kind(**settings, device="cpu").fit(X, y.factorize()[0])
    assert_close(quick.network_.state_dict(), afresh.network_.state_dict())


def test_a_light_fit_and_its_refit_share_one_recording(replays):
    X, y = mixed(1_100)
    model = TabNetClassifier(**TINY | {"max_epochs": None, "batch_size": None}, device="cpu")
    model.fit(X, y)
    assert model.settings_.refit and len(set(replays)) == 1
    assert len(replays) == model.n_updates_ - 2  # one update runs afresh, and one is recorded


def test_a_fit_is_the_same_where_results_must_be_copied(monkeypatch):
    X, y = mixed(131)
    model = TabNetClassifier(**TINY | {"batch_size": 24, "max_epochs": 3}, device="cpu")
    swapped = model.fit(X, y).network_.state_dict()
    monkeypatch.setattr(binding, "CAN_SWAP", False)
    assert_close(model.fit(X, y).network_.state_dict(), swapped, rtol=0, atol=0)


def test_sparsemax_searches_for_as_long_as_each_new_batch_needs():
    function = Replayed(lambda scores: [QuickSparsemax.apply(scores.T, False).T])
    for scale in (100, 100, 100, 1, 0.3, 0.01):  # the recorded batch needs the fewest passes
        scores = scale * torch.randn(5, 200)
        assert_close(function(scores)[0], sparsemax(scores))


def test_a_function_that_branches_on_a_value_is_never_replayed():
    function = Replayed(lambda x: [x + 1 if x.sum() > 0 else x - 1])
    results = [function(torch.tensor([value]))[0].item() for value in (1.0, 1.0, 1.0, -1.0, 2.0)]
    assert results == [2, 2, 2, -2, 3]


def test_a_recording_keeps_no_passing_result():
    freed = []

    def function(x):
        passing = weakref.ref((x + 1).untyped_storage())
        freed.append(passing() is None)
        return [2 * x]

    replay = Replayed(function, after=0)
    for value in range(3):
        assert_close(replay(torch.full((50,), value))[0], torch.full((50,), 2 * value))
    assert freed == [True]


def test_copies_share_a_recording_but_not_their_results():
    runs, weights = [], torch.arange(3.0)
    first = Replayed(lambda x: runs.append(x) or [x + 2 * weights], after=0, frozen=True)
    second = replace(first)
    first(torch.zeros(3))
    results = first(torch.ones(3))[0], second(torch.full((3,), 5.0))[0]
    assert_close(results, (1 + 2 * weights, 5 + 2 * weights))
    assert len(runs) == 1


def test_a_result_that_the_function_stores_follows_each_replay():
    stored = {}

    def function(x):
        stored["double"] = 2 * x
        return [((x + 1) * 3).sin() + 1]

    replay = Replayed(function)
    for x in torch.randn(5, 4):
        replay(x)
        assert_close(stored["double"], 2 * x)


def test_a_frozen_replay_still_empties_a_tensor_that_it_adds_to():
    weights = torch.arange(3.0)
    function = Replayed(lambda x: [(2 * weights).add_(x)], frozen=True)
    for value in range(5):
        assert_close(function(torch.full((3,), float(value)))[0], 2 * weights + value)


def test_a_replay_keeps_what_only_changes_an_older_tensor_or_the_generator():
    def results(wrap):
        count, generator = torch.zeros(()), torch.Generator().manual_seed(0)

        def function(x):
            count.add_(x.sum())
            torch.rand(2, generator=generator)  # unused, but it moves the later draws
            return [1 - x + torch.rand(2, generator=generator)]

        function = wrap(function)
        return [function(torch.ones(2))[0].clone() for _ in range(5)], count

    assert_close(results(Replayed), results(lambda function: function))


@pytest.mark.parametrize("frozen", [False, True])
def test_results_share_memory_but_never_with_one_that_is_still_needed(frozen, replays):
    weights = torch.arange(6.0)

    def function(x):
        constant, early = 2 * weights, x + 1
        view, later = early[3:], x
        for _ in range(10):
            later = (later * constant).sin()
        return [later, view + later[:3]]

    replay = Replayed(function, frozen=frozen)
    for x in torch.randn(5, 6):
        assert_close(replay(x), function(x))
    written = {call.keywords["out"].data_ptr() for call in replays[0].calls}
    assert len(written) < 10 < len(replays[0].calls)
