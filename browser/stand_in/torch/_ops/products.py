"""Products of vectors and matrices."""

from __future__ import annotations

import math
import string
from typing import Any

import numpy as np

from .._core.arguments import Number
from .._core.calls import call
from .._core.checks import broadcast_shapes, require
from .._core.tensor import Tensor, record
from .elementwise import named


def _refuse_mismatch(a: Tensor, b: Tensor) -> None:
    """PyTorch hands each pair of shapes to a kernel, and each kernel has its own words."""
    require(
        a.ndim and b.ndim,
        f"both arguments to matmul need to be at least 1D, but they are {a.ndim}D and {b.ndim}D",
    )
    width, height = a._array.shape[-1], b._array.shape[-2 if b.ndim > 1 else 0]
    if width == height and a.dtype is b.dtype:
        return
    rows = math.prod(a.shape[:-1])
    if a.ndim == b.ndim == 1:
        sizes = (
            f"inconsistent tensor size, expected tensor [{width}] and src [{height}] to have the "
            f"same number of elements, but got {width} and {height} elements respectively"
        )
        types = (
            "dot : expected both vectors to have same dtype, but found "
            f"{a.dtype.title} and {b.dtype.title}"
        )
    elif b.ndim == 1:
        sizes = f"size mismatch, got input ({rows}), mat ({rows}x{width}), vec ({height})"
        types = (
            f"addmv input tensors must have the same dtype, but got {b.dtype.title}, "
            f"{a.dtype.title}, and {b.dtype.title}"
        )
    elif b.ndim == 2:
        shapes = f"{rows}x{width} and {height}x{b.shape[1]}"
        sizes = f"mat1 and mat2 shapes cannot be multiplied ({shapes})"
        names = f"{a.dtype.in_cpp} != {b.dtype.in_cpp}"
        types = f"expected m1 and m2 to have the same dtype, but got: {names}"
    else:
        batch = math.prod(broadcast_shapes(a.shape[:-2], b.shape[:-2]))
        sizes = _batch_mismatch([batch, width], [batch, height])
        types = f"expected scalar type {a.dtype.title} but found {b.dtype.title}"
    raise RuntimeError(types if width == height else sizes)


def _batch_mismatch(wanted: list[int], found: list[int]) -> str:
    return (
        f"Expected size for first two dimensions of batch2 tensor to be: {wanted} but got: {found}."
    )


@call()
def matmul(input: Tensor, other: Tensor) -> Tensor:
    _refuse_mismatch(input, other)
    require(
        input._array.dtype != bool,
        "\"addmm_impl_cpu_\" not implemented for 'Bool'",
        NotImplementedError,
    )
    if other.ndim == 1:
        name = "DotBackward0" if input.ndim == 1 else "MvBackward0"
        return named(name, matmul(input, other[:, None])[..., 0].clone())
    if input.ndim == 1:
        return matmul(input[None], other)[..., 0, :]
    a, b = input._array, other._array
    if a.ndim > 2:
        broadcast_shapes(a.shape[:-2], b.shape[:-2])
    reads = (other,) * bool(input._node) + (input,) * bool(other._node)
    name = "Mm" if a.ndim == b.ndim == 2 else "UnsafeView"
    inputs = (input, lambda g: g @ b.mT), (other, lambda g: a.mT @ g)
    return record(name, np.ascontiguousarray(a @ b), *inputs, reads=reads)


@call()
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    require(input.ndim == 2, "self must be a matrix")
    require(mat2.ndim == 2, "mat2 must be a matrix")
    return matmul(input, mat2)


@call()
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    require(input.ndim == 3, "batch1 must be a 3D tensor")
    require(mat2.ndim == 3, "batch2 must be a 3D tensor")
    wanted, found = [len(input), input.shape[2]], list(mat2.shape[:2])
    require(wanted == found, _batch_mismatch(wanted, found))
    return named("BmmBackward0", matmul(input, mat2))


@call()
def mv(input: Tensor, vec: Tensor) -> Tensor:
    message = f"vector + matrix @ vector expected, got 1, {input.ndim}, {vec.ndim}"
    require((input.ndim, vec.ndim) == (2, 1), message)
    return matmul(input, vec)


@call()
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    message = f"1D tensors expected, but got {input.ndim}D and {tensor.ndim}D tensors"
    require(input.ndim == tensor.ndim == 1, message)
    return matmul(input, tensor)


@call()
def inner(input: Tensor, other: Tensor) -> Tensor:
    return tensordot(input, other, ([-1], [-1])) if input.ndim and other.ndim else input * other


