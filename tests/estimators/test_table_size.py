"""What the default changes with the number of rows: its members, and how sure it may be."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, load
from tabnet_course.estimators import recipes
from tests.estimators.helpers import UNTRAINED, numbers


@pytest.mark.parametrize(
    ("n_rows", "settings", "n_members", "width"),
    [
        (200, {}, 4, 16),
        (200, {"n_members": 2}, 2, 8),
        (300, {}, 4, 4),
        (400, {}, 3, 4),
        (400, {"n_members": 5}, 5, 4),
    ],
)
def test_only_a_small_table_has_an_embedding_for_each_member(
    n_rows, settings, n_members, width, monkeypatch
):
    monkeypatch.setattr(recipes, "FEW_ROWS", 200)
    monkeypatch.setattr(recipes, "MANY_ROWS", 300)
    model = TabNetRegressor(max_epochs=1, **settings).fit(*numbers(n_rows))
    assert (model.settings_.n_members, model.network_.embedding.width) == (n_members, width)
    assert model.explain(numbers(7)[0]).masks.shape == (3, 7, 4)  # still one mask in each step


@pytest.mark.parametrize(("n_columns", "width"), [(200, 8), (201, 4)])
def test_the_members_of_a_wide_table_share_their_embeddings(n_columns, width):
    X = np.random.default_rng(0).normal(size=(40, n_columns))
    assert TabNetRegressor(**UNTRAINED).fit(X, X[:, 0]).network_.embedding.width == width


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
