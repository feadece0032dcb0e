"""The checks of dimensions, shapes and types that many operations share, in PyTorch's words."""

from collections.abc import Sequence
from typing import Any

from .tensor import Tensor


def axis_of(dim: int, ndim: int) -> int:
    """A dimension counted from the front. A single number counts as having one."""
    ndim = ndim or 1
    if not -ndim <= dim < ndim:
        raise IndexError(
            f"Dimension out of range (expected to be in range of [{-ndim}, {ndim - 1}], "
            f"but got {dim})"
        )
    return dim % ndim


def axes_of(dims: int | Sequence[int] | None, ndim: int) -> tuple[int, ...]:
    """The dimensions to reduce, where naming none means all."""
    dims = [dims] if isinstance(dims, int) else dims or range(ndim)
    axes = [axis_of(dim, ndim) for dim in dims]
    for axis in axes:
        if axes.count(axis) > 1:
            raise RuntimeError(f"dim {axis} appears multiple times in the list of dims")
    return tuple(axes) if ndim else ()


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    result = tuple(shapes[0])
    for shape in shapes[1:]:
        ndim = max(len(result), len(shape))
        a, b = ([1] * (ndim - len(each)) + list(each) for each in (result, shape))
        for axis in reversed(range(ndim)):
            if a[axis] != b[axis] and 1 not in (a[axis], b[axis]):
                raise RuntimeError(
                    f"The size of tensor a ({a[axis]}) must match the size of tensor b "
                    f"({b[axis]}) at non-singleton dimension {axis}"
                )
        result = tuple(n if m == 1 else m for m, n in zip(a, b, strict=True))
    return result


def require(condition: Any, message: str, error: type[Exception] = RuntimeError) -> None:
    if not condition:
        raise error(message)


def require_floats(x: Tensor, kernel: str) -> None:
    if not x.dtype.is_floating_point:
        raise NotImplementedError(f"\"{kernel}\" not implemented for '{x.dtype.title}'")


def require_fits(value: Any, x: Tensor) -> None:
    """Refuse to put such a number as infinity among whole numbers."""
    limit = {"float32": 3.4028235e38, "float16": 65504, "int64": 2**63}.get(x.dtype.name)
    is_special = x.dtype.is_floating_point and not abs(value) < float("inf")
    if limit and not abs(value) <= limit and not is_special:
        name = "int64_t" if x.dtype.name == "int64" else x.dtype.in_cpp
        raise RuntimeError(f"value cannot be converted to type {name} without overflow")
