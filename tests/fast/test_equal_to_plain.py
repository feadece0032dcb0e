"""The accelerated network gives the plain network's numbers."""

import copy
import subprocess
import sys
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from tabnet_course import TabNetClassifier
from tabnet_course.fast import accelerate, layers, without_compiler
from tabnet_course.fast.masks import QuickSparsemax, SparsityLoss
from tabnet_course.functional import entmax15, softmax, sparsemax, sparsity_loss
from tabnet_course.nn import FeatureTransformer, TabNet, TabNetAutoencoder
from tabnet_course.nn.modern import Scaled
from tabnet_course.nn.selecting import make_selective, noisy_masks
from tabnet_course.training.optimizers import make_optimizers
from tests.estimators.helpers import UNTRAINED, numbers

both_modes = pytest.mark.parametrize(
    "compiled", [False, pytest.param(True, marks=pytest.mark.needs_compiler)]
)
encoder_settings = st.fixed_dictionaries(
    {
        "n_d": st.integers(1, 5),
        "n_a": st.integers(1, 5),
        "n_steps": st.integers(1, 3),
        "gamma": st.sampled_from([1.0, 1.5]),
        "n_shared": st.integers(0, 2),
        "n_independent": st.integers(0, 2),
        "virtual_batch_size": st.none() | st.integers(8, 20),
        "momentum": st.sampled_from([0.1, 1.0]),
        "normaliser": st.sampled_from([sparsemax, Scaled(sparsemax, 0.3), entmax15, softmax]),
        "feature_width": st.integers(1, 3),
        "n_members": st.integers(1, 3),
    }
).filter(lambda settings: settings["n_shared"] + settings["n_independent"])


@both_modes
@pytest.mark.parametrize("is_selective", [False, True])
@given(
    kind=st.sampled_from([TabNet, TabNetAutoencoder]),
    settings=encoder_settings,
    n_features=st.integers(2, 6),
    n_rows=st.integers(8, 70),
    tile_cells=st.sampled_from([200, 10_000]),
    n_threads=st.sampled_from([1, 3]),
    is_noisy=st.booleans(),
)
def test_outputs_masks_gradients_and_statistics_agree(
    compiled, is_selective, kind, settings, n_features, n_rows, tile_cells, n_threads, is_noisy
):
    torch.manual_seed(n_rows)
    plain = kind(n_features, 3, **settings)
    if is_selective:
        make_selective(plain.encoder, gain=0.3, has_floor=n_rows % 2 == 1)
    plain.double()
    for name, tensor in plain.state_dict().items():
        if ("norm." in name or "preference" in name) and tensor.is_floating_point():
            tensor.uniform_(0.5, 1.5)  # 0 and 1 would hide mistakes
        elif "floor" in name:
            tensor.uniform_(0, 1 / n_features)
    dtype, tolerance = (torch.float32, 5e-3) if compiled else (torch.float64, 1e-7)
    shared = copy.deepcopy(plain).to(dtype)
    quick = accelerate(shared, compiled=compiled)
    close = partial(assert_close, rtol=tolerance, atol=tolerance, check_dtype=False)
    x = torch.randn(n_rows, n_features * settings["feature_width"], dtype=torch.float64)
    more = [] if kind is TabNet else [torch.rand(n_rows, n_features) < 0.3]

    def trained(network, x, entropy):
        noise = noisy_masks(network.encoder, torch.tensor(0.5), torch.Generator().manual_seed(0))
        # The two precisions draw different numbers from one seed.
        with noise if is_selective and is_noisy and not compiled else nullcontext():
            result = network(x.requires_grad_(), *more)
        loss = result.output.sin().mean() + entropy(result.masks) + result.contributions.mean()
        learned = [each for each in network.parameters() if each.requires_grad]
        return vars(result), result.importance, torch.autograd.grad(loss, [x, *learned])

    expected = trained(plain, x.clone(), sparsity_loss)
    with torch.no_grad():
        evaluated = vars(plain.eval()(x, *more))
    with (
        patch.object(layers, "TILE_CELLS", tile_cells),
        patch.object(torch, "get_num_threads", lambda: n_threads),
        patch.object(FeatureTransformer, "forward", None),  # so the quick forms are what runs
    ):
        close(trained(quick, x.to(dtype, copy=True), SparsityLoss.apply), expected)
        close(shared.state_dict(), plain.state_dict())
        with torch.no_grad():
            close(vars(quick.eval()(x.to(dtype), *more)), evaluated)


