"""The functions of kernels.cpp, called on tensors."""

import ctypes
from collections.abc import Sequence
from ctypes import c_float, c_int64, c_void_p
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from ..replay import as_one_call
from .building import library, matrix_product

EVALUATION_ROWS = 128  # in a task


class Blocks(ctypes.Structure):
    """The sizes and parameters of a feature transformer."""

    _fields_ = (
        *((name, c_int64) for name in ("n_rows", "ghost_size", "n_inputs", "width", "n_blocks")),
        *((name, c_int64) for name in ("n_members", "n_threads")),
        ("eps", c_float),
        ("gemm", c_void_p),
        ("weights", ctypes.POINTER(c_void_p)),
        ("scales", c_void_p),
        ("shifts", c_void_p),
    )


def _call(name: str, *arguments: Any) -> None:
    def for_c(value: Any) -> Any:
        if isinstance(value, Tensor):
            return c_void_p(value.data_ptr())
        return c_int64(value) if isinstance(value, int) else value

    getattr(library(), name)(*map(for_c, arguments))


def _describe(inputs: list[Tensor], sizes: list[int], eps: float) -> Any:
    ghost_size, n_members, n_threads = sizes
    x, scales, shifts, *weights = inputs
    width = scales.shape[1] // (2 * n_members)
    counts = (x.shape[1], ghost_size, len(x), width, len(weights), n_members, n_threads)
    addresses = (c_void_p * len(weights))(*(each.data_ptr() for each in weights))
    return ctypes.byref(
        Blocks(*counts, eps, matrix_product(), addresses, scales.data_ptr(), shifts.data_ptr())
    )


@as_one_call
def _forward(inputs: list[Tensor], sizes: list[int], eps: float, results: list[Tensor]) -> None:
    _call("forward", _describe(inputs, sizes, eps), inputs[0], *[*results, None, None, None][:4])


@as_one_call
def _backward(
    inputs: list[Tensor], sizes: list[int], kept: list[Tensor], grads: list[Tensor]
) -> None:
    _call("backward", _describe(inputs, sizes, 0), inputs[0], *kept, *grads, grads[1].shape[1])


def _checked(x: Tensor, scales: Tensor, shifts: Tensor, weights: Sequence[Tensor]) -> list[Tensor]:
    """C++ would read past the end of a tensor that is smaller than it was told."""
    inputs = [each.contiguous() for each in (x, scales, shifts, *weights)]
    if len(x) != weights[0].shape[1] or any(each.dtype != torch.float32 for each in inputs):
        raise ValueError(
            f"Expected {weights[0].shape[1]} features and float32 weights, "
            f"not {len(x)} and {weights[0].dtype}."
        )
    return inputs


class CompiledBlocks(torch.autograd.Function):
    """Takes and gives what ``GatedBlocks`` does."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        scales: Tensor,
        shifts: Tensor,
        n_ghosts: int,
        n_members: int,
        eps: float,
        *weights: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        inputs, n_rows = _checked(x, scales, shifts, weights), x.shape[1]
        ctx.sizes = [n_rows // n_ghosts, n_members, torch.get_num_threads()]
        output = x.new_empty(scales.shape[1] // 2, n_rows)
        kept = x.new_empty(3 * len(weights) * output.numel())
        means, rstds = (x.new_empty(n_ghosts, *scales.shape) for _ in range(2))
        _forward(inputs, ctx.sizes, eps, [output, kept, means, rstds])
        ctx.save_for_backward(kept, rstds, *inputs)
        statistics = [each.movedim(0, -1) for each in (means, rstds)]
        ctx.mark_non_differentiable(*statistics)
        return output, statistics[0], statistics[1]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor, *_: Any) -> tuple[Tensor | None, ...]:
        kept, rstds, x, *parameters = ctx.saved_tensors
        (_, n_members, n_threads), counts = ctx.sizes, [each.numel() for each in parameters]
        grad_x, sums = x.new_empty(n_members, *x.shape), x.new_zeros(n_threads, sum(counts))
        _backward([x, *parameters], ctx.sizes, [upstream.contiguous(), kept, rstds], [grad_x, sums])
        pairs = zip(_total(sums).split(counts), parameters, strict=True)
        grads = [grad.view_as(parameter) for grad, parameter in pairs]
        return _total(grad_x), *grads[:2], None, None, None, *grads[2:]


def _total(parts: Tensor) -> Tensor:
    return parts.sum(dim=0) if len(parts) > 1 else parts[0]


def compiled_evaluation(
    x: Tensor, weights: Sequence[Tensor], gains: Tensor, biases: Tensor, n_members: int
) -> Tensor:
    """Takes and gives what ``folded_blocks`` does."""
    output = x.new_empty(gains.shape[1] // 2, x.shape[1])
    sizes = [EVALUATION_ROWS, n_members, torch.get_num_threads()]
    _forward(_checked(x, gains, biases, weights), sizes, 0.0, [output])
    return output


def compiled_threshold(z: Tensor, tau: Tensor) -> None:
    """Takes what ``newton_threshold`` does."""
    _call("threshold", z.contiguous(), tau, *z.shape, torch.get_num_threads())
