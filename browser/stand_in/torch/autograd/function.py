"""An operation whose backward pass is written by hand."""

from functools import partial
from typing import Any

import numpy as np

from .._core.checks import require
from .._core.graph import GradMode, Node, Saved
from .._core.missing import complete, look_up
from .._core.tensor import Tensor, wrap


class FunctionCtx:
    """What ``forward`` leaves for ``backward``."""

    saved_tensors: tuple[Any, ...] = ()
    needs_input_grad: tuple[bool, ...] = ()
    _without_gradient: tuple[Tensor, ...] = ()

    def save_for_backward(self, *tensors: Tensor) -> None:
        self.saved_tensors = tensors

    def save_for_forward(self, *tensors: Tensor) -> None:
        """Only forward-mode derivatives would read these."""

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        self._without_gradient = tensors

    def __getattr__(self, name: str) -> Any:
        return look_up(["ctx"], "'FunctionCtx' object", name)


class Function:
    forward: Any
    backward: Any
    setup_context: Any = None

    @classmethod
    def apply(cls, *inputs: Any) -> Any:
        ctx = FunctionCtx()
        ctx.needs_input_grad = tuple(isinstance(x, Tensor) and x.requires_grad for x in inputs)
        with GradMode(False):
            result = cls.forward(*inputs) if cls.setup_context else cls.forward(ctx, *inputs)
            if cls.setup_context:
                cls.setup_context(ctx, inputs, result)
        if not (GradMode.is_on and any(ctx.needs_input_grad)):
            return result
        outputs = [
            x.detach() if any(x is each for each in inputs) and isinstance(x, Tensor) else x
            for x in (result if isinstance(result, tuple) else [result])
        ]
        _join_graph(cls, ctx, inputs, [x for x in outputs if isinstance(x, Tensor)])
        return tuple(outputs) if isinstance(result, tuple) else outputs[0]


def _join_graph(kind: Any, ctx: FunctionCtx, inputs: tuple, outputs: list[Tensor]) -> None:
    """One node stands for all the outputs laid end to end, so that ``backward`` runs once."""
    name = f"{kind.__name__}Backward"
    ends = np.cumsum([0, *[x.numel() for x in outputs]])
    latest: list[Any] = [None, None]  # a gradient, and what backward made of it

    def for_input(place: int, g: np.ndarray) -> np.ndarray | None:
        if latest[0] is not g:
            parts = zip(np.split(g, ends[1:-1]), outputs, strict=True)
            found = kind.backward(ctx, *[wrap(part).view_as(x).to(x) for part, x in parts])
            latest[:] = g, found if isinstance(found, tuple) else (found,)
        require(
            len(latest[1]) >= len(inputs),
            f"function {name} returned an incorrect number of gradients (expected {len(inputs)}, "
            f"got {len(latest[1])})",
        )
        if (gradient := latest[1][place]) is None:
            return None
        shape = inputs[place].shape
        pairs = zip(shape[::-1], gradient.shape[::-1], strict=False)
        require(
            len(shape) <= gradient.ndim and all(n in (1, found) for n, found in pairs),
            f"Function {name} returned an invalid gradient at index {place} - got "
            f"{list(gradient.shape)} but expected shape compatible with {list(shape)}",
        )
        return gradient._array

    def for_output(place: int, g: np.ndarray) -> np.ndarray:
        return np.pad(g.ravel(), (ends[place], ends[-1] - ends[place + 1]))

    live = [i for i, is_needed in enumerate(ctx.needs_input_grad) if is_needed]
    joint = Node(name, np.empty(ends[-1]), [(inputs[i]._node, partial(for_input, i)) for i in live])
    joint.saved = [Saved(x, x._version) for x in ctx.saved_tensors if x is not None]
    for place, x in enumerate(outputs):
        if x.dtype.is_floating_point and not any(x is each for each in ctx._without_gradient):
            x._node = Node(name, x._array, [(joint, partial(for_output, place))])
            x._view = None


def once_differentiable(backward: Any) -> Any:
    return backward  # here, every backward pass is


complete(__name__)
