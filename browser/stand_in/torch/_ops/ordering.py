"""Largest and smallest, sorting and searching."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Ints, Number, Omitted
from .._core.calls import call
from .._core.checks import axes_of, axis_of, require
from .._core.tensor import Tensor, moved, wrap
from .joining import stack
from .reducing import reduced


class _ShortName(type):
    """Python's errors give a class's full name, as they do for PyTorch's. The class gives less."""

    def __getattribute__(cls, name: str) -> Any:
        found = super().__getattribute__(name)
        return found.rpartition(".")[2] if name == "__name__" else found


class _Pair(tuple, metaclass=_ShortName):
    values = property(lambda self: self[0])
    indices = property(lambda self: self[1])

    def __repr__(self) -> str:
        return (
            f"torch.return_types.{type(self).__name__}(\nvalues={self[0]!r},\nindices={self[1]!r})"
        )


RETURN_TYPES = {
    name: _ShortName(f"torch.return_types.{name}", (_Pair,), {"__module__": "torch.return_types"})
    for name in ("max", "min", "sort", "topk", "kthvalue", "median")
}


def _pair(name: str, x: Tensor, axis: int, order: np.ndarray, keepdim: bool = True) -> Any:
    """The elements at these positions along an axis, and the positions."""

    def shaped(a: np.ndarray) -> np.ndarray:
        return a if keepdim and x.ndim else a.squeeze(axis)

    values = moved(
        name.title(), x, lambda a: shaped(np.take_along_axis(np.atleast_1d(a), order, axis))
    )
    return RETURN_TYPES[name]((values, wrap(shaped(order).astype(np.int64, order="C"))))


def _refuse_empty(name: str, x: Tensor, dim: Ints | None) -> None:
    if not x._array.size:
        require(
            dim is not None and dim != (),
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. Specify "
            "the reduction dim with the 'dim' argument.",
        )
        for axis in axes_of(dim, x.ndim):
            message = f"{name}(): Expected reduction dim {axis} to have non-zero size."
            require(x.shape[axis], message, IndexError)


