"""Operations on each element, as tables of a formula and its rules.

A rule takes the result's gradient ``g`` and whichever of ``a``, ``b`` and ``out`` it names. Those
are the tensors that must not change before the backward pass.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Number
from .._core.calls import call
from .._core.checks import broadcast_shapes, require, require_fits
from .._core.graph import Saved
from .._core.tensor import Tensor, record, wrap

_erf = np.vectorize(math.erf, otypes=[float])


def _share(a: Any, b: Any) -> Any:
    """How much of a maximum's gradient goes to ``a``. A tie splits it."""
    return np.where(a == b, 0.5, ~(a < b))


def _divisor(b: Any) -> Any:
    require(b.dtype.kind == "f" or b.all(), "ZeroDivisionError")
    return b


def no_rules(name: str) -> tuple[Callable[..., Any], ...]:
    def rule(g: Any) -> Any:
        raise RuntimeError(f"derivative for aten::{name} is not implemented")

    return rule, rule


# These turn whole numbers into floats. Each row has the names, the formula, and the rules.
TO_FLOATS: dict[str, tuple[Callable[..., Any], ...]] = {
    "exp": (np.exp, lambda g, out: g * out),
    "exp2": (np.exp2, lambda g, out: g * out * math.log(2)),
    "expm1": (np.expm1, lambda g, out: g * (out + 1)),
    "log": (np.log, lambda g, a: g / a),
    "log2": (np.log2, lambda g, a: g / (a * math.log(2))),
    "log10": (np.log10, lambda g, a: g / (a * math.log(10))),
    "log1p": (np.log1p, lambda g, a: g / (a + 1)),
    "sqrt": (np.sqrt, lambda g, out: g / (2 * out)),
    "rsqrt": (lambda a: 1 / np.sqrt(a), lambda g, out: -0.5 * g * out**3),
    "reciprocal": (np.reciprocal, lambda g, out: -g * out**2),
    "sin": (np.sin, lambda g, a: g * np.cos(a)),
    "cos": (np.cos, lambda g, a: -g * np.sin(a)),
    "tan": (np.tan, lambda g, out: g * (1 + out**2)),
    "atan arctan": (np.arctan, lambda g, a: g / (1 + a**2)),
    "sinh": (np.sinh, lambda g, a: g * np.cosh(a)),
    "cosh": (np.cosh, lambda g, a: g * np.sinh(a)),
    "tanh": (np.tanh, lambda g, out: g * (1 - out**2)),
    "sigmoid": (lambda a: 1 / (1 + np.exp(-a)), lambda g, out: g * (1 - out) * out),
    "erf": (lambda a: _erf(a).astype(a.dtype), lambda g, a: g * np.exp(-a * a) * 2 / math.pi**0.5),
    "true_divide": (np.divide, lambda g, b: g / b, lambda g, a, b: -g * (a / b / b)),
    "xlogy": (
        lambda a, b: np.where((a == 0) & ~np.isnan(b), 0, a * np.log(b)),
        lambda g, a, b: np.where((a == 0) & (b <= 0), 0, g * np.log(b)),
        lambda g, a, b: g * a / b,
    ),
    "logaddexp": (
        np.logaddexp,
        lambda g, a, b: g / (1 + np.exp(b - a)),
        lambda g, a, b: g / (1 + np.exp(a - b)),
    ),
}
KEEPING_TYPE: dict[str, tuple[Callable[..., Any], ...]] = {
    "neg negative": (np.negative, lambda g: -g),
    "abs absolute": (lambda a: np.abs(-a), lambda g, a: g * np.sign(a)),  # the minus refuses bools
    "square": (
        lambda a: np.square(a.astype(np.int64) if a.dtype == bool else a),
        lambda g, a: g * 2 * a,
    ),
    "relu": (lambda a: np.maximum(a, 0), lambda g, out: np.where(out <= 0, 0, g)),
    "sign sgn": (lambda a: ((a > 0) * 1 - (a < 0)).astype(a.dtype), np.zeros_like),
    "floor": (np.floor, np.zeros_like),
    "ceil": (np.ceil, np.zeros_like),
    "trunc": (np.trunc, np.zeros_like),
    "mul multiply": (np.multiply, lambda g, b: g * b, lambda g, a: g * a),
    "remainder": (lambda a, b: a % _divisor(b), lambda g: g, lambda g, a, b: -g * (a // b)),
    "floor_divide": (lambda a, b: a // _divisor(b), *no_rules("floor_divide")),
    "maximum": (np.maximum, lambda g, a, b: g * _share(a, b), lambda g, a, b: g * _share(b, a)),
    "minimum": (np.minimum, lambda g, a, b: g * _share(b, a), lambda g, a, b: g * _share(a, b)),
}
WITHOUT_GRADIENT: dict[str, np.ufunc] = {
    "eq": np.equal,
    "ne not_equal": np.not_equal,
    "lt less": np.less,
    "le less_equal": np.less_equal,
    "gt greater": np.greater,
    "ge greater_equal": np.greater_equal,
    **{name: getattr(np, name) for name in ("isnan", "isinf", "isfinite", "bitwise_not")},
    **{f"logical_{name}": getattr(np, f"logical_{name}") for name in ("and", "or", "xor", "not")},
    **{f"bitwise_{name}": getattr(np, f"bitwise_{name}") for name in ("and", "or", "xor")},
}
NO_NUMBERS = ("maximum", "minimum", "logaddexp", "logical_and", "logical_or", "logical_xor")
NEVER_IN_PLACE = ("maximum", "minimum", "logaddexp", "isnan", "isinf", "isfinite")
NEED_A_TENSOR = ("Pow", "Xlogy", "Remainder")
NODE_NAMES = {"true_divide": "Div", "square": "Pow"}
NOT_FOR_BOOLS = {
    "Neg": "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to "
    "invert a mask, use the `~` or `logical_not()` operator instead.",
    "Relu": "Boolean inputs not supported for relu",
}


def each(name: str, row: tuple, *operands: Any, to_floats: bool = False) -> Tensor:
    """Apply a row of a table to operands, after giving them one type."""
    formula, *rules = row
    if name in NEED_A_TENSOR and not any(isinstance(x, Tensor) for x in operands):
        raise TypeError(f"{name.lower()}() received an invalid combination of arguments")
    dtype = dtypes.result_type(*operands)
    if to_floats and not dtype.is_floating_point:
        dtype = dtypes.float32
    if dtype is dtypes.boolean and name in NOT_FOR_BOOLS:
        raise RuntimeError(NOT_FOR_BOOLS[name])
    arrays = [np.asarray(getattr(x, "_array", x)).astype(dtype.numpy, copy=False) for x in operands]
    try:
        result = formula(*arrays)
    except ValueError:
        broadcast_shapes(*[array.shape for array in arrays])
        raise
    except TypeError:
        kernel = f"{name.lower()}_cpu"
        raise NotImplementedError(f"\"{kernel}\" not implemented for '{dtype.title}'") from None
    inputs, reads = [], []
    for operand, rule in zip(operands, rules, strict=False):
        if isinstance(operand, Tensor) and operand._node:
            values = dict(zip("ab", arrays, strict=False), out=result)
            tensors = dict(zip("ab", operands, strict=False), out="out")
            named = rule.__code__.co_varnames[1:] if hasattr(rule, "__code__") else ()
            inputs.append((operand, partial(rule, **{key: values[key] for key in named})))
            reads += [tensors[key] for key in named]
    return record(name, result, *inputs, reads=tuple(reads)) if inputs else wrap(result)


def _register(names: str, row: tuple, n_operands: int, to_floats: bool = False) -> None:
    name, *aliases = names.split()
    node = NODE_NAMES.get(name, name.capitalize())

    def unary(input: Tensor) -> Tensor:
        return each(node, row, input, to_floats=to_floats)

    def binary(input: Tensor | Number, other: Tensor | Number) -> Tensor:
        return each(node, row, input, other, to_floats=to_floats)

    operation = unary if n_operands == 1 else binary
    if name in NO_NUMBERS:
        operation.__annotations__["other"] = "Tensor"
    if name in NO_NUMBERS or names in WITHOUT_GRADIENT:
        operation.__annotations__["input"] = "Tensor"
    call(*aliases, name=name, in_place=name not in NEVER_IN_PLACE)(operation)


for _names, _row in (TO_FLOATS | KEEPING_TYPE).items():
    _register(_names, _row, len(_row) - 1, to_floats=_names in TO_FLOATS)
for _names, _formula in WITHOUT_GRADIENT.items():
    _register(_names, (_formula,), _formula.nin)


def filling(value: Tensor | Number, x: Tensor) -> Tensor:
    """A value to put into ``x``, in its type."""
    if isinstance(value, Tensor):
        return value.to(x.dtype)
    require_fits(value, x)
    return wrap(np.array(value).astype(x._array.dtype))


def named(name: str, result: Tensor) -> Tensor:
    """Give the last step of an operation made of several the name that PyTorch prints."""
    if result.grad_fn:
        result.grad_fn._name = name
    return result


def reading(result: Tensor, x: Tensor) -> Tensor:
    """Note that the rules behind ``result`` read ``x`` too."""
    if result._node and result._node.saved is not None:
        result._node.saved.append(Saved(x, x._version))
    return result