def vecdot(x: Tensor, y: Tensor, *, dim: int = -1) -> Tensor:
    return (x * y).sum(dim)


@call("ger")
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    for name, x in {"self": input, "vec2": vec2}.items():
        require(x.ndim == 1, f"outer: Expected 1-D argument {name}, but got {x.ndim}-D")
    return input[:, None] * vec2


@call(in_place=True)
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    for name, x in {"mat1": mat1, "mat2": mat2}.items():
        require(x.ndim == 2, f"{name} must be a matrix, got {x.ndim}-D tensor")
    product = matmul(mat1, mat2)
    return named("AddmmBackward0", alpha * product + beta * input.expand_as(product))


@call()
def trace(input: Tensor) -> Tensor:
    require(input.ndim == 2, f"trace: expected a matrix, but got tensor with dim {input.ndim}")
    return input.diagonal().sum()


@call(method=False)
def tensordot(a: Tensor, b: Tensor, dims: Any = 2) -> Tensor:
    ours, theirs = (range(-dims, 0), range(dims)) if isinstance(dims, int) else dims
    left, right = list(string.ascii_lowercase[: a.ndim]), list(string.ascii_uppercase[: b.ndim])
    for i, j in zip(ours, theirs, strict=True):
        require(
            a.size(i) == b.size(j) or 1 in (a.size(i), b.size(j)),
            f"contracted dimensions need to match, but first has size {a.size(i)} in dim {i} and "
            f"second has size {b.size(j)} in dim {j}",
        )
        right[j] = left[i]
    kept = [label for label in left + right if (left + right).count(label) == 1]
    return einsum(f"{''.join(left)},{''.join(right)}->{''.join(kept)}", a, b)


def _labels(number: int, term: str, x: Tensor) -> list[str]:
    """A label for each dimension. Those under ``...`` get digits, counted from the right."""
    before, dots, after = term.partition("...")
    for place, letter in enumerate(before + after):
        require(
            letter in string.ascii_letters,
            f"einsum(): invalid subscript given at index {place} in the equation string, "
            "subscripts must be in [a-zA-Z]",
        )
    spare = x.ndim - len(before + after)
    require(
        spare >= 0 if dots else spare == 0,
        f"einsum(): the number of subscripts in the equation ({len(before + after)}) does not "
        f"match the number of dimensions ({x.ndim}) for operand {number} and no ellipsis was given",
    )
    return [*before, *map(str, reversed(range(spare))), *after]


@call(method=False)
def einsum(equation: str, *operands: Any) -> Tensor:
    """Line the operands up along all the labels, multiply, and sum over the labels not kept."""
    tensors = operands[0] if isinstance(operands[0], list | tuple) else operands
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    more = "more" if len(tensors) > len(terms) else "fewer"
    message = f"einsum(): {more} operands were provided than specified in the equation"
    require(len(terms) == len(tensors), message)
    labelled = [_labels(i, term, tensors[i]) for i, term in enumerate(terms)]
    every = [label for labels in labelled for label in labels]
    dotted = "".join(sorted({label for label in every if label.isdigit()}, reverse=True))
    once = "".join(sorted(c for c in every if every.count(c) == 1 and c.isalpha()))
    kept = list(right.replace("...", dotted) if arrow else dotted + once)
    for label in kept:
        start = f"einsum(): output subscript {label}"
        require(label in every, f"{start} does not appear in the equation for any input operand")
        require(kept.count(label) == 1, f"{start} appears more than once in the output")
    order = list(dict.fromkeys(kept + every))
    product, sizes = None, dict.fromkeys(order, 1)
    for number, (labels, x) in enumerate(zip(labelled, tensors, strict=True)):
        for label, size in zip(labels, x.shape, strict=True):
            require(
                1 in (size, sizes[label]) or size == sizes[label],
                f"einsum(): subscript {label} has size {size} for operand {number} which does not "
                f"broadcast with previously seen size {sizes[label]}",
            )
            sizes[label] = sizes[label] if size == 1 else size
        if product is not None and any(c not in kept and every.count(c) > 1 for c in labels):
            message = f"expected scalar type {product.dtype.title} but found {x.dtype.title}"
            require(product.dtype is x.dtype, message)
        grid = [
            np.arange(n).reshape([-1 if c == label else 1 for c in order])
            for label, n in zip(labels, x.shape, strict=True)
        ]
        lined_up = x[tuple(grid)]
        product = lined_up if product is None else product * lined_up
    assert product is not None
    return product.sum(list(range(len(kept), len(order)))) if len(order) > len(kept) else product