def _add_extremes(name: str) -> None:
    """Register ``max``, ``amax`` and ``argmax``, or the same for ``min``."""

    def shared_among_ties(g: Any, a: Any, out: Any, axes: Any) -> Any:
        return g / (a == out).sum(axes, keepdims=True) * (a == out)

    def formula(a: np.ndarray, axes: Any) -> Any:
        return getattr(a, name)(axes, keepdims=True)

    @call(name=f"a{name}")
    def values(input: Tensor, dim: Ints | None = (), keepdim: bool = False) -> Tensor:
        _refuse_empty(f"a{name}", input, dim)
        return reduced(f"A{name}", input, dim, keepdim, formula, shared_among_ties, (input, "out"))

    @call(name=f"arg{name}")
    def positions(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
        require(input.dtype is not dtypes.boolean, f"arg{name}(): does not support bool input")
        _refuse_empty(f"arg{name}", input, dim)
        axis = None if dim is None else axis_of(dim, input.ndim)
        found = getattr(input._array, f"arg{name}")(axis, keepdims=keepdim)
        return wrap(np.asarray(found, np.int64))

    @call(name=name)
    def both(
        input: Tensor,
        dim: int | Tensor | Omitted = None,
        keepdim: bool | Omitted = None,
        *,
        other: Tensor | None = None,
    ) -> Any:
        message = f"{name}() received an invalid combination of arguments"
        require(keepdim is None or isinstance(dim, int), message, TypeError)
        if isinstance(dim, Tensor) or other is not None:
            return getattr(input, f"{name}imum")(dim if other is None else other)
        _refuse_empty(name, input, dim)
        if dim is None:
            node = f"{name.title()}Backward1"
            return reduced(node, input, None, False, formula, shared_among_ties, (input, "out"))
        axis = axis_of(dim, input.ndim)
        order = getattr(np.atleast_1d(input._array), f"arg{name}")(axis, keepdims=True)
        return _pair(name, input, axis, order, bool(keepdim))


_add_extremes("max")
_add_extremes("min")


def _order(x: Tensor, dim: int, descending: bool) -> tuple[int, np.ndarray]:
    """The axis, and the positions that sort it. Equal elements keep their order."""
    axis, a = axis_of(dim, x.ndim), np.atleast_1d(x._array)
    if not descending:
        return axis, a.argsort(axis, stable=True)
    return axis, a.shape[axis] - 1 - np.flip(np.flip(a, axis).argsort(axis, stable=True), axis)


@call()
def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return _pair("sort", input, *_order(input, dim, descending))


@call()
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor:
    return sort(input.detach(), dim, descending).indices


@call()
def msort(input: Tensor) -> Tensor:
    return sort(input, 0).values


@call()
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    require(input.dtype is not dtypes.boolean, "topk does not support bool dtypes on CPU")
    axis, order = _order(input, dim, largest)
    require(0 <= k <= order.shape[axis], "selected index k out of range")
    return _pair("topk", input, axis, order.take(np.arange(k), axis))


@call()
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> Any:
    axis, order = _order(input, dim, False)
    message = f"kthvalue(): selected number k out of range for dimension {axis}"
    require(1 <= k <= order.shape[axis], message)
    return _pair("kthvalue", input, axis, order.take([k - 1], axis), keepdim)


@call()
def median(input: Tensor, dim: int | Omitted = None, keepdim: bool = False) -> Any:
    if dim is None:
        return median(input.flatten(), 0).values
    axis, order = _order(input, dim, False)
    return _pair("median", input, axis, order.take([(order.shape[axis] - 1) // 2], axis), keepdim)


@call()
def quantile(
    input: Tensor, q: Tensor | Number, dim: int | None = None, keepdim: bool = False
) -> Tensor:
    message = "quantile() input tensor must be either float or double dtype"
    require(input.dtype.is_floating_point, message)
    if isinstance(q, Tensor) and q.ndim:
        return stack([quantile(input, each, dim, keepdim) for each in q])
    require(0 <= q <= 1, f"quantile() q must be in the range [0, 1] but got {float(q):g}")
    axes = axes_of(dim, input.ndim)
    ranked = sort(input.flatten() if dim is None or not axes else input.movedim(dim, -1)).values
    rank = float(q) * (ranked.size(-1) - 1)
    result = ranked[..., math.floor(rank)].lerp(ranked[..., math.ceil(rank)], rank % 1)
    kept = [1 if axis in axes else size for axis, size in enumerate(input.shape)]
    return result.reshape(kept) if keepdim else result


@call(method=False)
def searchsorted(
    sorted_sequence: Tensor, input: Tensor | Number, *, right: bool = False, side: str | None = None
) -> Tensor:
    edges, values = sorted_sequence._array, np.asarray(getattr(input, "_array", input))
    edges = edges[..., None, :] if edges.ndim > 1 else edges
    passed = edges <= values[..., None] if right or side == "right" else edges < values[..., None]
    return wrap(passed.sum(-1, np.int64))


@call(method=False)
def bucketize(input: Tensor | Number, boundaries: Tensor, *, right: bool = False) -> Tensor:
    message = f"boundaries tensor must be 1 dimension, but got dim({boundaries.ndim})"
    require(boundaries.ndim == 1, message)
    return searchsorted(boundaries, input, right=right)


@call()
def unique(
    input: Tensor, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    values, inverse, counts = np.unique(input._array, return_inverse=True, return_counts=True)
    extras = [inverse] * return_inverse + [counts] * return_counts
    return (wrap(values), *[wrap(x.astype(np.int64)) for x in extras]) if extras else wrap(values)


@call()
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    is_valid = input.ndim == 1 and input.dtype.kind == dtypes.INTEGER and (input._array >= 0).all()
    require(is_valid, "bincount only supports 1-d non-negative integral inputs.")
    counts = np.bincount(input._array.astype(np.intp), getattr(weights, "_array", None), minlength)
    return wrap(counts).to(dtypes.int64 if weights is None else weights.dtype)


@call(method=False)
def isin(elements: Tensor | Number, test_elements: Tensor | Number) -> Tensor:
    values, wanted = (np.asarray(getattr(x, "_array", x)) for x in (elements, test_elements))
    return wrap(np.isin(values, wanted))
