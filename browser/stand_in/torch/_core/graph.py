"""The graph that each operation adds to, and the walk back through it that gives gradients."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Sequence
from contextlib import ContextDecorator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from .tensor import Tensor

Rule = Callable[[Any], Any]  # from the gradient of a result to the gradient of one input
_births = itertools.count()


class GradMode(ContextDecorator):
    """Turns the recording of operations on or off, in a ``with`` block or as a decorator."""

    is_on = True

    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted
        self.earlier: list[bool] = []

    def __enter__(self) -> None:
        self.earlier.append(GradMode.is_on)
        GradMode.is_on = self.wanted

    def __exit__(self, *error: object) -> None:
        GradMode.is_on = self.earlier.pop()


class Saved(NamedTuple):
    """A tensor that a rule will read, and how often it had been written to."""

    tensor: Tensor
    version: int
    is_result: bool = False

    def check(self, reader: Node) -> None:
        tensor = self.tensor
        if tensor._version != self.version:
            source = reader if self.is_result else tensor.grad_fn
            name = source.name().partition("Backward")[0] if source else ""
            origin = f", which is output 0 of {name}," if source else ""
            raise RuntimeError(
                "one of the variables needed for gradient computation has been modified by an "
                f"inplace operation: [{tensor.type()} {list(tensor.shape)}]{origin} is at version "
                f"{tensor._version}; expected version {self.version} instead. Hint: enable anomaly "
                "detection to find the operation that failed to compute its gradient, with "
                "torch.autograd.set_detect_anomaly(True, check_nan=False)."
            )


class Node:
    """One value in the graph. It has a rule for each input, and a leaf has no inputs."""

    def __init__(
        self, name: str, like: np.ndarray, inputs: Sequence[tuple[Node, Rule]] = ()
    ) -> None:
        self._name, self.shape, self.dtype, self.inputs = name, like.shape, like.dtype, inputs
        self.birth = next(_births)
        self.saved: list[Saved] | None = []  # None once a backward pass has freed them
        self.keeper: Tensor | None = None  # the tensor whose .grad collects this gradient

    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<{self._name} object at {id(self):#x}>"

    def fit(self, gradient: Any) -> np.ndarray:
        """Sum a gradient over the dimensions that were broadcast, and give it this value's type."""
        gradient = np.asarray(gradient)
        if gradient.shape != self.shape:
            extra = gradient.ndim - len(self.shape)
            stretched = [extra + axis for axis, size in enumerate(self.shape) if size == 1]
            gradient = gradient.sum((*range(extra), *stretched)).reshape(self.shape)
        return gradient.astype(self.dtype, copy=False)

    def use_saved(self, retain: bool) -> None:
        if self.saved is None:
            raise RuntimeError(
                "Trying to backward through the graph a second time (or directly access saved "
                "tensors after they have already been freed). Saved intermediate values of the "
                "graph are freed when you call .backward() or autograd.grad(). Specify "
                "retain_graph=True if you need to backward through the graph a second time or if "
                "you need to access saved tensors after calling backward."
            )
        for saved in self.saved:
            saved.check(self)
        if self.saved and not retain:
            self.saved = None


def flow_back(
    seeds: Sequence[tuple[Node, np.ndarray]], targets: Collection[Node] | None, retain: bool
) -> dict[Node, np.ndarray]:
    """The gradient at each node between the seeds and the targets, or at every node."""
    nodes, waiting = set(), [node for node, _ in seeds]
    while waiting:
        if (node := waiting.pop()) not in nodes:
            nodes.add(node)
            waiting += [source for source, _ in node.inputs]
    oldest_first = sorted(nodes, key=lambda node: node.birth)
    needed = nodes if targets is None else set(targets)
    for node in oldest_first:
        if not needed.isdisjoint([source for source, _ in node.inputs]):
            needed.add(node)

    gradients: dict[Node, np.ndarray] = {}

    def add(node: Node, gradient: Any) -> None:
        if gradient is not None:
            gradient = node.fit(gradient)
            gradients[node] = (
                np.asarray(gradients[node] + gradient) if node in gradients else gradient
            )

    with np.errstate(all="ignore"), GradMode(False):
        for seed in seeds:
            add(*seed)
        for node in reversed(oldest_first):
            inputs = [(source, rule) for source, rule in node.inputs if source in needed]
            if inputs and node in gradients:
                node.use_saved(retain)
                for source, rule in inputs:
                    add(source, rule(gradients[node]))
    return gradients
