"""Join tensors into one, and cut one into views."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Ints, Tensors
from .._core.calls import call
from .._core.checks import axis_of, broadcast_shapes, require
from .._core.tensor import Tensor, record, viewed

function = call(method=False)


def _along(axis: int, place: int | slice) -> Any:
    return itemgetter((*[slice(None)] * axis, place, ...))


@call("concat", "concatenate", method=False)
def cat(tensors: Tensors, dim: int = 0) -> Tensor:
    require(tensors, "torch.cat(): expected a non-empty list of Tensors", ValueError)
    for place, x in enumerate(tensors):
        require(x.ndim, f"zero-dimensional tensor (at position {place}) cannot be concatenated")
    # An empty list of numbers joins anything, so that a loop can start from torch.tensor([]).
    parts = {i: x for i, x in enumerate(tensors) if x.shape != (0,)} or {0: tensors[0]}
    first = next(iter(parts.values()))
    axis = axis_of(dim, first.ndim)
    for place, x in parts.items():
        message = f"Tensors must have same number of dimensions: got {first.ndim} and {x.ndim}"
        require(x.ndim == first.ndim, message)
        for other, (wanted, found) in enumerate(zip(first.shape, x.shape, strict=True)):
            require(
                other == axis or wanted == found,
                f"Sizes of tensors must match except in dimension {axis}. Expected size {wanted} "
                f"but got size {found} for tensor number {place} in the list.",
            )
    dtype = reduce(dtypes.promote_types, [x.dtype for x in tensors])
    arrays = [x._array for x in parts.values()]
    ends = pairwise(accumulate([array.shape[axis] for array in arrays], initial=0))
    rules = [_along(axis, slice(*each)) for each in ends]
    joined = np.concatenate(arrays, axis).astype(dtype.numpy, order="C")
    return record("Cat", joined, *zip(parts.values(), rules, strict=True))


@function
def stack(tensors: Tensors, dim: int = 0) -> Tensor:
    require(tensors, "stack expects a non-empty TensorList")
    axis = axis_of(dim, tensors[0].ndim + 1)
    for place, x in enumerate(tensors):
        require(
            x.shape == tensors[0].shape,
            f"stack expects each tensor to be equal size, but got {list(tensors[0].shape)} at "
            f"entry 0 and {list(x.shape)} at entry {place}",
        )
    dtype = reduce(dtypes.promote_types, [x.dtype for x in tensors])
    joined = np.stack([x._array for x in tensors], axis).astype(dtype.numpy, order="C")
    return record("Stack", joined, *[(x, _along(axis, i)) for i, x in enumerate(tensors)])


@function
def atleast_1d(input: Tensor) -> Tensor:
    return input if input.ndim else input[None]


@function
def atleast_2d(input: Tensor) -> Tensor:
    return input if input.ndim > 1 else input.reshape(1, -1)


@function
def hstack(tensors: Tensors) -> Tensor:
    return cat([atleast_1d(x) for x in tensors], int(bool(tensors) and tensors[0].ndim > 1))


@call("row_stack", method=False)
def vstack(tensors: Tensors) -> Tensor:
    return cat([atleast_2d(x) for x in tensors])


@function
def dstack(tensors: Tensors) -> Tensor:
    return cat([x if x.ndim > 2 else atleast_2d(x)[..., None] for x in tensors], 2)


@function
def column_stack(tensors: Tensors) -> Tensor:
    return cat([x if x.ndim > 1 else x.reshape(-1, 1) for x in tensors], 1)


@function
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    shape = broadcast_shapes(*[x.shape for x in tensors])
    return tuple(x.expand(shape) for x in tensors)


def _pieces(name: str, x: Tensor, axis: int, places: Sequence[Any]) -> tuple[Tensor, ...]:
    moves = enumerate([_along(axis, place) for place in places])
    return tuple([viewed(name, x, move, f"Output {number} of {name}") for number, move in moves])


def _slices(sizes: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


@call()
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    return _pieces("Unbind", input, axis_of(dim, input.ndim), range(input.size(dim)))


@call(function=False, name="split")
def _split(x: Tensor, split_size: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    require(x.ndim, "split expects at least a 1-dimensional tensor")
    axis, sizes = axis_of(dim, x.ndim), split_size
    total = x._array.shape[axis]
    if isinstance(sizes, int):
        message = (
            f"split_size can only be 0 if dimension size is 0, but got dimension size of {total}"
        )
        require(sizes > 0 or not total, message)
        starts = range(0, total or 1, sizes or 1)
        return _pieces("Split", x, axis, [slice(start, start + sizes) for start in starts])
    require(
        sum(sizes) == total,
        f"split_with_sizes expects split_sizes to sum exactly to {total} (input tensor's size at "
        f"dimension {dim}), but got split_sizes={list(sizes)}",
    )
    return _pieces("SplitWithSizes", x, axis, _slices(sizes))


@function
def split(tensor: Tensor, split_size_or_sections: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    return _split(tensor, split_size_or_sections, dim)


@call()
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    require(input.ndim, "chunk expects at least a 1-dimensional tensor")
    require(chunks > 0, f"chunk expects `chunks` to be greater than 0, got: {chunks}")
    return _split(input, -(-input.size(dim) // chunks), dim)


@call()
def tensor_split(input: Tensor, sections: Ints | Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    if isinstance(sections, Tensor):
        return tensor_split(input, sections.tolist(), dim)
    axis, total = axis_of(dim, input.ndim), input.size(dim)
    if isinstance(sections, int):
        require(sections > 0, f"number of sections must be larger than 0, got {sections}")
        places = _slices([total // sections + (i < total % sections) for i in range(sections)])
    else:
        places = [slice(*ends) for ends in pairwise([0, *sections, total])]
    return tuple(viewed("Slice", input, _along(axis, place)) for place in places)


def _split_evenly(name: str, x: Tensor, sections: Ints, dim: int) -> tuple[Tensor, ...]:
    require(
        not isinstance(sections, int) or (sections and x.size(dim) % sections == 0),
        f"torch.{name} attempted to split along dimension {dim}, but the size of the dimension "
        f"{x.size(dim)} is not divisible by the split_size {sections}!",
    )
    return tensor_split(x, sections, dim)


@call()
def hsplit(input: Tensor, sections: Ints) -> tuple[Tensor, ...]:
    return _split_evenly("hsplit", input, sections, int(input.ndim > 1))


@call()
def vsplit(input: Tensor, sections: Ints) -> tuple[Tensor, ...]:
    message = "torch.vsplit requires a tensor with at least 2 dimension, but got a tensor with"
    require(input.ndim > 1, f"{message} {input.ndim} dimensions!")
    return _split_evenly("vsplit", input, sections, 0)


@call()
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    total = input.size(dim)
    start += total * (start < 0)
    message = f"start ({start}) + length ({length}) exceeds dimension size ({total})."
    require(start + length <= total, message)
    return viewed("Slice", input, _along(axis_of(dim, input.ndim), slice(start, start + length)))


@call()
def select(input: Tensor, dim: int, index: int) -> Tensor:
    axis, total = axis_of(dim, input.ndim), input.size(dim)
    message = f"select(): index {index} out of range for tensor of size {list(input.shape)}"
    require(-total <= index < total, f"{message} at dimension {axis}", IndexError)
    return viewed("Select", input, _along(axis, index))


@call()
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    require(input.ndim, "diff expects input to be at least one-dimensional")
    x = cat([each for each in (prepend, input, append) if each is not None], dim)
    for _ in range(n):
        later, earlier = (_along(axis_of(dim, x.ndim), s)(x) for s in (slice(1, None), slice(-1)))
        x = later ^ earlier if x.dtype is dtypes.boolean else later - earlier
    return x
