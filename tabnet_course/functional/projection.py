"""Sparsemax: the Euclidean projection onto the simplex (Martins and Astudillo, 2016)."""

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
    z = subtract_largest(scores.transpose(dim, -1))
    support = find_support(z.detach())
    # Given the support, tau is a plain mean. So autograd finds the closed-form backward pass by
    # itself, and never has to trace back through the sort.
    size = support.sum(-1, keepdim=True).clamp_min(1)
    tau = (torch.where(support, z, 0).sum(-1, keepdim=True) - 1) / size  # (rows, 1)
    p = torch.where(support, z - tau, 0).clamp_min(0)
    return in_type_of(p, scores).transpose(dim, -1)


def find_support(z: Tensor) -> Tensor:
    """Mark the scores that stand above tau, by sorting. Each row's largest score is 0."""
    ranked = z.sort(-1, descending=True).values
    k = torch.arange(1, z.shape[-1] + 1, device=z.device)
    candidates = (ranked.cumsum(-1) - 1) / k  # tau, if the support were the k largest
    size = (ranked > candidates).sum(-1, keepdim=True).clamp_min(1)
    tau = candidates.gather(-1, size - 1)  # (rows, 1)
    return ~(z <= tau)  # and not z > tau, which would hide a NaN
