"""Sums, means and the like, over some dimensions or running along one."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import DType, Ints, Number, Omitted
from .._core.calls import call
from .._core.checks import axes_of, axis_of, require, require_floats
from .._core.missing import MissingCall
from .._core.tensor import Tensor, record, wrap
from .elementwise import named


def reduced(
    name: str,
    x: Tensor,
    dim: Ints | None,
    keepdim: bool,
    formula: Callable[..., Any],
    rule: Callable[..., Any],
    reads: tuple = (),
) -> Tensor:
    """Reduce with ``formula(a, axes)``. It and ``rule(g, a, out, axes)`` keep every dimension."""
    a, axes = x._array, axes_of(dim, x.ndim)
    out = np.asarray(formula(a, axes)).astype(a.dtype, copy=False)

    def spread(g: np.ndarray) -> np.ndarray:
        return np.broadcast_to(rule(g.reshape(out.shape), a, out, axes), a.shape)

    return record(name, out if keepdim else out.squeeze(axes), (x, spread), reads=reads)


def _total(a: np.ndarray, axes: Any) -> np.ndarray:
    return np.add.reduce(a, axes, keepdims=True)


def _count(a: np.ndarray, axes: tuple[int, ...]) -> int:
    return math.prod([a.shape[axis] for axis in axes])


def _average(a: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    return _total(a, axes) / _count(a, axes)


def _widened(x: Tensor, dtype: DType | None) -> Tensor:
    """Whole numbers and truth values add up as int64."""
    if dtype is None and x._array.dtype.kind == "f":
        return x
    return x.to(dtype or dtypes.int64)


@call()
def sum(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    name = "Sum" if dim is None else "SumBackward1"
    return reduced(name, _widened(input, dtype), dim, keepdim, _total, lambda g, *_: g)


@call()
def mean(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: DType | None = None
) -> Tensor:
    x = input.to(dtype) if dtype else input
    require(
        x.dtype.is_floating_point,
        "mean(): could not infer output dtype. Input dtype must be either a floating point or "
        f"complex dtype. Got: {x.dtype.title}",
    )
    name = "Mean" if dim is None else "MeanBackward1"
    return reduced(name, x, dim, keepdim, _average, lambda g, a, _, axes: g / _count(a, axes))


@call()
def nansum(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
    return sum(input.masked_fill(input.isnan(), 0), dim, keepdim)


@call()
def nanmean(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
    message = "nanmean(): expected input to have floating point or complex dtype but got "
    require(input.dtype.is_floating_point, message + input.dtype.title)
    return nansum(input, dim, keepdim) / sum(~input.isnan(), dim, keepdim)


@call()
def count_nonzero(input: Tensor, dim: Ints | None = None) -> Tensor:
    return sum(input != 0, dim)


@call()
def prod(input: Tensor, dim: int | Omitted = None, keepdim: bool = False) -> Tensor:
    def rule(g: Any, a: Any, out: Any, axes: Any) -> Any:
        """The product of the other elements, without dividing by a zero."""
        filled = np.where(a == 0, 1, a)
        other_zeros = _total(a == 0, axes) - (a == 0)
        return g * (other_zeros == 0) * filled.prod(axes, keepdims=True) / filled

    x = _widened(input, None)
    return reduced("Prod", x, dim, keepdim, lambda a, i: a.prod(i, keepdims=True), rule, (x, "out"))


def _logsumexp(a: np.ndarray, axes: Any) -> np.ndarray:
    top = a.max(axes, keepdims=True, initial=-np.inf)
    top = np.where(np.isinf(top), 0, top)
    return np.log(_total(np.exp(a - top), axes)) + top


@call()
def logsumexp(input: Tensor, dim: Ints, keepdim: bool = False) -> Tensor:
    def rule(g: Any, a: Any, out: Any, axes: Any) -> Any:
        return g * np.exp(a - out)

    x = input if input.dtype.is_floating_point else input.float()
    return reduced("Logsumexp", x, dim, keepdim, _logsumexp, rule, (x, "out"))


def _spread(
    name: str, x: Tensor, dim: Any, unbiased: Any, keepdim: bool, correction: Any
) -> Tensor:
    if isinstance(dim, bool):  # as in x.var(False)
        dim, unbiased = None, dim
    message = f"{name.lower()}() received an invalid combination of arguments"
    require(unbiased is None or correction is None, message, TypeError)
    correction = (unbiased is not False) if correction is None else correction
    divisor = builtins.max(0, _count(x._array, axes_of(dim, x.ndim)) - correction)

    def formula(a: Any, axes: Any) -> Any:
        a = a.astype(float)
        variance = _total((a - _average(a, axes)) ** 2, axes) / divisor
        return np.sqrt(variance) if name == "Std" else variance

    def rule(g: Any, a: Any, out: Any, axes: Any) -> Any:
        g = np.where(out == 0, 0, g / (2 * out)) if name == "Std" else g
        return 2 * g * (a - _average(a, axes)) / divisor

    return reduced(name, x, dim, keepdim, formula, rule, (x, "out") if name == "Std" else (x,))


def _add_spread(name: str) -> None:
    @call(name=name, method=not name.endswith("_mean"))
    def operation(
        input: Tensor,
        dim: Ints | bool | None = None,
        unbiased: bool | Omitted = None,
        keepdim: bool = False,
        *,
        correction: Number | None = None,
    ) -> Any:
        who = name if name.endswith("_mean") else "std and var"
        require(
            input.dtype.is_floating_point, f"{who} only support floating point and complex dtypes"
        )
        spread = _spread(name[:3].title(), input, dim, unbiased, keepdim, correction)
        if name.endswith("_mean"):
            return spread, mean(input, None if isinstance(dim, bool) else dim, keepdim)
        return spread


for _name in ("var", "std", "var_mean", "std_mean"):
    _add_spread(_name)


def _add_logical(name: str) -> None:
    @call(name=name)
    def operation(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
        return wrap(getattr(np, name)(input._array, axes_of(dim, input.ndim), keepdims=keepdim))


_add_logical("all")
_add_logical("any")


def vector_norm(
    x: Tensor, ord: Number = 2, dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    require(
        x.dtype.is_floating_point,
        "linalg.vector_norm: Expected a floating point or complex tensor as input. Got "
        + x.dtype.title,
    )
    if ord == 0:
        return sum(x != 0, dim, keepdim).to(x)
    if math.isinf(ord):
        return (x.abs().amax if ord > 0 else x.abs().amin)(() if dim is None else dim, keepdim)

    def formula(a: Any, axes: Any) -> Any:
        return _total(abs(a) ** ord, axes) ** (1 / ord)

    def rule(g: Any, a: Any, out: Any, axes: Any) -> Any:
        return np.where(a == 0, 0, g * np.sign(a) * (abs(a) / out) ** (ord - 1))

    return reduced("LinalgVectorNorm", x, dim, keepdim, formula, rule, (x, "out"))


@call()
def norm(
    input: Tensor, p: Number | str | None = "fro", dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    if p == "nuc":
        raise MissingCall("torch.norm(p='nuc')")
    return vector_norm(input, 2 if p is None or isinstance(p, str) else p, dim, keepdim)


@call()
def dist(input: Tensor, other: Tensor, p: Number = 2) -> Tensor:
    return vector_norm(input - other, p)


def linalg_norm(
    input: Tensor, ord: Number | str | None = None, dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    if ord not in (None, "fro") and len(axes_of(dim, input.ndim)) > 1:
        raise MissingCall("torch.linalg.matrix_norm")
    return norm(input, ord, dim, keepdim)


@call(in_place=True)
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    x, axis = _widened(input, dtype), axis_of(dim, input.ndim)
    wide = float if x.dtype.is_floating_point else np.int64  # PyTorch adds up in 64 bits
    totals = x._array.cumsum(axis, wide).astype(x._array.dtype, order="C").reshape(x.shape)
    return record(
        "Cumsum", totals, (x, lambda g: np.flip(np.flip(np.atleast_1d(g), axis).cumsum(axis), axis))
    )


@call()
def cumprod(input: Tensor, dim: int) -> Tensor:
    x, axis = _widened(input, None), axis_of(dim, input.ndim)
    result = x.clone()
    for place in range(1, x.shape[axis] if x.ndim else 0):
        result.select(axis, place).copy_(
            result.select(axis, place - 1).clone() * x.select(axis, place)
        )
    return named("CumprodBackward0", result)


def _shifted(x: Tensor, dim: int, kernel: str) -> tuple[np.ndarray, tuple[int, ...]]:
    axes = axes_of(dim, x.ndim)
    is_last = axes == (x.ndim - 1,)
    require_floats(x, f"{kernel}_lastdim_kernel_impl" if is_last else f"{kernel}_kernel_impl")
    return np.array(x._array - x._array.max(axes, keepdims=True, initial=-np.inf), order="C"), axes


@call()
def softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    x = input.to(dtype) if dtype else input
    shifted, axes = _shifted(x, dim, "softmax")
    p = np.exp(shifted) / _total(np.exp(shifted), axes)
    return record("Softmax", p, (x, lambda g: p * (g - _total(g * p, axes))), reads=("out",))


@call()
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None) -> Tensor:
    x = input.to(dtype) if dtype else input
    shifted, axes = _shifted(x, dim, "log_softmax")
    out = shifted - np.log(_total(np.exp(shifted), axes))
    return record(
        "LogSoftmax", out, (x, lambda g: g - np.exp(out) * _total(g, axes)), reads=("out",)
    )
