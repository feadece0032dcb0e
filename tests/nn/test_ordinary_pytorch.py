"""The network is plain PyTorch, and short enough to read."""

import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

import tabnet_course
from tabnet_course.nn import GLUBlock, TabNet

SMALL = {"n_d": 3, "n_a": 2, "n_steps": 2, "n_shared": 1, "n_independent": 1}


@pytest.fixture(params=[{}, {"n_members": 2, "feature_width": 2}], ids=["paper", "modern"])
def model(request):
    return TabNet(4 // request.param.get("feature_width", 1), 2, **SMALL, **request.param).double()


@pytest.fixture
def x():
    return torch.randn(9, 4, dtype=torch.float64)


@pytest.mark.parametrize("training", [True, False])
def test_every_block_calls_its_hooks_and_every_result_can_be_viewed(model, x, training):
    blocks, called = [each for each in model.modules() if isinstance(each, GLUBlock)], []
    for block in blocks:
        block.register_forward_hook(lambda layer, *_: called.append(layer))
    with torch.set_grad_enabled(training):
        result = model.train(training)(x)
    assert called == blocks
    assert all(len(part.view(-1)) == part.numel() for part in vars(result).values())


def test_second_derivatives_equal_finite_differences(model, x):
    assert torch.autograd.gradgradcheck(lambda x: model(x).output, x[:4].requires_grad_())


def test_torch_func_gives_each_rows_jacobian(model, x):
    def scores(row):
        return model.eval()(row[None]).output[0]

    expected = torch.stack([torch.autograd.functional.jacobian(scores, row) for row in x])
    for jacobian in (torch.func.jacrev, torch.func.jacfwd):
        assert_close(torch.func.vmap(jacobian(scores))(x), expected)


def test_it_compiles_as_one_graph_with_the_same_gradients(model, x):
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager")
    losses = (each(x).output.square().sum() for each in (compiled, model))
    assert_close(*(torch.autograd.grad(loss, list(model.parameters())) for loss in losses))


def test_a_forward_pass_of_the_papers_network_is_a_short_read():
    model, files = TabNet(4, 2), set()
    sys.setprofile(lambda frame, *_: files.add(Path(frame.f_code.co_filename)))
    try:
        model(torch.randn(9, 4))
    finally:
        sys.setprofile(None)
    ours = [file for file in files if Path(tabnet_course.__file__).parent in file.parents]
    assert len(ours) <= 6
    assert sum(len(file.read_text(encoding="utf-8").splitlines()) for file in ours) <= 450
