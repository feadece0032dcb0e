"""What the layers compute, given their parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core import dtypes
from ..._core.arguments import type_name
from ..._core.calls import functions
from ..._core.checks import axis_of, require
from ..._core.missing import MissingCall
from ..._core.tensor import Tensor
from ..._ops.elementwise import named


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
    return (tensor[..., None] == functions.arange(num_classes)).long()


def dropout(input: Tensor, p: float = 0.5, training: bool = True) -> Tensor:
    message = f"dropout probability has to be between 0 and 1, but got {p}"
    require(0 <= p <= 1, message, ValueError)
    return input * (functions.rand_like(input) >= p) / (1 - p or 1) if training else input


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
        input = functions.cat([input, margin] if place % 2 else [margin, input], dim)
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
        variance, mean = functions.var_mean(x.reshape(-1, n_features), 0, correction=0)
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
    variance, mean = functions.var_mean(input, list(range(-len(shape), 0)), False, True)
    return _scaled(input, mean, variance, weight, bias, eps)
