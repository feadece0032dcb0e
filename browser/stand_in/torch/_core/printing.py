"""Print a tensor as PyTorch does."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .dtypes import DEFAULTS, float32

LINE_WIDTH, MOST_ELEMENTS, EDGE = 80, 1000, 3
INDENT = len("tensor(")


def text_of(tensor: Any) -> str:
    array, notes = tensor._array, []
    if not array.size and array.ndim != 1:
        notes.append(f"size={array.shape}")
    if tensor.dtype not in (DEFAULTS if array.size else [float32]):
        notes.append(f"dtype={tensor.dtype}")
    if tensor.requires_grad:
        notes.append(
            "requires_grad=True" if tensor.is_leaf else f"grad_fn=<{tensor.grad_fn.name()}>"
        )
    text = "tensor(" + (_values(array) if array.size else "[]")
    used = len(text) - text.rfind("\n") + 1
    for note in notes:
        fits = used + len(note) + 2 <= LINE_WIDTH
        text += (", " if fits else ",\n" + " " * INDENT) + note
        used = used + len(note) + 2 if fits else INDENT + len(note)
    return text + ")"


def _values(array: np.ndarray) -> str:
    is_cut = array.size > MOST_ELEMENTS

    def shown(size: int) -> list[int]:
        return [*range(EDGE), *range(-EDGE, 0)] if is_cut and size > 2 * EDGE else [*range(size)]

    spell, width = _style(np.asarray(array[np.ix_(*map(shown, array.shape))]))

    def block(part: np.ndarray, indent: int) -> str:
        if not part.ndim:
            return spell(part.item()).rjust(width)
        items = [block(part[place], indent + 1) for place in shown(len(part))]
        if len(items) < len(part):
            items.insert(EDGE, " ..." if part.ndim == 1 else "...")
        if part.ndim == 1:
            step = max(1, (LINE_WIDTH - indent) // (width + 2))
            items = [", ".join(items[start : start + step]) for start in range(0, len(items), step)]
        return "[" + ("," + "\n" * max(1, part.ndim - 1) + " " * (indent + 1)).join(items) + "]"

    return block(array, INDENT)


def _style(array: np.ndarray) -> tuple[Callable[[Any], str], int]:
    """How to spell each number, and the width that all are padded to."""
    if array.dtype.kind != "f":
        return str, max(len(str(value)) for value in array.ravel().tolist())
    telling = array[np.isfinite(array) & (array != 0)].astype(float)
    sizes = np.abs(telling) if telling.size else np.ones(1)
    is_wide = sizes.max() / sizes.min() > 1000 or sizes.max() > 1e8 or sizes.min() < 1e-4
    form = ".4e" if is_wide else "#.0f" if (sizes % 1 == 0).all() else ".4f"
    width = max((len(format(value, form)) for value in telling), default=1)
    return lambda value: format(value, form), width
