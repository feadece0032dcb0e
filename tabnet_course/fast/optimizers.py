"""Optimisers that do not import PyTorch's compiler.

PyTorch wraps several of their methods to hide them from ``torch.compile``. The wrappers import the
compiler, which can take longer than a small fit does.
"""

from functools import cache
from inspect import unwrap
from typing import Any

import torch


@cache
def without_compiler(kind: Any) -> Any:
    """A subclass that runs the same methods bare."""
    names = ("add_param_group", "state_dict", "load_state_dict")
    bare = {name: unwrap(getattr(kind, name)) for name in names}
    bare["step"] = torch.no_grad()(unwrap(kind.step))
    return type(kind.__name__, (kind,), bare)
