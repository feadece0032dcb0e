"""Entmax-1.5, between softmax and sparsemax (Peters, Niculae and Martins, 2019)."""

from typing import Any

import torch
from torch import Tensor

from .precision import in_type_of, subtract_largest


def entmax15(scores: Tensor, dim: int = -1) -> Tensor:
    """Turn scores z into probabilities max(z / 2 - tau, 0) ** 2, with tau making the sum 1.

    It reaches exact zeros as sparsemax does, but later and smoothly. Infinities and NaN are
    treated as in ``sparsemax``.

    >>> entmax15(torch.tensor([1.0, 0.8, -1.0]))
    tensor([0.5705, 0.4295, 0.0000])
    """
    return Entmax15.apply(scores.transpose(dim, -1)).transpose(dim, -1)


class Entmax15(torch.autograd.Function):
    """Entmax-1.5 over the last dimension, with its closed-form backward pass."""

    generate_vmap_rule = True  # for torch.func

    @staticmethod
    def forward(scores: Tensor) -> Tensor:
        halves = subtract_largest(scores) / 2
        return in_type_of((halves - entmax15_threshold(halves)).clamp_min(0) ** 2, scores)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, p: Tensor) -> None:
        ctx.save_for_backward(p)
        ctx.save_for_forward(p)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> Tensor:
        # The Jacobian is diag(s) - s s^T / sum(s), with s = sqrt(p).
        (p,) = ctx.saved_tensors
        support = p > 0
        s = torch.where(support, p, 1).sqrt() * support  # sqrt has no derivative at 0
        weighted = s * torch.where(support, upstream, 0)
        total = s.sum(-1, keepdim=True).clamp_min(1)  # below 1 only in a row of zeros
        return weighted - s * weighted.sum(-1, keepdim=True) / total

    jvp = backward  # the Jacobian is symmetric


def entmax15_threshold(halves: Tensor) -> Tensor:
    """Solve sum(max(halves - tau, 0) ** 2) = 1 for tau. Each row's largest entry is 0."""
    # tau is at least -1, so raising what lies below that changes nothing, and keeps squares finite.
    ranked = halves.clamp_min(-2).sort(-1, descending=True).values
    k = torch.arange(1, halves.shape[-1] + 1, device=halves.device)
    mean = ranked.cumsum(-1) / k
    variance = (ranked**2).cumsum(-1) / k - mean**2
    # With the k largest as the support the equation is a quadratic. This is its lower root.
    candidates = mean - (1 / k.to(mean.dtype) - variance).clamp_min(0).sqrt()
    size = (candidates < ranked).sum(-1, keepdim=True).clamp_min(1)
    return candidates.gather(-1, size - 1)  # (rows, 1)
