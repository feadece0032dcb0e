"""Entmax-1.5, between softmax and sparsemax (Peters, Niculae and Martins, 2019)."""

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
    halves = subtract_largest(scores.transpose(dim, -1)) / 2
    support = ~(halves <= entmax15_threshold(halves.detach()))
    # As in sparsemax, tau is found again from the support alone, for autograd to follow.
    size = support.sum(-1, keepdim=True).clamp_min(1)
    mean = torch.where(support, halves, 0).sum(-1, keepdim=True) / size
    spread = torch.where(support, halves - mean, 0).square().sum(-1, keepdim=True)
    tau = mean - ((1 - spread) / size).sqrt()  # (rows, 1)
    p = torch.where(support, halves - tau, 0).square()
    return in_type_of(p, scores).transpose(dim, -1)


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
