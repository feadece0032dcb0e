"""Sparsemax in few calls, and the masks' entropy in fewer passes."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .compiled.kernels import compiled_threshold
from .replay import as_one_call

WIDE = 128  # features
FEW_PAIRS = 2**18  # of scores, in all the rows


class QuickSparsemax(torch.autograd.Function):
    """Sparsemax of scores ``(features, rows)``."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, compiled: bool) -> Tensor:
        z = scores - scores.amax(0).clamp_min(torch.finfo(scores.dtype).min)
        z.clamp_min_(-1)  # each row's largest z is 0, so tau is at least -1
        if len(z) * z.numel() <= FEW_PAIRS and not compiled:
            tau = threshold_by_pairs(z)
        else:
            tau = z.new_empty(z.shape[1])
            as_one_call(compiled_threshold if compiled else newton_threshold)(z, tau)
        tau.clamp_min_(-1)  # so that a row of nothing but minus infinity is all zeros
        p = z.sub_(tau).clamp_min_(0)
        ctx.save_for_backward(p)
        return p

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None]:
        (p,) = ctx.saved_tensors
        on_support = torch.ops.aten.threshold_backward  # ReLU's gradient: a quick where(p > 0)
        mean = on_support(upstream, p, 0).sum(0) / p.sign().sum(0).clamp_min(1)
        return on_support(upstream - mean, p, 0), None


def threshold_by_pairs(z: Tensor) -> Tensor:
    """Guess each score to be the support's lowest. Each guess gives a tau, and the highest is true.

    This takes no loop and no sort.
    """
    gaps = (z[:, None] - z).clamp_min_(0)  # by how much each score lies above each other one
    excess = gaps.sum(0) - 1
    size = len(z) - gaps.sign_().sum(1)  # the scores that are not below the guess
    return z.addcdiv(excess, size).amax(0)


def newton_threshold(z: Tensor, tau: Tensor) -> None:
    """Fill in tau, by solving sum(max(z - tau, 0)) = 1 from below. Each z is from -1 to 0."""
    tau.fill_(-1)
    if len(z) >= WIDE:
        # Fewer scores can only lower the line. So the largest of every 16 give a close start.
        newton_threshold(z[: len(z) // 16 * 16].unflatten(0, (-1, 16)).amax(1), tau)
    support, previous_size = torch.empty_like(z), torch.full_like(tau, -1)
    for _ in range(len(z) + 1):
        size = torch.gt(z, tau, out=support).sum(0)  # as numbers, which is quicker than as booleans
        if torch.equal(size, previous_size):  # no support shrank, so tau is exact
            break
        # Newton's step. The clamp stops rounding from taking it back, which might never end.
        tau.clamp_min_(support.mul_(z).sum(0).sub_(1).div_(size))
        previous_size = size


class SparsityLoss(torch.autograd.Function):
    """``sparsity_loss``, in four passes over the masks where autograd would make nine."""

    @staticmethod
    def forward(ctx: Any, masks: Tensor, eps: float = 1e-5) -> Tensor:
        shifted = masks.mT + eps  # (steps, features, rows), which is how the encoder stores them
        logs = shifted.log()
        ctx.factor = -1 / (masks.shape[0] * masks.shape[1])
        total = torch.dot(logs.flatten(), masks.mT.flatten())
        ctx.save_for_backward(logs.addcdiv_(masks.mT, shifted))  # the slope of m log(m + eps)
        return total * ctx.factor

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> Tensor:
        return (ctx.saved_tensors[0] * (upstream * ctx.factor)).mT
