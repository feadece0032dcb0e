"""``backward``, which adds to each leaf's ``.grad``, and ``grad``, which returns gradients."""

from typing import Any

import numpy as np

from .._core.checks import require
from .._core.graph import Node, flow_back
from .._core.missing import MissingCall, knows_its_gaps
from .._core.tensor import Tensor, wrap


def as_tuple(tensors: Any) -> tuple[Any, ...]:
    return (tensors,) if tensors is None or isinstance(tensors, Tensor) else tuple(tensors)


def _seeds(outputs: Any, gradients: Any) -> list[tuple[Node, np.ndarray]]:
    outputs, seeds = as_tuple(outputs), []
    gradients = [None] * len(outputs) if gradients is None else as_tuple(gradients)
    for place, (output, gradient) in enumerate(zip(outputs, gradients, strict=True)):
        if gradient is not None:
            require(
                gradient.shape == output.shape,
                f"Mismatch in shape: grad_output[{place}] has a shape of {gradient.shape} and "
                f"output[{place}] has a shape of {output.shape}.",
            )
        message = f"element {place} of tensors does not require grad and does not have a grad_fn"
        require(output.requires_grad, message)
        if gradient is None:
            require(output.numel() == 1, "grad can be implicitly created only for scalar outputs")
        seeds.append((output._node, np.ones(output.shape) if gradient is None else gradient._array))
    return seeds


def _backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
) -> None:
    if create_graph:
        raise MissingCall("Tensor.backward(create_graph=True)")
    for node, gradient in flow_back(
        _seeds(tensors, grad_tensors), None, bool(retain_graph)
    ).items():
        if (tensor := node.keeper) is None:
            continue
        if tensor.grad is None:
            tensor.grad = wrap(gradient.copy())
        else:
            tensor.grad.add_(wrap(gradient))


def _backward_method(
    self: Tensor, gradient: Any = None, retain_graph: bool | None = None, create_graph: bool = False
) -> None:
    _backward(self, gradient, retain_graph, create_graph)


def _grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool | None = None,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    if create_graph:
        raise MissingCall("torch.autograd.grad(create_graph=True)")
    seeds, inputs = _seeds(outputs, grad_outputs), as_tuple(inputs)
    message = "One of the differentiated Tensors does not require grad"
    require(all(x.requires_grad for x in inputs), message)
    found = flow_back(seeds, [x._node for x in inputs], bool(retain_graph))
    results: list[Tensor | None] = []
    for place, x in enumerate(inputs):
        require(
            x._node in found or allow_unused or materialize_grads,
            f"The differentiated Tensor at index {place} appears to not have been used in the "
            "graph. Set allow_unused=True if this is the desired behavior.",
        )
        gradient = found.get(x._node, np.zeros_like(x._array) if materialize_grads else None)
        results.append(None if gradient is None else wrap(gradient.copy()))
    return tuple(results)


backward = knows_its_gaps("torch.autograd.backward", _backward)
grad = knows_its_gaps("torch.autograd.grad", _grad)
Tensor.backward = knows_its_gaps("Tensor.backward", _backward_method)  # type: ignore[attr-defined]
