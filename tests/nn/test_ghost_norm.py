import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from tabnet_course.nn import GhostBatchNorm
from tabnet_course.nn.sizes import even_ghosts


@given(rows=st.integers(2, 40), ghost_size=st.integers(2, 12), d=st.integers(1, 3))
def test_any_row_count_equals_a_loop_of_batch_norms_over_even_ghosts(rows, ghost_size, d):
    x, norm = torch.randn(rows, d, dtype=torch.float64), GhostBatchNorm(d, ghost_size).double()
    weight, bias = norm.weight.data.normal_(), norm.bias.data.normal_()
    sizes = [size for count, size in even_ghosts(rows, ghost_size) for _ in range(count)]
    assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, max(ghost_size, 3))
    assert len(sizes) <= -(-rows // ghost_size)
    expected = [F.batch_norm(ghost, None, None, weight, bias, True) for ghost in x.split(sizes)]
    assert_close(norm(x), torch.cat(expected))


def test_running_statistics_move_once_a_batch_and_serve_evaluation():
    x = 3 * torch.randn(12, 2) + 5
    norm = GhostBatchNorm(2, ghost_size=4, momentum=0.25)
    norm(x)
    ghost_variance = torch.stack([ghost.var(0) for ghost in x.split(4)]).mean(0)
    assert_close(norm.running_mean, 0.25 * x.mean(0))
    assert_close(norm.running_var, 0.75 + 0.25 * ghost_variance)
    assert_close(norm.eval()(x), F.batch_norm(x, norm.running_mean, norm.running_var))


def test_too_few_rows_are_named():
    with pytest.raises(ValueError, match="at least 2 rows, not 1"):
        GhostBatchNorm(3, ghost_size=1)
    with pytest.raises(ValueError, match="the batch has 1"):
        GhostBatchNorm(3)(torch.ones(1, 3))
