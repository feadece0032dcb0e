"""Choose, element by element, between a value and its replacement."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Number, Omitted
from .._core.calls import call
from .._core.checks import broadcast_shapes, require
from .._core.tensor import Tensor
from .elementwise import each, filling, named, reading


@call(in_place=True)
def clamp_min(input: Tensor, min: Tensor | Number) -> Tensor:
    row = np.maximum, lambda g, a, b: np.where(a >= b, g, 0), lambda g, a, b: np.where(a < b, g, 0)
    return each("ClampMin", row, input, min)


@call(in_place=True)
def clamp_max(input: Tensor, max: Tensor | Number) -> Tensor:
    row = np.minimum, lambda g, a, b: np.where(a <= b, g, 0), lambda g, a, b: np.where(a > b, g, 0)
    return each("ClampMax", row, input, max)


@call("clip", in_place=True)
def clamp(
    input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None
) -> Tensor:
    message = "torch.clamp: At least one of 'min' or 'max' must not be None"
    require(min is not None or max is not None, message)
    limits = [limit for limit in (min, max) if limit is not None]
    if len({isinstance(limit, Tensor) and limit.ndim > 0 for limit in limits}) > 1:
        message = "clamp() received an invalid combination of arguments"
        require(all(isinstance(limit, Tensor) for limit in limits), message, TypeError)
    result = input if min is None else clamp_min(input, min)
    return named("ClampBackward1", result if max is None else clamp_max(result, max))


@call(in_place=True)
def nan_to_num(
    input: Tensor,
    nan: Number | None = None,
    posinf: Number | None = None,
    neginf: Number | None = None,
) -> Tensor:
    formula = partial(np.nan_to_num, nan=nan or 0, posinf=posinf, neginf=neginf)
    return each("NanToNum", (formula, lambda g, a: g * np.isfinite(a)), input)


@call(method=False)
def where(
    condition: Tensor,
    input: Tensor | Number | Omitted = None,
    other: Tensor | Number | Omitted = None,
) -> Any:
    if input is None and other is None:
        return condition.nonzero(as_tuple=True)
    message = "where() received an invalid combination of arguments"
    require(input is not None and other is not None, message, TypeError)
    require(
        condition.dtype.name in ("bool", "uint8"),
        "where expected condition to be a boolean tensor, but got a tensor with dtype "
        + condition.dtype.title,
    )
    broadcast_shapes(*(getattr(x, "shape", ()) for x in (condition, input, other)))
    chosen = condition._array
    row = (
        partial(np.where, chosen),
        lambda g: np.where(chosen, g, 0),
        lambda g: np.where(chosen, 0, g),
    )
    return reading(each("Where", row, input, other), condition)


@call(name="where", function=False)
def _where_method(input: Tensor, condition: Tensor, other: Tensor | Number) -> Tensor:
    return where(condition, input, other)


@call(in_place=True)
def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    require(
        mask.dtype is dtypes.boolean,
        f"masked_fill_ only supports boolean masks, but got mask with dtype {mask.dtype.in_cpp}",
    )
    if isinstance(value, Tensor):
        require(
            not value.ndim,
            "masked_fill_ only supports a 0-dimensional value tensor, but got tensor with "
            f"{value.ndim} dimension(s).",
        )
    return named("MaskedFillBackward0", where(mask, filling(value, input), input))
