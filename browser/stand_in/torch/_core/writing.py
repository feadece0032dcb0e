"""Operations in place: work out the new values apart, then write them and move the history."""

from typing import Any

import numpy as np

from .graph import GradMode, Node, Saved
from .tensor import Move, Tensor, places, record, undoing, wrap

CLONE_FIRST = (
    "unsupported operation: {} a single memory location. "
    "Please clone() the tensor before performing the operation."
)


def snapshot(x: Tensor) -> Tensor:
    """A copy with the same history, which a rule can still read once ``x`` is overwritten."""
    twin = wrap(x._array.copy())
    twin._node = x._node
    return twin


def placed(name: str, x: Tensor, move: Move, values: Tensor, *, add: bool = False) -> Tensor:
    """A copy of ``x`` with ``values`` put in, or added to, the places that ``move`` picks."""
    where, array = places(move, x._array.shape), x._array.flatten()
    if add:
        np.add.at(array, where, values._array)
    else:
        array[where] = values._array

    def for_x(g: np.ndarray) -> np.ndarray:
        kept = g.flatten()
        if not add:
            kept[where] = 0
        return kept.reshape(g.shape)

    inputs = (x, for_x), (values, lambda g: g.ravel()[where])
    return record(name, array.reshape(x._array.shape), *inputs)


def refuse_overlap(x: Tensor, source: Any) -> None:
    if isinstance(source, Tensor) and source._writes is x._writes:
        a, b = x._array, source._array
        is_same = a.__array_interface__ == b.__array_interface__
        if a.flags.forc and b.flags.forc and np.may_share_memory(a, b) and not is_same:
            overlap = "some elements of the input tensor and the written-to tensor refer to"
            raise RuntimeError(CLONE_FIRST.format(overlap))


def write(x: Tensor, new: Tensor, *, is_partial: bool = False) -> Tensor:
    """Make ``x``, and every view of its memory, hold the values and the history of ``new``."""
    _refuse_unwritable(x, new)
    array = x._array
    repeats = array.size and any(
        n > 1 and not s for n, s in zip(x.shape, array.strides, strict=True)
    )
    if repeats and not is_partial:  # as an expanded tensor does
        overlap = "more than one element of the written-to tensor refers to"
        raise RuntimeError(CLONE_FIRST.format(overlap))
    if new._node and x.dtype.is_floating_point:
        if x._view:
            _set_history(x._view.base, placed("CopySlices", x._view.base, x._view.move, new)._node)
        else:
            _set_history(x, new._node)
        saved = new._node.saved or []  # a rule that read its result now reads x
        new._node.saved = [Saved(x, x._version + 1, True) if s.tensor is new else s for s in saved]
    np.copyto(array, new._array, "unsafe", where=array != new._array if repeats else True)
    x._writes[0] += 1
    return x


def _set_history(base: Tensor, node: Any) -> None:
    base._node, base._views = node, [each for each in base._views if each() is not None]
    for view in (each() for each in base._views):
        if view is not None and view._view:
            rule = undoing(view._view.move, base.shape)
            view._node = Node("AsStridedBackward0", view._array, [(node, rule)])


def _refuse_unwritable(x: Tensor, new: Tensor) -> None:
    if GradMode.is_on and x._view and (x._node or new._node):
        if x._view.one_of_many:
            raise RuntimeError(
                f"{x._view.one_of_many} is a view and is being modified inplace. This view is the "
                "output of a function that returns multiple views. Such functions do not allow the "
                "output views to be modified inplace. You should replace the inplace operation by "
                "an out-of-place one."
            )
        if x._node and x._view.base.is_leaf:
            raise RuntimeError(
                "a view of a leaf Variable that requires grad is being used in an in-place "
                "operation."
            )
    if GradMode.is_on and x._node and x.is_leaf:
        raise RuntimeError(
            "a leaf Variable that requires grad is being used in an in-place operation."
        )
    if new._array.shape != x._array.shape:
        raise RuntimeError(
            f"output with shape {list(x.shape)} doesn't match the broadcast shape {list(new.shape)}"
        )
    if new.dtype.kind > x.dtype.kind:
        raise RuntimeError(
            f"result type {new.dtype.title} can't be cast to the desired output type "
            f"{x.dtype.title}"
        )
