"""Derivatives of a whole function."""

from collections.abc import Callable
from typing import Any

from .._core.graph import GradMode
from .._core.missing import complete
from .._core.tensor import Tensor
from .._ops.creating import eye
from .._ops.joining import stack
from .asking import as_tuple, grad


def _like(model: Any, results: Any) -> Any:
    return results[0] if isinstance(model, Tensor) else tuple(results)


def vjp(func: Callable[..., Any], inputs: Any, v: Any = None) -> tuple[Any, Any]:
    with GradMode(True):
        leaves = [x.detach().requires_grad_() for x in as_tuple(inputs)]
        outputs = func(*leaves)
    gradients = grad(outputs, leaves, v, materialize_grads=True)
    return _like(outputs, [x.detach() for x in as_tuple(outputs)]), _like(inputs, gradients)


def jacobian(func: Callable[..., Tensor], inputs: Any) -> Any:
    tensors = as_tuple(inputs)
    output = func(*tensors)
    rows = [vjp(func, tensors, v.view_as(output))[1] for v in eye(output.numel()).to(output)]
    blocks = [stack(column) for column in zip(*rows, strict=True)]
    return _like(inputs, [block.view(output.shape + block.shape[1:]) for block in blocks])


complete(__name__)
