"""Arithmetic and comparisons that have options, or are made of other operations."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Number
from .._core.calls import FUNCTIONS, call
from .._core.checks import require
from .._core.tensor import Tensor
from .choosing import clamp
from .elementwise import KEEPING_TYPE, each, no_rules


def _power(a: Any, b: Any) -> Any:
    return (
        a**b if a.dtype.kind == "f" else np.where(b < 0, (abs(a) == 1) * a ** abs(b), a ** abs(b))
    )


@call(in_place=True)
def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
    other = other if alpha == 1 else other * alpha
    return each("Add", (np.add, lambda g: g, lambda g: g), input, other)


@call("subtract", in_place=True)
def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
    bools = [type(x) is bool or getattr(x, "dtype", 0) is dtypes.boolean for x in (input, other)]
    if all(bools):
        raise RuntimeError(
            "Subtraction, the `-` operator, with two bool tensors is not supported. "
            "Use the `^` or `logical_xor()` operator instead."
        )
    if any(bools):
        raise RuntimeError(
            "Subtraction, the `-` operator, with a bool tensor is not supported. If you are "
            "trying to invert a mask, use the `~` or `logical_not()` operator instead."
        )
    other = other if alpha == 1 else other * alpha
    name = "Sub" if isinstance(input, Tensor) else "RsubBackward1"
    return each(name, (np.subtract, lambda g: g, lambda g: -g), input, other)


@call(method=False)
def rsub(input: Tensor, other: Tensor | Number) -> Tensor:
    return sub(other, input)


@call()
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    message = "heaviside is not yet implemented for tensors with different dtypes."
    require(input.dtype is values.dtype, message)
    row = lambda a, b: np.where(a == 0, b, a > 0), *no_rules("heaviside")
    return each("NotImplemented", row, input, values)


@call("divide", in_place=True)
def div(
    input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None = None
) -> Tensor:
    if rounding_mode == "floor":
        formula = KEEPING_TYPE["floor_divide"][0]
        return each("DivBackward2", (formula, np.zeros_like, np.zeros_like), input, other)
    quotient = FUNCTIONS["true_divide"](input, other)
    return quotient.trunc().to(dtypes.result_type(input, other)) if rounding_mode else quotient


@call(in_place=True)
def pow(input: Tensor | Number, exponent: Tensor | Number) -> Tensor:
    if isinstance(exponent, int) and not dtypes.result_type(input).is_floating_point:
        require(exponent >= 0, "Integers to negative integer powers are not allowed.")
    row = (
        _power,
        lambda g, a, b: np.where(b == 0, 0, g * (b * a ** (b - 1))),
        lambda g, a, b, out: g * np.where((a == 0) & (b >= 0), 0, out * np.log(a)),
    )
    return each("Pow", row, input, exponent)


@call(in_place=True)
def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    return each("Round", (lambda a: a.round(decimals), np.zeros_like), input)


@call(in_place=True)
def lerp(input: Tensor, end: Tensor, weight: Tensor | Number) -> Tensor:
    message = f"expected dtype {input.dtype.in_cpp} for `end` but got dtype {end.dtype.in_cpp}"
    require(input.dtype is end.dtype or not end.ndim, message)
    return input + weight * (end - input)


@call(in_place=True)
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    return input + value * tensor1 * tensor2


@call(in_place=True)
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    return input + value * tensor1 / tensor2


@call(in_place=True)
def logit(input: Tensor, eps: Number | None = None) -> Tensor:
    p = input if eps is None else clamp(input, eps, 1 - eps)
    return (p / (1 - p)).log()


@call()
def isclose(
    input: Tensor, other: Tensor, rtol: Number = 1e-5, atol: Number = 1e-8, equal_nan: bool = False
) -> Tensor:
    require(input.dtype is other.dtype, f"{input.dtype.title} did not match {other.dtype.title}")
    formula = partial(np.isclose, rtol=rtol, atol=atol, equal_nan=equal_nan)
    return each("Isclose", (formula,), input, other)


@call()
def allclose(
    input: Tensor, other: Tensor, rtol: Number = 1e-5, atol: Number = 1e-8, equal_nan: bool = False
) -> bool:
    return bool(isclose(input, other, rtol, atol, equal_nan)._array.all())


@call()
def equal(input: Tensor, other: Tensor) -> bool:
    return np.array_equal(input._array, other._array)


def entr(input: Tensor) -> Tensor:
    row = (
        lambda a: np.where(a == 0, 0, np.where(a < 0, -np.inf, -a * np.log(a))),
        lambda g, a: g * -(1 + np.log(a)),
    )
    return each("SpecialEntr", row, input, to_floats=True)