@both_modes
@pytest.mark.parametrize(
    "shape", [(1, 1), (7, 3), (130, 14), (1400, 14), (7, 135), (70, 784), (5, 2500)]
)
@pytest.mark.parametrize("scale", [0, 0.001, 0.1, 1, 1e8])
def test_sparsemax_is_the_same_on_ties_infinities_and_wide_rows(compiled, shape, scale):
    scores = scale * torch.randn(shape)
    scores[:, -1] += 3 * scale  # often the largest, and outside every group of 16
    for row, special in enumerate([-torch.inf, torch.nan, torch.inf][: len(scores) - 1]):
        scores[row, 0] = special
    scores[len(scores) // 2] = -torch.inf
    assert_close(QuickSparsemax.apply(scores.T, compiled).T, sparsemax(scores), equal_nan=True)


@both_modes
@torch.no_grad()
@pytest.mark.parametrize("n_rows", [0, 1, 296])
@pytest.mark.parametrize("scale", [1, 100])  # the second shuts and opens gates fully
def test_evaluation_takes_any_rows_and_leaves_them_alone(compiled, n_rows, scale):
    plain, x = TabNet(5, 2, normaliser=softmax, n_steps=1).eval(), scale * torch.randn(n_rows, 5)
    found = accelerate(plain, compiled=compiled)(x).output
    assert_close(found, plain(x).output, rtol=1e-3, atol=1e-4 * scale)


@torch.no_grad()
def test_importance_is_the_same_where_no_step_contributes():
    plain, x = TabNet(5, 2, n_d=1, n_steps=2).eval(), torch.randn(200, 5)
    expected = plain(x)
    assert 0 < (expected.contributions.sum(dim=0) == 0).sum() < len(x)
    assert_close(accelerate(plain)(x).importance, expected.importance)


def test_the_twin_shares_everything_and_leaves_the_plain_network_plain():
    plain = TabNet(5, 2, n_members=2)
    kinds, quick = [type(each) for each in plain.modules()], accelerate(plain)
    ours, theirs = (each.state_dict(keep_vars=True) for each in (quick, plain))
    assert ours.keys() == theirs.keys() and all(ours[name] is theirs[name] for name in ours)
    assert [type(each) for each in plain.modules()] == kinds


def test_a_hook_or_a_layer_of_the_users_own_is_never_skipped():
    X, y = numbers(20)
    model, seen = TabNetClassifier(**UNTRAINED).fit(X, y), []
    block = model.network_.body.encoder.transformers[1].blocks[0]
    with block.register_forward_hook(lambda *arguments: seen.append(len(arguments[-1]))):
        model.predict(X)
    assert seen == [20]
    block.norm = torch.nn.Identity()
    assert accelerate(model.network_) is model.network_


def test_training_goes_on_without_pytorchs_private_names():
    code = """
import sys, torch, torch._dynamo
from tests.estimators.helpers import TINY, numbers
import tabnet_course
assert "tabnet_course.fast.recording" not in sys.modules
for remove in (
    lambda: sys.modules.update({"torch.utils._python_dispatch": None}),
    lambda: delattr(torch, "native_group_norm"),
):
    remove()
    model = tabnet_course.TabNetClassifier(**TINY, max_epochs=8).fit(*numbers(300))
    assert model.score(*numbers(300, seed=1)) > 0.85
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_fit_does_not_import_pytorchs_compiler():
    code = """
import sys
from tests.estimators.helpers import TINY, numbers
import tabnet_course
model = tabnet_course.TabNetClassifier(**TINY, max_epochs=2, device="cpu").fit(*numbers(300))
model.partial_fit(*numbers(50)).partial_fit(*numbers(50))
assert "torch._dynamo" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["adamw", "muon"])
def test_the_quick_optimisers_take_the_same_steps(name):
    def weights_after_steps(*adapt):
        torch.manual_seed(0)
        network, x = TabNet(5, 2), torch.randn(40, 5)
        optimizers = make_optimizers(network, 0.1, name, None, *adapt)
        for _ in range(3):
            network(x).output.square().mean().backward()
            for optimizer in optimizers:
                optimizer.step()
        return network.state_dict()

    assert_close(weights_after_steps(without_compiler), weights_after_steps(), rtol=0, atol=0)
