"""Activation functions."""

from __future__ import annotations

import math
from typing import Any

from ..._core.calls import functions
from ..._core.checks import axis_of, require
from ..._core.tensor import Tensor
from ..._ops.elementwise import named


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return input.relu_() if inplace else functions.relu(input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return functions.where(input > 0, input, input * negative_slope)


def elu(input: Tensor, alpha: float = 1.0) -> Tensor:
    return functions.where(input > 0, input, alpha * input.clamp_max(0).expm1())


def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    clamped = functions.clamp(input, min_val, max_val)
    return functions.where((min_val < input) & (input < max_val), input, clamped.detach())


def relu6(input: Tensor) -> Tensor:
    return hardtanh(input, 0, 6)


def hardsigmoid(input: Tensor) -> Tensor:
    return relu6(input + 3) / 6


def sigmoid(input: Tensor) -> Tensor:
    return input.sigmoid()


def tanh(input: Tensor) -> Tensor:
    return input.tanh()


def silu(input: Tensor) -> Tensor:
    return functions.sigmoid(input) * input


def gelu(input: Tensor) -> Tensor:
    return input * (1 + functions.erf(input / math.sqrt(2))) / 2


def softplus(input: Tensor, beta: float = 1.0) -> Tensor:
    return functions.logaddexp(input * beta, functions.zeros_like(input)) / beta


def logsigmoid(input: Tensor) -> Tensor:
    return -softplus(-input)


def _guessed(dim: int | None, x: Tensor) -> int:
    return int(x.dim() not in (0, 1, 3)) if dim is None else dim


def softmax(input: Tensor, dim: int | None = None, *, dtype: Any = None) -> Tensor:
    return input.softmax(_guessed(dim, input), dtype)


def log_softmax(input: Tensor, dim: int | None = None, *, dtype: Any = None) -> Tensor:
    return input.log_softmax(_guessed(dim, input), dtype)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    size, axis = input.size(dim), axis_of(dim, input.ndim)
    require(size % 2 == 0, f"Halving dimension must be even, but dimension {axis} is size {size}")
    values, gates = input.chunk(2, dim)
    return named("GluBackward0", values * gates.sigmoid())
