"""What the stand-in lacks is never passed off as the reader's mistake."""

import copy
import importlib
import inspect

import numpy as np
import pytest
import torch

from tests.browser.comparing import outcome

ARRAYS = {"x": np.ones((2, 2), "float32")}


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("torch.fft.fft(x)", "torch.fft"),
        ("x.cummax(0)", "Tensor.cummax"),
        ("x.to(torch.bfloat16).float()", "torch.bfloat16"),
        ("torch.zeros(2, dtype=torch.complex64)", "torch.complex64"),
        ("x + x.H", "Tensor.H"),
        ("torch.linalg.inv(x + torch.eye(2))", "torch.linalg.inv"),
        ("F.conv1d(x[None], x[None])", "torch.nn.functional.conv1d"),
        ("class Net(nn.LSTM): pass\nNet", "torch.nn.LSTM"),
        ("nn.ReLU().register_forward_hook(print)", "Module.register_forward_hook"),
        ("torch.optim.SGD([x]).state_dict()", "Optimizer.state_dict"),
        ("nn.Linear(1, 1).reset_parameters()", "Linear.reset_parameters"),
        ("nn.ReLU().state_dict(keep_vars=True)", "Module.state_dict(keep_vars=...)"),
        ("torch.exp(x, out=x)", "torch.exp(out=...)"),
        ("x.prod(dtype=x.dtype)", "Tensor.prod(dtype=...)"),
        ("nn.Embedding(2, 2, padding_idx=0)", "torch.nn.Embedding(padding_idx=...)"),
        ("nn.Embedding(2, 2, 0)", "torch.nn.Embedding(padding_idx=...)"),
        ("nn.GELU(approximate='tanh')", "torch.nn.GELU(approximate=...)"),
        ("F.elu(x, inplace=True)", "torch.nn.functional.elu(inplace=...)"),
        ("torch.optim.Adam([x], amsgrad=True)", "torch.optim.Adam(amsgrad=...)"),
    ],
)
def test_what_only_pytorch_has_is_named(stand_in, code, name):
    assert "Error" not in str(outcome(torch, code, ARRAYS))
    with pytest.raises(stand_in.MissingCall) as caught:  # past outcome's own "except Exception"
        outcome(stand_in, code, ARRAYS)
    assert str(caught.value) == name
    assert caught.value.is_missing_call is True


@pytest.mark.parametrize("name", ["fft", "onnx", "utils.data", "optim.lr_scheduler"])
def test_importing_a_missing_module_names_it(stand_in, name):
    with pytest.raises(stand_in.MissingCall, match=f"^torch.{name.removesuffix('.data')}$"):
        importlib.import_module(f"{stand_in.__name__}.{name}")


def test_importing_a_module_that_nobody_has_is_an_ordinary_error(stand_in):
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module(f"{stand_in.__name__}.layers")


def test_looking_around_raises_nothing(stand_in):
    x = stand_in.ones(1, 2)
    assert hasattr(x, "cummax") and hasattr(stand_in, "fft")
    assert not hasattr(x, "copy") and not hasattr(x, "__array_function__")
    assert np.array_equal(copy.deepcopy([x]), [[[1, 1]]])
    assert inspect.getmembers(x) and inspect.getmembers(stand_in)


def test_it_offers_no_call_that_pytorch_lacks(stand_in):
    assert set(stand_in._core.calls.FUNCTIONS) <= set(dir(torch))
    assert {name for name in dir(stand_in.Tensor) if name[0] != "_"} <= set(dir(torch.Tensor))
