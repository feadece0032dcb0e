"""Switching the compiled mode on. test_equal_to_plain.py holds its numbers to the plain ones."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch.testing import assert_close

from tabnet_course import TabNetClassifier
from tabnet_course.fast import accelerate, products
from tabnet_course.fast.compiled import building, kernels
from tabnet_course.nn import TabNet
from tests.estimators.helpers import TINY, mixed


@pytest.fixture
def called(monkeypatch):
    """The names of the C++ functions that have run."""
    names, call = set(), kernels._call
    monkeypatch.setattr(kernels, "_call", lambda name, *rest: [names.add(name), call(name, *rest)])
    return names


@pytest.mark.needs_compiler
def test_an_estimator_uses_the_kernels_only_when_asked_and_agrees(called):
    X, y = mixed(200)
    settings = TINY | {"max_epochs": 1, "optimizer": "adamw", "device": "cpu"}
    plain = TabNetClassifier(**settings).fit(X, y)
    expected = plain.predict_proba(X)
    assert not called
    compiled = TabNetClassifier(**settings, compiled=True).fit(X, y)
    assert called == {"forward", "backward", "threshold"}
    assert_allclose(compiled.predict_proba(X), expected, atol=2e-3)
    assert_allclose(plain.set_params(compiled=True).predict_proba(X), expected, atol=1e-5)


@pytest.mark.needs_compiler
@pytest.mark.parametrize(
    ("n_d", "uses_onednn", "is_compiled"), [(32, True, True), (33, True, False), (33, False, True)]
)
def test_a_wide_transformer_is_left_to_onednn(monkeypatch, called, n_d, uses_onednn, is_compiled):
    monkeypatch.setattr(products, "USES_ONEDNN", uses_onednn)
    model, x = TabNet(4, 2, n_d=n_d, n_a=32), torch.randn(16, 4)
    assert_close(accelerate(model, compiled=True)(x).output, model(x).output, atol=1e-3, rtol=0)
    assert ("forward" in called) is is_compiled


@pytest.mark.needs_compiler
def test_other_types_take_the_usual_path_and_wrong_sizes_are_refused():
    model, x = TabNet(4, 2).double(), torch.randn(8, 4, dtype=torch.float64)
    quick = accelerate(model, compiled=True)
    assert_close(quick(x).output, model(x).output)
    with pytest.raises(ValueError, match=r"shape \(rows, 4\)"):
        quick.float()(torch.randn(8, 3))


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(RuntimeError, match="(?s)no-such-compiler.*compiled=False"):
        building.library.__wrapped__()
