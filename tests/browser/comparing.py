"""Run one piece of code under PyTorch and under the stand-in, and describe what each did."""

import ast
import copy
import re
import warnings
from functools import cache
from typing import NamedTuple

import numpy as np


class Refusal(NamedTuple):
    kind: str
    words: str


@cache
def _compiled(code):
    *statements, last = ast.parse(code).body
    body = compile(ast.Module(statements, []), "<case>", "exec")
    return body, compile(ast.Expression(last.value), "<case>", "eval")


def outcome(torch, code, arrays, *, gradients=False):
    """The value of the code's last expression and, if wanted, its gradient for each float array."""
    inputs = {name: torch.tensor(a) for name, a in arrays.items() if isinstance(a, np.ndarray)}
    leaves = [x.requires_grad_() for x in inputs.values() if gradients and x.is_floating_point()]
    names = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "np": np, "copy": copy}
    names |= arrays | inputs
    body, last = _compiled(code)
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(body, names)
            result = eval(last, names)
            found = _described(torch, result)
            parts = result if isinstance(result, tuple | list) else [result]
            live = [x for x in parts if torch.is_tensor(x) and x.requires_grad]
            if leaves and live:
                weighted = [x * torch.arange(1, x.numel() + 1).reshape(x.shape).cos() for x in live]
                sum(each.sum() for each in weighted).backward()
                found = [found, _described(torch, [x.grad for x in leaves])]
            return found
    except Exception as error:
        return Refusal(type(error).__name__, _first_sentence(error))


def _first_sentence(error):
    """An error's words, without the list of a call's forms or the advice that follows them."""
    return re.split(r"(?<=[a-z])\. |\n| - got", str(error))[0]


def _described(torch, value):
    if torch.is_tensor(value):
        values = Close(value.detach().numpy().copy())
        return str(value.dtype), tuple(value.shape), value.requires_grad, values
    if isinstance(value, tuple | list):
        return [type(value).__name__, *[_described(torch, each) for each in value]]
    if isinstance(value, np.ndarray | np.generic | float):
        return type(value).__name__, np.shape(value), Close(np.asarray(value))
    return repr(value)


class Close:
    """Equal to another array up to rounding."""

    def __init__(self, array):
        self.array = array

    def __eq__(self, other):
        tolerance = 1e-2 if self.array.dtype == np.float16 else 2e-4
        return np.allclose(self.array, other.array, tolerance, tolerance / 10, equal_nan=True)

    def __repr__(self):
        return str(self.array.tolist())
