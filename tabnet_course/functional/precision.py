"""Guards against rounding."""

import torch
from torch import Tensor


def at_least_float32(x: Tensor) -> Tensor:
    """Widen half-precision numbers, whose long sums drift by whole percents or overflow."""
    return x.to(torch.promote_types(x.dtype, torch.float32))


def in_type_of(result: Tensor, original: Tensor) -> Tensor:
    """Undo ``at_least_float32``. A result computed from integers stays a float."""
    return result.to(original.dtype) if original.is_floating_point() else result


def subtract_largest(scores: Tensor) -> Tensor:
    """Shift each row so that its largest score is 0, where floats are at their finest."""
    if scores.ndim and scores.shape[-1] == 0:
        raise ValueError("There are no scores to choose among: their dimension has size 0.")
    z = at_least_float32(scores)
    # The clamp spares a row of minus infinities from -inf - -inf, which is NaN.
    return z - z.amax(-1, keepdim=True).clamp_min(torch.finfo(z.dtype).min)
