import entmax
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from torch.testing import assert_close

from tabnet_course.functional import entmax15, sparsemax
from tabnet_course.functional.precision import subtract_largest

INF = torch.inf
both = pytest.mark.parametrize("normalise", [sparsemax, entmax15])
score_tables = arrays(
    np.float64,
    array_shapes(min_dims=2, max_dims=2, max_side=12),
    elements=st.floats(-3, 3) | st.sampled_from([0.0, 0.5, 1.0, -1e8, 1e8]),
).map(torch.from_numpy)


@pytest.mark.parametrize("dim", [0, 1, -1])
@pytest.mark.parametrize("scale", [0.01, 1, 30])
@pytest.mark.parametrize(
    ("ours", "theirs"), [(sparsemax, entmax.sparsemax), (entmax15, entmax.entmax15)]
)
def test_values_and_gradients_equal_the_entmax_package(ours, theirs, scale, dim):
    scores = (scale * torch.randn(5, 9, 54, dtype=torch.float64)).requires_grad_()
    actual, expected = ours(scores, dim=dim), theirs(scores, dim=dim)
    assert_close(actual, expected)
    upstream = torch.randn_like(scores)
    assert_close(*(torch.autograd.grad(p, scores, upstream) for p in (actual, expected)))


@both
def test_first_and_second_derivatives_equal_finite_differences(normalise):
    scores = torch.randn(6, 7, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(normalise, scores, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(normalise, scores)


@both
@given(scores=score_tables)
def test_output_is_on_the_simplex_and_keeps_the_order(normalise, scores):
    p = normalise(scores)
    assert (p >= 0).all()
    assert_close(p.sum(-1), torch.ones(len(p), dtype=p.dtype))
    assert (p.gather(-1, scores.argsort(-1)).diff(dim=-1) >= 0).all()
    assert_close(normalise(scores + 7), p)
    assert_close(normalise(scores.flip(-1)), p.flip(-1))


@given(scores=score_tables)
def test_no_corner_of_the_simplex_offers_a_way_closer(scores):
    p = sparsemax(scores)
    residual = subtract_largest(scores) - p
    assert (residual.amax(-1) <= (residual * p).sum(-1) + 1e-9).all()
    assert_close(sparsemax(p), p)


@both
@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([5.0], [1.0]),
        ([2.0, 2.0, 2.0, 2.0], [0.25] * 4),
        ([1e8, 1e8, 0.0], [0.5, 0.5, 0.0]),
        ([3e38, -3e38], [1.0, 0.0]),
        ([0.0, -INF, 0.0], [0.5, 0.0, 0.5]),
        ([-INF, -INF], [0.0, 0.0]),
    ],
)
def test_edge_cases(normalise, scores, expected, device):
    scores = torch.tensor(scores, device=device, requires_grad=True)
    p = normalise(scores)
    assert_close(p.cpu(), torch.tensor(expected))
    p.backward(torch.rand_like(p))
    assert scores.grad.isfinite().all()


@both
@pytest.mark.parametrize("poison", [torch.nan, INF])
def test_nan_stays_in_its_own_row(normalise, poison):
    scores = torch.randn(3, 5)
    expected = normalise(scores)
    scores[1, 2] = poison
    p = normalise(scores)
    assert p[1].isnan().all()
    assert_close(p[[0, 2]], expected[[0, 2]])


@both
def test_an_infinite_gradient_outside_the_support_is_ignored(normalise):
    scores = torch.tensor([1.0, 0.8, -5.0], requires_grad=True)
    normalise(scores).backward(torch.tensor([1.0, 0.0, INF]))
    assert scores.grad.isfinite().all()


@both
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 1e-3), (torch.bfloat16, 4e-3)]
)
def test_wide_rows_sum_to_one_in_every_precision(normalise, dtype, tolerance):
    p = normalise((0.01 * torch.randn(16, 784) + 3).to(dtype))
    assert p.dtype == dtype
    assert (p.double().sum(-1) - 1).abs().max() < tolerance


@both
def test_integer_scores_no_rows_and_no_columns(normalise):
    assert_close(normalise(torch.tensor([1, 1])), torch.tensor([0.5, 0.5]))
    assert normalise(torch.empty(0, 3)).shape == (0, 3)
    with pytest.raises(ValueError, match="no scores"):
        normalise(torch.empty(3, 0))
