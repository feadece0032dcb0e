"""Facts about a tensor, copies of it, and changes of its type."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import DType, Number
from .._core.calls import call
from .._core.checks import axis_of, broadcast_shapes, require
from .._core.tensor import Tensor, record, wrap
from .._core.writing import placed, refuse_overlap, write
from .elementwise import filling, named

method = call(function=False)
NICKNAMES = {each.title.lower(): each for each in dtypes.ALL}  # float, double, long and so on


@method
def size(input: Tensor, dim: int | None = None) -> Any:
    if dim is None:
        return input.shape
    require(input.ndim, f"Dimension specified as {dim} but tensor has no dimensions", IndexError)
    return input.shape[axis_of(dim, input.ndim)]


@call("ndimension", function=False)
def dim(input: Tensor) -> int:
    return input.ndim


@call()
def numel(input: Tensor) -> int:
    return input._array.size


@method
def nelement(input: Tensor) -> int:
    return numel(input)


@call()
def is_floating_point(input: Tensor) -> bool:
    return input.dtype.is_floating_point


@method
def is_contiguous(input: Tensor) -> bool:
    return input._array.flags.c_contiguous


@call()
def detach(input: Tensor) -> Tensor:
    return wrap(input._array, input._writes)


@call()
def clone(input: Tensor) -> Tensor:
    return record("Clone", input._array.copy("K"), (input, lambda g: g))


@method
def contiguous(input: Tensor) -> Tensor:
    if is_contiguous(input):
        return input
    return record("Clone", input._array.copy(), (input, lambda g: g))


@method
def to(
    input: Tensor,
    *targets: Any,
    dtype: DType | None = None,
    device: Any = None,
    copy: bool = False,
    non_blocking: bool = False,
) -> Tensor:
    for target in (device, *targets):
        if isinstance(target, Tensor | DType):
            dtype = target.dtype if isinstance(target, Tensor) else target
        elif isinstance(target, type):
            message = "to() received an invalid combination of arguments - got (type)"
            require(target in dtypes.FROM_PYTHON, message, TypeError)
            dtype = dtypes.FROM_PYTHON[target]
        else:
            dtypes.device(target)
    if dtype in (None, input.dtype) and not copy:
        return input
    array = input._array.astype((dtype or input.dtype).numpy)
    return record("ToCopy", array, (input, lambda g: g))


@method
def type_as(input: Tensor, other: Tensor) -> Tensor:
    return to(input, other)


@method
def cpu(input: Tensor) -> Tensor:
    return input


@call(name="type", function=False)
def _type(input: Tensor, dtype: Any = None) -> Any:
    return (
        to(input, getattr(dtype, "dtype", dtype)) if dtype else f"torch.{input.dtype.title}Tensor"
    )


def _add_cast(name: str, dtype: DType) -> None:
    @call(name=name, function=False)
    def cast(input: Tensor) -> Tensor:
        return to(input, dtype)


for _name, _dtype in NICKNAMES.items():
    _add_cast(_name, _dtype)


@method
def copy_(input: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    refuse_overlap(input, other)
    values = filling(other, input)
    shape = broadcast_shapes(input.shape, values.shape)
    require(
        shape == input.shape,
        f"output with shape {list(input.shape)} doesn't match the broadcast shape {list(shape)}",
    )
    return write(input, named("CopyBackwards", placed("Copy", input, np.asarray, values)))


@method
def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    ndim = getattr(value, "ndim", 0)
    message = f"fill_ only supports 0-dimension value tensor but got tensor with {ndim} dimensions."
    require(not ndim, message)
    return copy_(input, value)


@method
def zero_(input: Tensor) -> Tensor:
    return copy_(input, wrap(0))
