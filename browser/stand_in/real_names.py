"""List the names of the installed PyTorch, so that the stand-in knows which ones it lacks.

A bundle for the page holds the folder ``torch/`` that stands beside this file, and with it every
file that ``extra_files()`` gives. The paths are relative to the folder that goes on ``sys.path``::

    for path, text in extra_files().items():  # {"torch/_core/real_names.json": "..."}
        bundle.writestr(path, text)

Call it where ``import torch`` gives the real PyTorch.
"""

import inspect
import json
from contextlib import suppress
from operator import attrgetter
from typing import Any

import torch

MODULES = """autograd autograd.function autograd.functional compiler cuda linalg nn nn.functional
    nn.init nn.parameter optim return_types special""".split()  # noqa: SIM905


def extra_files() -> dict[str, str]:
    """The text of each generated file, under its path."""
    owners: dict[str, Any] = {f"torch.{name}": attrgetter(name)(torch) for name in MODULES}
    owners |= {"torch": torch, "Tensor": torch.Tensor, "Module": torch.nn.Module}
    owners |= {"Optimizer": torch.optim.Optimizer, "ctx": torch.autograd.function.BackwardCFunction}
    names = {
        f"{title}.{name}": _describe(name, inspect.getattr_static(owner, name, None))
        for title, owner in owners.items()
        for name in dir(owner)
        if not name.startswith("_")
    }
    return {"torch/_core/real_names.json": json.dumps(names, separators=(",", ":"))}


def _describe(name: str, value: Any) -> dict[str, Any]:
    """The keywords that a call takes and, for one with several forms, PyTorch's list of them."""
    if inspect.isfunction(value) or inspect.isclass(value):
        with suppress(ValueError):  # a class written in C may have no signature
            parameters = inspect.signature(value).parameters.values()
            named = [each for each in parameters if "*" not in str(each).partition(":")[0]]
            return {"keywords": [each.name for each in named if each.name != "self"]}
    if not (inspect.isbuiltin(value) or inspect.ismethoddescriptor(value)):
        return {}
    is_method = inspect.ismethoddescriptor(value)
    operator: Any = getattr(torch.ops.aten, getattr(value, "__name__", name), None)
    if not hasattr(operator, "overloads"):
        return {"keywords": ["device", "dtype", "memory_format", "pin_memory", "requires_grad"]}
    schemas = [getattr(operator, overload)._schema for overload in operator.overloads()]
    on_tensors = [schema for schema in schemas if "Tensor" in str(schema).partition("->")[2]]
    keywords = {"out" if a.is_out else a.name for schema in on_tensors for a in schema.arguments}
    if "layout" in keywords:  # it makes a tensor
        keywords |= {"requires_grad", "pin_memory"}
    keywords -= {"self", "out"} if is_method else {"self"}
    if not on_tensors:
        return {}
    try:  # a call that fits no form is refused before anything runs, with the list of forms
        value(*[torch.zeros(1)] * is_method, **{f"unknown_{n}": None for n in range(20)})
    except TypeError as error:
        return {"keywords": sorted(keywords), "forms": str(error).partition("expected one of:")[2]}
    return {}
