"""Join, repeat and add up along an axis, with no kernel where the axis has only one entry.

The default has one ghost, and so one tile. Such kernels would then only copy.
"""

from collections.abc import Sequence

import torch
from torch import Tensor


def _is_single(size: int) -> bool:
    return size == 1


def joined(parts: Sequence[Tensor], dim: int) -> Tensor:
    return parts[0] if _is_single(len(parts)) else torch.cat(list(parts), dim)


def for_each_ghost(by_channel: Tensor, n_ghosts: int) -> Tensor:
    return by_channel if _is_single(n_ghosts) else by_channel.repeat_interleave(n_ghosts, dim=-1)


def sum_of_ghosts(by_ghost: Tensor) -> Tensor:
    return by_ghost.squeeze(-1) if _is_single(by_ghost.shape[-1]) else by_ghost.sum(dim=-1)


def mean_of_ghosts(by_ghost: Tensor) -> Tensor:
    return by_ghost.squeeze(-1) if _is_single(by_ghost.shape[-1]) else by_ghost.mean(dim=-1)
