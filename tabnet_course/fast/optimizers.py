"""Optimisers that do not import PyTorch's compiler.

PyTorch wraps two of their methods to hide them from ``torch.compile``. The wrappers import the
compiler, which can take longer than a small fit does.
"""

from functools import cache
from inspect import unwrap
from typing import Any

import torch


@cache
def without_compiler(kind: Any) -> Any:
    """A subclass that runs the same methods bare."""
    bare = {
        "add_param_group": unwrap(kind.add_param_group),
        "step": torch.no_grad()(unwrap(kind.step)),
    }
    return type(kind.__name__, (kind,), bare)
