"""A whole feature transformer in one pass: the same numbers as its plain form, in fewer calls."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .products import add_product, product
from .single import for_each_ghost, sum_of_ghosts

aten = torch.ops.aten
SKIP_FACTOR = math.sqrt(0.5)


def member_product(weight: Tensor, x: Tensor) -> Tensor:
    """``weight @ x``. If x holds several members' inputs, each gets its own rows of the weight."""
    n_members = x.shape[0] // weight.shape[1]
    if n_members == 1:
        return product(weight, x)
    by_member = (each.unflatten(0, (n_members, -1)) for each in (weight, x))
    return torch.bmm(*by_member).flatten(0, 1)


def _values_and_gates(h: Tensor, n_members: int) -> tuple[Tensor, ...]:
    return h.view(n_members, 2, -1).unbind(1)


def _gate(h: Tensor, x: Tensor, n_members: int, has_skip: bool) -> Tensor:
    """A block's output, from its input x and its normalised h. The gates in h are overwritten."""
    values, gates = _values_and_gates(h, n_members)
    gates.sigmoid_()
    if has_skip:
        return torch.addcmul(x.view_as(values), values, gates).mul_(SKIP_FACTOR).view_as(x)
    return (values * gates).view(-1, x.shape[1])


class Kept(NamedTuple):
    """What the backward pass needs of one block."""

    x: Tensor
    h: Tensor
    z: Tensor
    weight: Tensor
    scale: Tensor
    mean: Tensor
    rstd: Tensor


class GatedBlocks(torch.autograd.Function):
    """Linear layers, ghost batch norms, GLUs and skips, with one hand-written backward pass.

    ``scales`` and ``shifts`` are the norms', ``(blocks, channels)``. Beside the output come each
    ghost's mean and 1 / deviation, ``(blocks, channels, ghosts)``.
    """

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
        n_rows, n_groups = x.shape[1], scales.shape[1] * n_ghosts
        sizes = (1, n_groups, n_rows // n_ghosts, n_groups)  # one group for each ghost's channel
        ctx.sizes, ctx.n_members = sizes, n_members
        scales, shifts = (for_each_ghost(each, n_ghosts) for each in (scales, shifts))
        saved: list[Tensor] = []
        means, rstds = [], []
        for depth, (weight, scale, shift) in enumerate(zip(weights, scales, shifts, strict=True)):
            z = member_product(weight, x).view(sizes[:3])
            h, mean, rstd = torch.native_group_norm(z, scale, shift, *sizes, eps)
            saved += Kept(x, h, z, weight, scale, mean, rstd)
            means.append(mean)
            rstds.append(rstd)
            x = _gate(h, x, n_members, has_skip=depth > 0)
        ctx.save_for_backward(*saved)
        statistics = [torch.cat(each).view(len(weights), -1, n_ghosts) for each in (means, rstds)]
        ctx.mark_non_differentiable(*statistics)
        ctx.set_materialize_grads(False)
        return x, statistics[0], statistics[1]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, upstream: Tensor | None, *_: Any) -> tuple[Tensor | None, ...]:
        saved, n_members = ctx.saved_tensors, ctx.n_members
        size = len(Kept._fields)
        blocks = [Kept(*saved[start : start + size]) for start in range(0, len(saved), size)]
        if upstream is None:
            return (None,) * (6 + len(blocks))
        grad = upstream.clone(memory_format=torch.contiguous_format)
        n_rows = grad.shape[1]
        grad_h = torch.empty_like(blocks[0].h)
        grad_values, grad_gates = _values_and_gates(grad_h, n_members)
        by_member = grad.view(n_members, -1)
        found = []
        for depth, (x, h, z, weight, scale, mean, rstd) in reversed(list(enumerate(blocks))):
            if depth:
                grad.mul_(SKIP_FACTOR)
            values, gates = _values_and_gates(h, n_members)
            torch.mul(by_member, gates, out=grad_values)
            aten.sigmoid_backward.grad_input(values, gates, grad_input=grad_gates).mul_(by_member)
            grad_z, grad_scale, grad_shift = aten.native_group_norm_backward.default(
                grad_h, z, mean, rstd, scale, *ctx.sizes, [True] * 3
            )
            if len(x) == weight.shape[1]:  # one input serves all the channels
                grad_z = grad_z.view(-1, n_rows)
                grad_weight = product(grad_z, x.T)
                grad = add_product(grad, weight.T, grad_z) if depth else product(weight.T, grad_z)
            else:
                grad_z, x = grad_z.view(n_members, -1, n_rows), x.view(n_members, -1, n_rows)
                grad_weight = torch.bmm(grad_z, x.mT).flatten(0, 1)
                grad.view_as(x).baddbmm_(weight.view(n_members, -1, x.shape[1]).mT, grad_z)
            found.append((grad_weight, grad_scale, grad_shift))
        grad_weights, *of_norms = zip(*reversed(found), strict=True)
        shape = (len(blocks), len(grad_weights[0]), -1)
        grad_scales, grad_shifts = (sum_of_ghosts(torch.cat(each).view(shape)) for each in of_norms)
        return grad, grad_scales, grad_shifts, None, None, None, *grad_weights


def folded_blocks(
    x: Tensor, weights: Sequence[Tensor], gains: Tensor, biases: Tensor, n_members: int
) -> Tensor:
    """The same blocks in evaluation, where a norm is a gain and a bias. It takes no gradient.

    The gains go into the weights, and so do the skip factors: x is kept ``1 / size`` times too
    large, and is scaled once at the end.
    """
    n_rows, size = x.shape[1], 1.0
    for depth, (weight, gain, bias) in enumerate(zip(weights, gains, biases, strict=True)):
        h = member_product(weight * (size * gain[:, None]), x).add_(bias[:, None])
        values, gates = _values_and_gates(h, n_members)
        if depth:
            x.view_as(values).addcmul_(values, gates.sigmoid_(), value=1 / size)
            size *= SKIP_FACTOR
        else:
            x = (values * gates.sigmoid_()).view(-1, n_rows)
    return x.mul_(size)
