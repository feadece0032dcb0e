"""Sparsemax: the Euclidean projection onto the simplex (Martins and Astudillo, 2016)."""

from typing import Any

import torch
from torch import Tensor

from .precision import in_type_of, subtract_largest


def sparsemax(scores: Tensor, dim: int = -1) -> Tensor:
    """Turn scores z into the nearest probabilities: max(z - tau, 0), with tau making the sum 1.

    A score of minus infinity gets 0, so a row of nothing else is all zeros. A row that holds NaN
    or plus infinity comes out as NaN, as it does from softmax, and the other rows are unharmed.

    >>> sparsemax(torch.tensor([1.0, 0.8, 0.1]))
    tensor([0.6000, 0.4000, 0.0000])
    """
    # torch.compile and torch.export work out a backward pass of their own.
    project = Sparsemax.forward if torch.compiler.is_compiling() else Sparsemax.apply
    return project(scores.transpose(dim, -1)).transpose(dim, -1)


def threshold(z: Tensor) -> Tensor:
    """Find tau by sorting. Each row's largest score is 0."""
    ranked = z.sort(-1, descending=True).values
    k = torch.arange(1, z.shape[-1] + 1, device=z.device)
    candidates = (ranked.cumsum(-1) - 1) / k  # tau, if the support were the k largest
    size = (ranked > candidates).sum(-1, keepdim=True)  # of the support
    # The clamps are for a row of minus infinities, whose support is empty.
    return candidates.gather(-1, size.clamp_min(1) - 1).clamp_min(-1)  # (rows, 1)


class Sparsemax(torch.autograd.Function):
    """Sparsemax over the last dimension, with its closed-form backward pass."""

    generate_vmap_rule = True  # for torch.func

    @staticmethod
    def forward(scores: Tensor) -> Tensor:
        z = subtract_largest(scores)
        return in_type_of((z - threshold(z)).clamp_min(0), scores)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, p: Tensor) -> None:
        ctx.save_for_backward(p)
        ctx.save_for_forward(p)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Tensor:
        (p,) = ctx.saved_tensors
        support = p > 0
        size = support.sum(-1, keepdim=True).clamp_min(1)
        mean = torch.where(support, upstream, 0).sum(-1, keepdim=True) / size
        return torch.where(support, upstream - mean, 0)

    jvp = backward  # the Jacobian is symmetric, so it serves forward-mode derivatives too
