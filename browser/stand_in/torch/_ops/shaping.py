"""The same elements in another shape or order. Most of these are views."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core.arguments import Ints, Omitted
from .._core.calls import call
from .._core.checks import axes_of, axis_of, require
from .._core.tensor import Tensor, moved, viewed, wrap
from .._core.writing import placed

method = call(function=False)


def listed(ints: Ints) -> list[int]:
    return [ints] if isinstance(ints, int) else list(ints)


def _resolved(shape: Sequence[int], size: int) -> list[int]:
    """A shape for so many elements, with its -1 worked out."""
    require(shape.count(-1) < 2, "only one dimension can be inferred")
    for place, n in enumerate(shape):
        require(n >= -1, f"invalid shape dimension {n} at index {place} of shape {list(shape)}")
    known = math.prod(n for n in shape if n != -1)
    require(
        known or size or -1 not in shape,
        f"cannot reshape tensor of 0 elements into shape {list(shape)} because the unspecified "
        "dimension size -1 can be any value and is ambiguous",
    )
    result = [size // (known or 1) if n == -1 else n for n in shape]
    require(math.prod(result) == size, f"shape '{list(shape)}' is invalid for input of size {size}")
    return result


def _can_view(x: Tensor, shape: Sequence[int]) -> bool:
    return not x._array.size or np.may_share_memory(x._array, x._array.reshape(shape))


@method
def view(input: Tensor, *size: int) -> Tensor:
    require(
        _can_view(input, _resolved(size, input._array.size)),
        "view size is not compatible with input tensor's size and stride (at least one dimension "
        "spans across two contiguous subspaces). Use .reshape(...) instead.",
    )
    return reshape(input, *size)


@method
def reshape(input: Tensor, *shape: int) -> Tensor:
    wanted = _resolved(shape, input._array.size)
    make = viewed if _can_view(input, wanted) else moved
    return make("View" if make is viewed else "UnsafeView", input, lambda a: a.reshape(wanted))


@method
def view_as(input: Tensor, other: Tensor) -> Tensor:
    return view(input, *other.shape)


@method
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    return reshape(input, *other.shape)


@call()
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    start, end = axis_of(start_dim, input.ndim), axis_of(end_dim, input.ndim) + 1
    require(start < end, "flatten() has invalid args: start_dim cannot come after end_dim")
    shape = input._array.shape
    return reshape(input, *shape[:start], math.prod(shape[start:end]), *shape[end:])


@call()
def ravel(input: Tensor) -> Tensor:
    return flatten(input)


@call()
def unflatten(input: Tensor, dim: int, sizes: Ints) -> Tensor:
    axis, shape, parts = axis_of(dim, input.ndim), input._array.shape, listed(sizes)
    try:
        parts = _resolved(parts, shape[axis])
    except RuntimeError:
        raise RuntimeError(
            f"unflatten: Provided sizes {parts} don't multiply up to the size of dim {axis} "
            f"({shape[axis]}) in the input tensor"
        ) from None
    return reshape(input, *shape[:axis], *parts, *shape[axis + 1 :])


@call()
def squeeze(input: Tensor, dim: Ints | Omitted = None) -> Tensor:
    axes = tuple(axis for axis in axes_of(dim, input.ndim) if input._array.shape[axis] == 1)
    name = "Squeeze" if dim is None else "SqueezeBackward1"
    return viewed(name, input, lambda a: a.squeeze(axes))


@call()
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    index = (*[slice(None)] * axis_of(dim, input.ndim + 1), None)
    return viewed("Unsqueeze", input, lambda a: a[index])


@call("swapaxes", "swapdims")
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    axes = axis_of(dim0, input.ndim), axis_of(dim1, input.ndim)
    return viewed("Transpose", input, lambda a: a.swapaxes(*axes) if a.ndim else a.view())


@call()
def t(input: Tensor) -> Tensor:
    message = f"t() expects a tensor with <= 2 dimensions, but self is {input.ndim}D"
    require(input.ndim <= 2, message)
    return viewed("T", input, np.transpose)


@method
def permute(input: Tensor, *dims: int) -> Tensor:
    require(
        len(dims) == input.ndim,
        "permute(sparse_coo): number of dimensions in the tensor input does not match the length "
        f"of the desired ordering of dimensions i.e. input.dim() = {input.ndim} is not equal to "
        f"len(dims) = {len(dims)}",
    )
    axes = [axis_of(dim, input.ndim) for dim in dims]
    require(len(set(axes)) == len(axes), "permute(): duplicate dims are not allowed.")
    return viewed("Permute", input, lambda a: a.transpose(axes))


@call("moveaxis")
def movedim(input: Tensor, source: Ints, destination: Ints) -> Tensor:
    axes = axes_of(source, input.ndim), axes_of(destination, input.ndim)
    return viewed("Permute", input, lambda a: np.moveaxis(a, *axes))


@call("broadcast_to", function=False)
def expand(input: Tensor, *size: int) -> Tensor:
    require(
        len(size) >= input.ndim,
        f"expand({input.type()}{{{list(input.shape)}}}, size={list(size)}): the number of sizes "
        f"provided ({len(size)}) must be greater or equal to the number of dimensions in the "
        f"tensor ({input.ndim})",
    )
    own = [None] * (len(size) - input.ndim) + list(input.shape)
    shape = list(size)
    for axis in reversed(range(len(size))):
        if shape[axis] == -1:
            require(
                own[axis] is not None,
                "The expanded size of the tensor (-1) isn't allowed in a leading, non-existing "
                f"dimension {axis}",
            )
            shape[axis] = own[axis] or 0
        require(
            own[axis] in (None, 1, shape[axis]),
            f"The expanded size of the tensor ({shape[axis]}) must match the existing size "
            f"({own[axis]}) at non-singleton dimension {axis}.  Target sizes: {list(size)}.  "
            f"Tensor sizes: {list(input.shape)}",
        )
    result = viewed("Expand", input, lambda a: np.broadcast_to(a, shape))
    result._array.flags.writeable = input._array.flags.writeable
    return result


@method
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    return expand(input, *other.shape)


@method
def tile(input: Tensor, *dims: int) -> Tensor:
    return moved("Repeat", input, lambda a: np.tile(a, dims))


@method
def repeat(input: Tensor, *repeats: int) -> Tensor:
    require(
        len(repeats) >= input.ndim,
        "Number of dimensions of repeat dims can not be smaller than number of dimensions of "
        "tensor",
    )
    return tile(input, *repeats)


@method
def flip(input: Tensor, *dims: int) -> Tensor:
    axes = axes_of(dims, input.ndim) if dims else ()
    return moved("Flip", input, lambda a: np.flip(a, axes))


def _add_function(name: str, keyword: str) -> None:
    """As a function, an operation takes its sizes in one tuple."""

    def by_shape(input: Tensor, shape: Ints) -> Tensor:
        message = f"{name}(): argument '{keyword}' (position 2) must be tuple of ints, not int"
        require(not isinstance(shape, int), message, TypeError)
        return getattr(input, name)(shape)

    def by_dims(input: Tensor, dims: Ints) -> Tensor:
        return by_shape(input, dims)

    call(name=name, method=False)(by_dims if keyword == "dims" else by_shape)


for _name in ("reshape", "broadcast_to"):
    _add_function(_name, "shape")
for _name in ("permute", "tile", "flip"):
    _add_function(_name, "dims")


@call()
def fliplr(input: Tensor) -> Tensor:
    require(input.ndim >= 2, "Input must be >= 2-d.")
    return flip(input, 1)


@call()
def flipud(input: Tensor) -> Tensor:
    require(input.ndim >= 1, "Input must be >= 1-d.")
    return flip(input, 0)


@call()
def roll(input: Tensor, shifts: Ints, dims: Ints | Omitted = None) -> Tensor:
    axes = None if dims is None else axes_of(dims, input.ndim)
    require(
        len(listed(shifts)) == len(listed(0 if dims is None else dims)),
        "shifts and dimensions must align",
    )
    return moved("Roll", input, lambda a: np.roll(a, shifts, axes))


@call()
def repeat_interleave(input: Tensor, repeats: Tensor | int, dim: int | None = None) -> Tensor:
    axis = None if dim is None else axis_of(dim, input.ndim)
    require(
        isinstance(repeats, int) or repeats.dtype.name in ("int32", "int64"),
        "repeats has to be Long or Int tensor",
    )
    counts = np.ravel(getattr(repeats, "_array", repeats)).astype(np.intp)
    size = input._array.size if axis is None else input.shape[axis]
    require(
        len(counts) in (1, size),
        f"repeats must have the same size as input along dim, but got repeats.size(0) = "
        f"{len(counts)} and input.size({axis or 0}) = {size}",
    )
    return moved("View", input, lambda a: a.repeat(counts, axis))


@call()
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    axes = axis_of(dim1, input.ndim), axis_of(dim2, input.ndim)
    result = viewed("Diagonal", input, lambda a: a.diagonal(offset, *axes))
    result._array.flags.writeable = input._array.flags.writeable
    return result


@call()
def diag_embed(input: Tensor, offset: int = 0) -> Tensor:
    side = input.size(-1) + abs(offset)
    zeros = wrap(np.zeros((*input.shape[:-1], side, side), input._array.dtype))
    return placed("DiagEmbed", zeros, lambda a: a.diagonal(offset, -2, -1), input)


@call()
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    require(input.ndim in (1, 2), f"diag(): Supports 1D or 2D tensors. Got {input.ndim}D")
    return diag_embed(input, diagonal) if input.ndim == 1 else input.diagonal(diagonal).clone()


def _triangle(name: str, x: Tensor, keep: Any, diagonal: int) -> Tensor:
    require(x.ndim >= 2, f"{name}: input tensor must have at least 2 dimensions")
    return x.masked_fill(wrap(~keep(np.ones(x.shape[-2:], bool), diagonal)), 0)


@call(in_place=True)
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    return _triangle("tril", input, np.tril, diagonal)


@call(in_place=True)
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    return _triangle("triu", input, np.triu, diagonal)
