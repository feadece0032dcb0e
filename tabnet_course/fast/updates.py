"""Make a whole update repeatable, with the optimisers' steps."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ..training.loop import Update


def repeated(update: Update, repeat: Callable[[Any], Any]) -> Callable[..., Tensor]:
    """``repeat`` is ``Replayed`` or ``captured``, which fix every number that is not in a tensor.

    The learning rates change at each update, so they are put in tensors.
    """
    groups = [group for optimizer in update.optimizers for group in optimizer.param_groups]
    device = update.generator.device
    rates = [torch.zeros((), dtype=torch.float32, device=device) for _ in groups]
    for group in groups:
        group["capturable"] = device.type == "cuda"  # or AdamW refuses to be captured
    run = repeat(lambda *batch: [update(*batch)])

    def call(*batch: Tensor) -> Tensor:
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate.fill_(group["lr"])
        return run(*batch)[0]

    return call
