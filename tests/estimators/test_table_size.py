"""What the default changes with the number of rows: its inputs, members, depth and sureness."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, load
from tabnet_course.estimators import recipes
from tabnet_course.fast import entry
from tabnet_course.training.loop import Update
from tests.estimators.helpers import UNTRAINED, numbers


@pytest.mark.parametrize(
    ("n_rows", "settings", "n_members"), [(300, {}, 4), (400, {}, 3), (400, {"n_members": 5}, 5)]
)
def test_a_large_table_has_one_member_fewer(n_rows, settings, n_members, monkeypatch):
    monkeypatch.setattr(recipes, "MANY_ROWS", 300)
    model = TabNetRegressor(max_epochs=1, **settings).fit(*numbers(n_rows))
    assert model.settings_.n_members == n_members


@pytest.mark.parametrize(
    ("shape", "settings", "n_inputs"),
    [
        ((4_999, 2), {}, 4),
        ((5_000, 2), {}, 2),
        ((40, 200), {}, 400),
        ((40, 201), {}, 201),
        ((40, 2), {"recipe": "paper"}, 2),
    ],
)
def test_only_on_a_small_table_does_a_number_give_its_distance_too(shape, settings, n_inputs):
    X = np.random.default_rng(0).normal(size=shape)
    model = TabNetRegressor(**UNTRAINED | settings).fit(X, X[:, 0])
    assert len(model.encoding_.inputs) == n_inputs
    assert model.explain(X[:7]).masks.shape[1:] == (7, shape[1])  # one entry for each column


@pytest.mark.parametrize(
    ("shape", "settings", "blocks"),
    [
        ((749, 2), {}, (2, 1)),
        ((750, 2), {}, (1, 1)),
        ((4_999, 2), {"learning_rate": 0.01}, (1, 1)),
        ((5_000, 2), {}, (2, 1)),
        ((750, 201), {}, (2, 1)),
        ((750, 2), {"recipe": "paper"}, (2, 2)),
        ((750, 2), {"n_shared": 0}, (0, 1)),
        ((750, 2), {"n_independent": 0}, (2, 0)),
        ((750, 2), {"n_steps": 1}, (2, 1)),
    ],
)
def test_a_table_of_middling_size_has_two_blocks_unless_a_size_is_given(shape, settings, blocks):
    X = np.random.default_rng(0).normal(size=shape)
    model = TabNetRegressor(max_epochs=1, validation_fraction=0, **settings).fit(X, X[:, 0])
    assert (model.settings_.n_shared, model.settings_.n_independent) == blocks
    assert len(model.network_.body.encoder.transformers[1].blocks) == sum(blocks)


@pytest.mark.parametrize(
    ("n_rows", "settings", "are_equal"),
    [
        (1_100, {}, True),
        (1_100, {"max_epochs": 5}, False),
        (1_100, {"batch_size": 64}, False),
        (700, {}, False),
    ],
)
def test_only_a_light_fit_that_chooses_its_own_length_has_equal_batches(
    n_rows, settings, are_equal, monkeypatch
):
    sizes = set()
    monkeypatch.setattr(entry, "_can_stand_in_for", lambda _: False)
    monkeypatch.setattr(Update, "__call__", lambda _, x, *__: sizes.add(len(x)) or torch.ones(()))
    model = TabNetClassifier(**settings).fit(*numbers(n_rows))
    assert (sizes == {model.settings_.batch_size}) == are_equal
    assert_allclose(model.history_["train_loss"], 1)  # the mean over the rows that were met


def test_a_light_fit_learns_a_product_of_three_columns():
    errors = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(4_000, 10))
        y = X[:, :3].prod(axis=1) + np.sin(2 * X[:, 3] + X[:, 4]) + 0.3 * rng.normal(size=len(X))
        model = TabNetRegressor(random_state=seed).fit(X[:3_000], y[:3_000])
        errors.append(np.sqrt(np.mean((model.predict(X[3_000:]) - y[3_000:]) ** 2)))
    assert min(errors) < 0.6  # a model that misses the product has an error near 1


def test_a_stream_and_a_pretrained_network_keep_all_their_blocks():
    X, y = numbers(1_200)
    pretrainer = TabNetPretrainer(max_epochs=1).fit(X)
    tuned = TabNetClassifier(pretrained=pretrainer, max_epochs=1).fit(X, y)
    for model in (pretrainer, tuned, TabNetClassifier().partial_fit(X, y, classes=[0, 1])):
        assert (model.settings_.n_shared, model.settings_.n_independent) == (2, 1)


def test_a_light_network_is_saved_and_goes_on_learning(tmp_path):
    X, y = numbers(1_200)
    model = TabNetClassifier(max_epochs=1).fit(X, y)
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert_allclose(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.partial_fit(X[:50], y[:50]).settings_.n_shared == 1
    assert loaded.explain(X[:7]).masks.shape[0] == 3


def test_a_small_tables_pretrainer_does_not_bring_screening_to_a_large_one(monkeypatch):
    monkeypatch.setattr(recipes, "FEW_ROWS", 300)
    X = np.random.default_rng(0).normal(size=(400, 3))
    model = TabNetRegressor(pretrained=TabNetPretrainer(max_epochs=1).fit(X[:100]), max_epochs=1)
    for n_rows, has_floor in [(200, True), (400, False)]:
        encoder = model.fit(X[:n_rows], X[:n_rows, 0]).network_.body.encoder
        assert encoder.attentions[0].floor.any() == has_floor


def test_a_pretrainers_representation_is_as_wide_on_a_large_table(monkeypatch):
    monkeypatch.setattr(recipes, "MANY_ROWS", 300)
    X, y = numbers(400)
    pretrainer = TabNetPretrainer(max_epochs=1).fit(X)
    assert pretrainer.transform(X).shape == (400, 96)
    model = TabNetClassifier(pretrained=pretrainer, max_epochs=1).fit(X[:100], y[:100])
    assert model.network_.embedding.width == pretrainer.network_.embedding.width


@pytest.mark.parametrize("n_members", [1, 2])
def test_however_sure_the_network_is_each_class_keeps_its_share_of_one_row(n_members, tmp_path):
    X, _ = numbers(99)
    y = np.arange(99) % 3 == 0
    model = TabNetClassifier(**UNTRAINED | {"n_members": n_members}).fit(X, y)
    with torch.no_grad():
        model.network_.body.head.bias[0] += 1_000
    model.save(tmp_path / "model")
    for each in (model, load(tmp_path / "model"), load(tmp_path / "model").partial_fit(X, y)):
        assert_allclose(each.predict_proba(X)[:, 1], (1 / 3) / 100, rtol=1e-5)
    each.save(tmp_path / "model")
    assert_allclose(load(tmp_path / "model").predict_proba(X), each.predict_proba(X))


def test_the_papers_recipe_a_regressor_and_a_stream_are_not_hedged():
    X, y = numbers(40)
    for model in (
        TabNetClassifier(**UNTRAINED, recipe="paper").fit(X, y),
        TabNetRegressor(**UNTRAINED).fit(X, y),
        TabNetClassifier(**UNTRAINED).partial_fit(X, y, classes=[0, 1]),
    ):
        inputs = torch.from_numpy(model.encoding_.encode(X))
        mean = model.network_.by_member(inputs).output.mean(dim=1)
        torch.testing.assert_close(model.network_(inputs).output, mean)
