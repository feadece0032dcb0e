import runpy

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from tabnet_course import TabNetClassifier
from tabnet_course.fast import products
from tests.estimators.helpers import TINY, numbers

pytestmark = pytest.mark.skipif(not products.HAS_ONEDNN, reason="this PyTorch has no oneDNN")
LAYOUTS = {
    "contiguous": lambda x: x,
    "transposed": lambda x: x.T.contiguous().T,
    "a slice": lambda x: x.repeat(1, 2)[:, : x.shape[1]],
}


@pytest.fixture(autouse=True)
def onednn_on_any_processor(monkeypatch):
    monkeypatch.setattr(products, "USES_ONEDNN", True)


@pytest.mark.parametrize(
    ("capabilities", "is_used"),
    [({"cpu_name": "AMD EPYC"}, True), ({"cpu_name": "Intel Xeon 2.60GHz"}, False), ({}, False)],
)
def test_onednn_is_kept_for_processors_that_are_known_not_to_be_intels(
    monkeypatch, capabilities, is_used
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities, raising=False)
    assert runpy.run_path(products.__file__)["USES_ONEDNN"] is is_used


@pytest.mark.parametrize("first", LAYOUTS)
@pytest.mark.parametrize("second", LAYOUTS)
def test_a_large_product_is_right_in_any_layout(first, second):
    generator = torch.Generator().manual_seed(0)
    a, b = (torch.randn(shape, generator=generator) for shape in [(130, 70), (70, 2500)])
    assert len(a) * b.numel() >= products.LARGE
    expected = (a.double() @ b.double()).float()
    a, b = LAYOUTS[first](a), LAYOUTS[second](b)
    assert_close(products.product(a, b), expected, rtol=0, atol=1e-4)
    assert_close(products.add_product(expected.clone(), a, b), 2 * expected, rtol=0, atol=1e-4)


def test_a_replayed_fit_gives_the_same_model_by_either_library(monkeypatch):
    X, y = numbers(200)
    model = TabNetClassifier(**TINY, recipe="paper", max_epochs=2, batch_size=50, device="cpu")
    usual = model.fit(X, y).predict_proba(X)
    monkeypatch.setattr(products, "LARGE", 0)
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), usual, atol=1e-3)
