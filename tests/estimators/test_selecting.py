"""The default's masks select columns, and what they close is not read."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal
from scipy import sparse

from tabnet_course import TabNetClassifier, TabNetRegressor
from tabnet_course.datasets import load_penguins
from tabnet_course.estimators.fitting import objective_for
from tabnet_course.training.loop import Trainer
from tabnet_course.training.objectives import cross_entropy_by_row
from tabnet_course.training.rows import Batch, Rows
from tests.estimators.helpers import UNTRAINED, numbers


@pytest.fixture(scope="module")
def penguins():
    """The table with a shuffled copy of each column, and the default model of it."""
    X, y = load_penguins()
    rng = np.random.default_rng(0)
    copies = {f"shuffled {name}": X[name].array[rng.permutation(len(X))] for name in X}
    X = X.assign(**copies)
    return X, TabNetClassifier(random_state=0).fit(X, y)


def test_shuffled_copies_get_little_importance_and_mostly_zeros(penguins):
    X, model = penguins
    is_copy = X.columns.str.startswith("shuffled")
    assert model.feature_importances_[is_copy].sum() <= 0.15
    assert (model.explain(X).masks[..., is_copy] == 0).mean() > 0.5


def test_a_column_that_all_of_a_rows_masks_close_has_no_effect_on_it(penguins):
    X, model = penguins
    is_closed = (model.explain(X).masks == 0).all(axis=0)  # (rows, columns)
    assert is_closed.any()
    before = model.predict_proba(X)
    for name, closed in zip(X, is_closed.T, strict=True):
        other = X[name][::-1].set_axis(X.index)
        assert_array_equal(
            model.predict_proba(X.assign(**{name: X[name].mask(closed, other)})), before
        )
        if closed.mean() < 0.5:  # an open column is read
            assert (model.predict_proba(X.assign(**{name: other})) != before).any()


def noisy_objective(**settings):
    """A barely trained network, a fresh objective for it, and a batch."""
    X, y = numbers(64)
    model = TabNetClassifier(**UNTRAINED, **settings).fit(X, y)
    inputs = torch.from_numpy(model.encoding_.encode_in_order(X))
    batch = Batch(inputs, torch.tensor(y), torch.ones(len(y)))
    parts = model.encoding_, model.settings_, cross_entropy_by_row, np.zeros(2), Rows.of(batch)
    objective = objective_for(*parts)
    objective.blanks_any = False  # so that the noise is all that is random
    return model.network_, objective, batch


@pytest.mark.parametrize("is_training", [True, False])
def test_the_noise_comes_from_the_given_generator_and_only_in_training(is_training):
    network, objective, batch = noisy_objective()
    clean, global_state = network(batch.inputs).output, torch.get_rng_state()

    def loss(seed):
        objective.unexplained.fill_(1)
        return objective.train(is_training)(network, batch, torch.Generator().manual_seed(seed))[0]

    assert loss(1) == loss(1)
    assert (loss(1) != loss(2)) == is_training
    assert torch.equal(torch.get_rng_state(), global_state)
    assert torch.equal(network(batch.inputs).output, clean)  # none is left behind


@pytest.mark.parametrize(("settings", "share"), [({}, 0.25), ({"lambda_sparse": 0.1}, 1)])
def test_only_the_recipes_own_sparsity_weight_fades(settings, share):
    _, objective, _ = noisy_objective(**settings)
    objective.unexplained.fill_(0.25)
    assert objective.sparsity_weight(0.1) == pytest.approx(0.1 * share)


def test_the_noise_follows_the_training_loss_only_until_there_is_a_validation_loss():
    network, objective, batch = noisy_objective()
    objective.constant_loss = 10.0
    objective.train()(network, batch, torch.Generator())
    assert 0.8 < objective.unexplained < 0.9
    objective.note_validation(5.0)
    objective(network, batch, torch.Generator())
    assert objective.unexplained == 0.5


def test_a_refit_has_the_best_epochs_noise_made_softer(monkeypatch):
    objectives, run_epoch = [], Trainer.run_epoch
    monkeypatch.setattr(
        Trainer, "run_epoch", lambda *both: objectives.append(both[0].objective) or run_epoch(*both)
    )
    model = TabNetClassifier(**UNTRAINED | {"max_epochs": 10}).fit(*numbers(200))
    share = model.history_["validation_loss"].min() / objectives[-1].constant_loss
    assert share < 0.7
    assert objectives[-1].unexplained == pytest.approx(share)
    assert objectives[-1].noise == pytest.approx(model.settings_.mask_noise * share**0.25)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_steps": 1},
        {"n_members": 1},
        {"mask_type": "entmax"},
        {"mask_type": "softmax"},
        {"optimizer": "adamw"},
        {"loss": "poisson"},
        {"loss": "quantile", "quantile": 0.5},
    ],
    ids=str,
)
def test_other_settings_learn_through_the_noise(settings):
    X, _ = numbers(400)
    y = (X.a + X.b).clip(-3, 3) + 3
    model = TabNetRegressor(**UNTRAINED | {"max_epochs": 12} | settings)
    assert model.fit(sparse.csr_array(X.to_numpy()), y).score(X.to_numpy(), y) > 0.8
