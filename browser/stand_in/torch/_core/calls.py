"""Offer an operation as ``torch.name``, as ``x.name`` and, in place, as ``x.name_``."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from .arguments import Signature
from .tensor import Tensor
from .writing import refuse_overlap, snapshot, write

functions = SimpleNamespace()  # all that is called as torch.name
FUNCTIONS: dict[str, Any] = vars(functions)


def call(
    *aliases: str,
    name: str = "",
    function: bool = True,
    method: bool = True,
    in_place: bool = False,
) -> Callable[[Any], Any]:
    """Register an operation under its name and aliases. ``in_place`` adds ``x.name_`` too."""

    def register(operation: Any) -> Any:
        operation.__name__ = name or operation.__name__
        for each in (operation.__name__, *aliases):
            if function:
                FUNCTIONS[each] = checked(f"torch.{each}", operation)
            if method:
                setattr(Tensor, each, checked(f"Tensor.{each}", operation))
            if in_place:
                setattr(Tensor, f"{each}_", checked(f"Tensor.{each}_", operation, in_place=True))
        return operation

    return register


def checked(title: str, operation: Any, *, in_place: bool = False) -> Any:
    signature = Signature(title, operation)
    # PyTorch gives inf and nan without a warning.
    run = np.errstate(all="ignore")(partial(_overwrite, operation) if in_place else operation)

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        leading, named = signature.bind(arguments, keywords)
        return run(*leading, **named)

    wrapper.__name__ = wrapper.__qualname__ = title.rpartition(".")[2]
    vars(wrapper).update(operation=operation, unchecked=run)
    return wrapper


def _overwrite(operation: Any, x: Tensor, *rest: Any, **keywords: Any) -> Tensor:
    before = snapshot(x)
    for source in rest:
        refuse_overlap(x, source)
    return write(x, operation(before, *rest, **keywords))
