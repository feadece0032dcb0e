"""The layers and losses as plain functions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import type_name
from .._core.calls import FUNCTIONS
from .._core.checks import axis_of, require
from .._core.missing import MissingCall, complete
from .._core.tensor import Tensor
from .._ops.elementwise import each, named

_torch: Any = type("Functions", (), FUNCTIONS)  # the checked functions, as attributes


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return input.relu_() if inplace else _torch.relu(input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return _torch.where(input > 0, input, input * negative_slope)


def elu(input: Tensor, alpha: float = 1.0) -> Tensor:
    return _torch.where(input > 0, input, alpha * input.clamp_max(0).expm1())


def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    clamped = _torch.clamp(input, min_val, max_val)
    return _torch.where((min_val < input) & (input < max_val), input, clamped.detach())


def relu6(input: Tensor) -> Tensor:
    return hardtanh(input, 0, 6)


def hardsigmoid(input: Tensor) -> Tensor:
    return relu6(input + 3) / 6


def sigmoid(input: Tensor) -> Tensor:
    return input.sigmoid()


def tanh(input: Tensor) -> Tensor:
    return input.tanh()


def silu(input: Tensor) -> Tensor:
    return _torch.sigmoid(input) * input


def gelu(input: Tensor) -> Tensor:
    return input * (1 + _torch.erf(input / math.sqrt(2))) / 2


def softplus(input: Tensor, beta: float = 1.0) -> Tensor:
    return _torch.logaddexp(input * beta, _torch.zeros_like(input)) / beta


def logsigmoid(input: Tensor) -> Tensor:
    return -softplus(-input)


def _guessed(dim: int | None, x: Tensor) -> int:
    return int(x.dim() not in (0, 1, 3)) if dim is None else dim


def softmax(input: Tensor, dim: int | None = None, *, dtype: Any = None) -> Tensor:
    return input.softmax(_guessed(dim, input), dtype)


def log_softmax(input: Tensor, dim: int | None = None, *, dtype: Any = None) -> Tensor:
    return input.log_softmax(_guessed(dim, input), dtype)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    size, axis = input.size(dim), axis_of(dim, input.ndim)
    require(size % 2 == 0, f"Halving dimension must be even, but dimension {axis} is size {size}")
    values, gates = input.chunk(2, dim)
    return named("GluBackward0", values * gates.sigmoid())


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    message = f"linear(): argument 'input' (position 1) must be Tensor, not {type_name(input)}"
    require(isinstance(input, Tensor), message, TypeError)
    if bias is None:
        return input @ weight.t()
    message = f"mat1 and mat2 must have the same dtype, but got {input.dtype.title} and "
    require(input.dtype is weight.dtype, message + weight.dtype.title)
    product = input @ weight.t()
    return named("AddmmBackward0", product + bias)


def embedding(input: Tensor, weight: Tensor) -> Tensor:
    require(
        input.dtype in (dtypes.int32, dtypes.int64),
        "Expected tensor for argument #1 'indices' to have one of the following scalar types: "
        f"Long, Int; but got {input.type()} instead (while checking arguments for embedding)",
    )
    rows = weight.index_select(0, input.flatten())
    return named("EmbeddingBackward0", rows.view(*input.shape, weight.shape[1]))


def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    message = "one_hot is only applicable to index tensor of type LongTensor."
    require(tensor.dtype is dtypes.int64, message)
    require((tensor >= 0).all(), "Class values must be non-negative.")
    num_classes = int(tensor.max()) + 1 if num_classes == -1 else num_classes
    require((tensor < num_classes).all(), "Class values must be smaller than num_classes.")
    return (tensor[..., None] == _torch.arange(num_classes)).long()


def dropout(input: Tensor, p: float = 0.5, training: bool = True) -> Tensor:
    message = f"dropout probability has to be between 0 and 1, but got {p}"
    require(0 <= p <= 1, message, ValueError)
    return input * (_torch.rand_like(input) >= p) / (1 - p or 1) if training else input


def normalize(input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12) -> Tensor:
    return input / input.norm(p, dim, keepdim=True).clamp_min(eps)


def pad(input: Tensor, pad: Sequence[int], mode: str = "constant", value: Any = None) -> Tensor:
    if mode != "constant" or min(pad) < 0:
        raise MissingCall("torch.nn.functional.pad, other than adding a constant")
    require(len(pad) % 2 == 0, "Padding length must be divisible by 2")
    for place, width in enumerate(pad):
        dim = -1 - place // 2
        shape = list(input.shape)
        shape[axis_of(dim, input.ndim)] = width
        margin = input.new_full(shape, value or 0)
        input = _torch.cat([input, margin] if place % 2 else [margin, input], dim)
    return input


def _scaled(x: Tensor, mean: Any, variance: Any, weight: Any, bias: Any, eps: float) -> Tensor:
    x = (x - mean) / (variance + eps).sqrt()
    x = x if weight is None else x * weight
    return x if bias is None else x + bias


def batch_norm(
    input: Tensor,
    running_mean: Any,
    running_var: Any,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    n_features, x = input.size(1), input.movedim(1, -1)
    n_rows = input.numel() // n_features
    message = f"Expected more than 1 value per channel when training, got input size {input.shape}"
    require(n_rows != 1 or not training, message, ValueError)
    given = {
        "running_mean": running_mean,
        "running_var": running_var,
        "weight": weight,
        "bias": bias,
    }
    for name, values in given.items():
        if values is None:
            require(training or "running" not in name, f"{name} must be defined in evaluation mode")
        else:
            message = f"{name} should contain {n_features} elements not {values.numel()}"
            require(values.numel() == n_features, message)
            message = "mixed dtype (CPU): expect parameter to have scalar type of Float"
            require(values.dtype is input.dtype, message)
    mean, variance = running_mean, running_var
    if training:
        variance, mean = _torch.var_mean(x.reshape(-1, n_features), 0, correction=0)
        if running_mean is not None:
            running_mean.data.lerp_(mean.detach(), momentum)
            running_var.data.lerp_(variance.detach() * n_rows / (n_rows - 1), momentum)
    result = _scaled(x, mean, variance, weight, bias, eps).movedim(-1, 1)
    return named("NativeBatchNormBackward0", result.contiguous())


def instance_norm(input: Tensor, *, eps: float = 1e-5) -> Tensor:
    size = input.shape[2:]
    message = f"Expected more than 1 spatial element when training, got input size {input.shape}"
    require(size.numel() != 1, message, ValueError)
    return layer_norm(input, size, eps=eps)


def group_norm(input: Tensor, num_groups: int, *, eps: float = 1e-5) -> Tensor:
    groups = input.unflatten(1, (num_groups, -1))
    return layer_norm(groups, groups.shape[2:], eps=eps).flatten(1, 2)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    shape = list(normalized_shape)
    require(
        list(input.shape[-len(shape) :]) == shape,
        f"Given normalized_shape={shape}, expected input with shape [*, {str(shape)[1:]}, but got "
        f"input of size{list(input.shape)}",
    )
    variance, mean = _torch.var_mean(input, list(range(-len(shape), 0)), False, True)
    return _scaled(input, mean, variance, weight, bias, eps)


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


complete(__name__)
