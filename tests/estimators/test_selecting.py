"""The default's masks select columns, and what they close is not read."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal
from scipy import sparse

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, load
from tabnet_course.datasets import load_penguins
from tabnet_course.estimators.fitting import objective_for
from tabnet_course.nn.selecting import noisy_masks
from tabnet_course.training.loop import Trainer
from tabnet_course.training.objectives import cross_entropy_by_row
from tabnet_course.training.rows import Batch, Rows
from tests.estimators.helpers import UNTRAINED, mixed, numbers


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


def floor_of(model):
    return model.network_.body.encoder.attentions[0].floor.numpy()


def echoes(n_rows=300):
    """Six columns that all follow the label closely, so that any one would do, and two of noise."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n_rows)
    return rng.normal(size=(n_rows, 8)) + np.outer(y, [3, 2, 1, 1, 1, 1, 0, 0]), y


@pytest.mark.parametrize("as_table", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor])
def test_screening_gives_a_floor_to_the_related_columns_alone(kind, as_table):
    X, y = echoes()
    assert_array_equal(floor_of(kind(**UNTRAINED).fit(as_table(X), y)), [1 / 8] * 6 + [0, 0])


def test_a_date_has_one_floor_for_all_of_its_inputs():
    X, _ = mixed(400)
    X = X[["day", "size"]].dropna()
    model = TabNetClassifier(**UNTRAINED).fit(X, X["day"].dt.day_of_week > 4)
    assert_array_equal(floor_of(model), [1 / 2, 0])


def test_no_preference_can_close_a_screened_column():
    X, y = echoes()
    model = TabNetClassifier(**UNTRAINED).fit(X, y)
    model.network_.body.encoder.attentions[0].preference.data[0] = 100
    first_mask = model.explain(X).masks[0]
    assert first_mask[:, :6].min() == pytest.approx(1 / 8 - 0.15 / 6)
    assert not first_mask[:, 6:].any()


def test_screening_does_not_read_the_validation_rows():
    X, y = echoes()
    model = TabNetClassifier(**UNTRAINED).fit(X[:100, ::-1], y[100:200], eval_set=(X, y))
    assert not floor_of(model).any()


def test_the_floor_comes_through_pretraining_saving_and_partial_fit(tmp_path):
    X, y = echoes()
    pretrainer = TabNetPretrainer(**UNTRAINED).fit(X)
    TabNetClassifier(**UNTRAINED, pretrained=pretrainer).fit(X, y).save(tmp_path / "model")
    assert_array_equal(floor_of(load(tmp_path / "model").partial_fit(X, y)), [1 / 8] * 6 + [0, 0])
    assert not floor_of(pretrainer).any()


@pytest.mark.parametrize(
    ("shape", "recipe"), [((6000, 4), "modern"), ((60, 201), "modern"), ((60, 4), "paper")]
)
def test_only_the_default_on_a_small_table_is_screened(shape, recipe):
    X = np.random.default_rng(0).normal(size=shape)
    model = TabNetClassifier(**UNTRAINED, recipe=recipe).fit(X, X[:, 0] > 0)
    assert not model.settings_.screening
    assert not any("floor" in name for name in model.network_.state_dict())


def test_a_screened_column_has_noise_only_after_the_mask():
    encoder = TabNetClassifier(**UNTRAINED).fit(*echoes()).network_.body.encoder
    with noisy_masks(encoder, torch.tensor(1.0), torch.Generator().manual_seed(0)):
        noise = encoder.apply_mask(torch.ones(5000, 8), torch.zeros(5000, 8))
    assert noise.std(dim=0).tolist() == pytest.approx([1 / 8] * 6 + [1 + 1 / 8] * 2, rel=0.03)
