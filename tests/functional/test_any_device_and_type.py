"""Every function follows its input's device and type, and leaves its input alone."""

import pytest
import torch
from torch.testing import assert_close

from tabnet_course import functional as fn

CALLS = {
    "aggregate_mask": lambda x: fn.aggregate_mask(x.abs()[None], x.abs().sum(1)[None]),
    "cross_entropy": lambda x: fn.cross_entropy(x, x.softmax(-1)),
    "cross_entropy_gradient": lambda x: fn.cross_entropy_gradient(x, x.softmax(-1)),
    "entmax15": fn.entmax15,
    "glu": fn.glu,
    "log_softmax": fn.log_softmax,
    "reconstruction_loss": lambda x: fn.reconstruction_loss(x, -x, x > 0, x[0].abs() + 1),
    "softmax": fn.softmax,
    "sparsemax": fn.sparsemax,
    "sparsity_loss": lambda x: fn.sparsity_loss(x.softmax(-1)[None]),
    "update_prior": lambda x: fn.update_prior(x, x, 1.5),
}
NAMES = sorted({*fn.__all__, *CALLS} - {"one_hot"})  # which takes labels, not floats


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", NAMES)
def test_result_follows_the_input(name, dtype, device):
    if device.type == "mps" and dtype == torch.float64:
        pytest.skip("MPS has no float64")
    original = torch.randn(19, 6).to(dtype)
    x = original.to(device, copy=True).requires_grad_()
    result = CALLS[name](x)
    result.sum().backward()
    assert (result.dtype, result.device.type) == (dtype, device.type)
    assert x.grad.isfinite().all()
    assert torch.equal(x.cpu(), original)
    tolerance = 16 * torch.finfo(dtype).eps
    expected = CALLS[name](original.double())
    assert_close(result.cpu().double(), expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", NAMES)
def test_nothing_is_made_on_the_cpu_or_read_back(name):
    # The meta device holds no values and refuses CPU tensors, so it shows both faults.
    x = torch.randn(19, 6, device="meta", requires_grad=True)
    CALLS[name](x).sum().backward()
    assert x.grad.is_meta


def test_one_hot_follows_the_device(device):
    encoded = fn.one_hot(torch.tensor([1], device=device), 2, torch.float16)
    assert (encoded.device.type, encoded.dtype) == (device.type, torch.float16)
