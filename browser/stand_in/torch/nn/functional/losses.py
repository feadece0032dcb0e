"""Losses."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core.arguments import type_name
from ..._core.checks import require
from ..._core.missing import MissingCall
from ..._core.tensor import Tensor
from ..._ops.elementwise import each, named
from .activations import softplus


def _reduced(name: str, losses: Tensor, reduction: str, count: Any = None) -> Tensor:
    message = f"{reduction} is not a valid value for reduction"
    require(reduction in ("none", "sum", "mean"), message, ValueError)
    if reduction == "mean":
        losses = losses.sum() / (losses.numel() if count is None else count)
    return named(f"{name}Backward0", losses.sum() if reduction == "sum" else losses)


def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    return _reduced("MseLoss", (input - target).square(), reduction)


def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    return _reduced("Mean", (input - target).abs(), reduction)


def huber_loss(input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1) -> Tensor:
    miss = (input - target).abs()
    losses = (miss.square() / 2).where(miss < delta, delta * (miss - delta / 2))
    return _reduced("HuberLoss", losses, reduction)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    if input.ndim > 2:
        raise MissingCall("torch.nn.functional.nll_loss, on more than two dimensions")
    if input.ndim == 2:
        rows = len(target) if target.ndim else 0
        message = f"Expected input batch_size ({len(input)}) to match target batch_size ({rows})."
        require(len(input) == rows, message, ValueError)
    require(target.ndim <= 1, "0D or 1D target tensor expected, multi-target not supported")
    message = f"expected target dtype to be Long or Byte, but got {target.dtype.title}"
    require(target.dtype.name in ("int64", "uint8"), message)
    counts = target != ignore_index
    target = target.long() * counts
    for label in target.flatten().tolist():
        require(0 <= label < input.shape[-1], f"Target {label} is out of bounds.", IndexError)
    weights = counts if weight is None else counts * weight[target]
    losses = -input.gather(-1, target[..., None])[..., 0].where(counts, 0) * weights
    return _reduced("NllLoss", losses, reduction, weights.sum())


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    for place, (name, x) in enumerate({"input": input, "target": target}.items(), start=1):
        message = f"argument '{name}' (position {place}) must be Tensor, not {type_name(x)}"
        require(isinstance(x, Tensor), f"cross_entropy_loss(): {message}", TypeError)
    dim = int(input.ndim != 1)
    logs = input.log_softmax(dim)
    if input.shape != target.shape:
        return nll_loss(logs, target, weight, ignore_index=ignore_index, reduction=reduction)
    require(
        target.dtype.is_floating_point,
        "Expected floating point type for target with class probabilities, got "
        + target.dtype.title,
    )
    terms = (logs * target).movedim(dim, -1)
    return _reduced("Div", -(terms if weight is None else terms * weight).sum(-1), reduction)


def binary_cross_entropy(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    require(
        input.shape == target.shape,
        f"Using a target size ({target.shape}) that is different to the input size "
        f"({input.shape}) is deprecated. Please ensure they have the same size.",
        ValueError,
    )
    require(
        input.dtype is target.dtype,
        f"Found dtype {target.dtype.title} but expected {input.dtype.title}",
    )
    for name, x in {"input": input, "target": target}.items():
        require(((x >= 0) & (x <= 1)).all(), f"all elements of {name} should be between 0 and 1")
    row = (
        lambda a, b: -b * np.log(a).clip(-100) - (1 - b) * np.log1p(-a).clip(-100),
        lambda g, a, b: g * (a - b) / (a * (1 - a)).clip(1e-12),
        lambda g, a: g * (np.log1p(-a) - np.log(a)),
    )
    with np.errstate(all="ignore"):
        return _reduced("BinaryCrossEntropy", each("Losses", row, input, target), reduction)


def binary_cross_entropy_with_logits(
    input: Tensor, target: Tensor, *, reduction: str = "mean"
) -> Tensor:
    message = f"Target size ({target.shape}) must be the same as input size ({input.shape})"
    require(input.shape == target.shape, message, ValueError)
    message = f"result type Float can't be cast to the desired output type {target.dtype.title}"
    require(target.dtype.is_floating_point, message)
    return _reduced("BinaryCrossEntropyWithLogits", softplus(input) - target * input, reduction)
