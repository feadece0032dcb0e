"""What a CPU can show about capturing an update, and the real thing where there is a GPU."""

import pytest
import torch
from torch.testing import assert_close

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.estimators import fitting
from tabnet_course.fast.replay import Replayed
from tabnet_course.fast.updates import repeated
from tests.estimators.helpers import TINY, mixed

each_kind = pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor, TabNetPretrainer])
each_recipe = pytest.mark.parametrize("recipe", ["modern", "paper"])


def predictions(kind, **settings):
    X, y = mixed(131)
    model = kind(**TINY, batch_size=24, max_epochs=3, learning_rate=0.002, **settings)
    model.fit(X, y.factorize()[0])
    return torch.tensor(model.explain(X).contributions.to_numpy())


@each_kind
@each_recipe
def test_the_plain_update_is_one_fixed_list_of_kernels(kind, recipe, replays, monkeypatch):
    """A replay, like a graph, allows no change of shape and no reading of a value."""
    monkeypatch.setattr(fitting, "accelerate", lambda trainer, **_: trainer)
    plain = predictions(kind, recipe=recipe, device="cpu")

    def replay_the_plain_network(trainer, **_):
        trainer.update = repeated(trainer.update, Replayed)
        return trainer

    monkeypatch.setattr(fitting, "accelerate", replay_the_plain_network)
    assert_close(predictions(kind, recipe=recipe, device="cpu"), plain, atol=0.02, rtol=0.02)
    assert len(replays) > 6


def test_the_option_changes_nothing_on_a_cpu():
    found = [predictions(TabNetClassifier, device="cpu", cuda_graphs=on) for on in (False, True)]
    assert torch.equal(*found)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@each_kind
@each_recipe
def test_a_captured_fit_is_like_a_plain_one(kind, recipe):
    found = [
        predictions(kind, recipe=recipe, device="cuda", cuda_graphs=on) for on in (False, True)
    ]
    assert_close(*found, atol=0.05, rtol=0.05)
