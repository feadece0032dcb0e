"""PyTorch's types of element and their rules of promotion, with its sizes and devices."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from .missing import MissingCall

BOOL, INTEGER, FLOAT = range(3)  # a higher kind wins in arithmetic


class dtype:
    """A type of element, with the other names that PyTorch's messages have for it."""

    __module__ = "torch"
    is_complex = False

    def __init__(self, name: str, title: str, in_cpp: str) -> None:
        self.name, self.title, self.in_cpp, self.numpy = name, title, in_cpp, np.dtype(name)
        self.kind = {"b": BOOL, "f": FLOAT}.get(self.numpy.kind, INTEGER)
        self.is_floating_point, self.itemsize = self.kind == FLOAT, self.numpy.itemsize

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __deepcopy__(self, memo: Any) -> "dtype":
        return self


ALL = [
    boolean := dtype("bool", "Bool", "bool"),
    dtype("uint8", "Byte", "unsigned char"),
    dtype("int8", "Char", "signed char"),
    dtype("int16", "Short", "short int"),
    int32 := dtype("int32", "Int", "int"),
    int64 := dtype("int64", "Long", "long int"),
    dtype("float16", "Half", "c10::Half"),
    float32 := dtype("float32", "Float", "float"),
    float64 := dtype("float64", "Double", "double"),
]
FROM_NUMPY = {each.numpy: each for each in ALL}
FROM_PYTHON: dict[Any, dtype] = {bool: boolean, int: int64, float: float64}  # as in dtype=float
DEFAULTS = [boolean, int64, float32]  # for a Python number of each kind


def promote_types(type1: dtype, type2: dtype) -> dtype:
    if type1.kind != type2.kind:
        return type1 if type1.kind > type2.kind else type2
    return FROM_NUMPY[np.promote_types(type1.numpy, type2.numpy)]


def result_type(*operands: Any) -> dtype:
    """The highest kind wins. Within it, tensors outrank 0-d tensors, which outrank numbers."""
    best, best_rank = boolean, (BOOL, 0)
    for operand in operands:
        if hasattr(operand, "_array"):
            found, weight = operand.dtype, 2 if operand._array.ndim else 1
        elif isinstance(operand, float | np.floating | np.bool_):
            found, weight = float32, 0
        else:
            found, weight = boolean if isinstance(operand, bool) else int64, 0
        if (found.kind, weight) > best_rank:
            best, best_rank = found, (found.kind, weight)
        elif (found.kind, weight) == best_rank and found is not best:
            best = promote_types(best, found)
    return best


def finfo(type: dtype = float32) -> SimpleNamespace:
    limits = np.finfo(type.numpy)
    names = ("min", "max", "eps", "tiny", "smallest_normal", "resolution")
    return SimpleNamespace(bits=limits.bits, **{n: float(getattr(limits, n)) for n in names})


def iinfo(type: dtype) -> np.iinfo:
    return np.iinfo(type.numpy)


class Size(tuple):
    __module__ = "torch"

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = tuple.__getitem__(self, index)
        return Size(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> "Size":
        return Size(tuple(self) + other)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


class device:
    """The processor, which is the only device in a page."""

    __module__ = "torch"
    type, index = "cpu", None

    def __init__(self, type: Any = None) -> None:
        if type is not None and str(type) != "cpu":
            raise MissingCall(f"torch.device({type!r})")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device)

    def __hash__(self) -> int:
        return hash(self.type)

    def __str__(self) -> str:
        return "cpu"

    def __repr__(self) -> str:
        return "device(type='cpu')"
