"""Check the arguments of a call as PyTorch does, and refuse them in its words.

An operation's annotations say what it accepts, so its module keeps them as text.
"""

import inspect
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from . import dtypes
from .missing import Missing, real_names, refuse_real_keyword
from .tensor import NUMBERS, Tensor

Number = int | float
Ints = int | Sequence[int]
Tensors = Sequence[Tensor]
DType = dtypes.dtype
Omitted: TypeAlias = None  # for an argument that may be left out, but may not be given as None

NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input"}
PLAIN_PYTHON = ("split", "norm", "unique", "tensordot")  # which take none of NumPy's keywords
REFUSED = object()

# For each annotation: the types that need no second look, and what PyTorch's messages call it.
ANNOTATIONS: dict[str, tuple[tuple[type, ...], str]] = {
    "Tensor": ((Tensor,), "Tensor"),
    "Tensors": ((), "tuple of Tensors"),
    "Number": ((int, float, bool), "Number"),
    "Ints": ((int,), "tuple of ints"),
    "DType": ((DType,), "torch.dtype"),
    "int": ((int,), "int"),
    "bool": ((bool,), "bool"),
    "str": ((str,), "str"),
    "Omitted": ((), "nothing"),
    "Any": ((), "anything"),
    "None": ((type(None),), "None"),
}


class Signature:
    def __init__(self, title: str, operation: Any) -> None:
        code, self.title, self.operation = operation.__code__, title, operation
        self.is_method = title.startswith("Tensor.")
        self.names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.positional = self.names[: code.co_argcount]
        self.required = self.positional[: code.co_argcount - len(operation.__defaults__ or ())]
        has_star = code.co_flags & inspect.CO_VARARGS  # as in zeros(*size)
        self.starred = code.co_varnames[len(self.names)] if has_star else ""

    @cached_property
    def kinds(self) -> dict[str, list[str]]:
        return {name: text.split(" | ") for name, text in self.operation.__annotations__.items()}

    @cached_property
    def plain(self) -> dict[str, set[type]]:
        return {n: {t for kind in self.kinds[n] for t in ANNOTATIONS[kind][0]} for n in self.names}

    def bind(self, arguments: tuple, keywords: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """The arguments in the forms that the annotations name."""

        def refuse(reason: str) -> NoReturn:
            raise self._error(reason, arguments, keywords)

        given = dict(zip(self.positional, arguments, strict=False))
        rest = arguments[len(self.positional) :]
        if rest and not self.starred:
            most, found = len(self.positional) - self.is_method, len(arguments) - self.is_method
            verb = "was" if found == 1 else "were"
            refuse(f" takes {most} positional argument{'s' * (most != 1)} but {found} {verb} given")
        complaint = ""
        for keyword, value in keywords.items():
            is_own = keyword in self.names or self.operation.__name__ in PLAIN_PYTHON
            name = keyword if is_own else NUMPY_KEYWORDS.get(keyword, keyword)
            if name == self.starred and not rest:
                rest = (value,)
            elif name not in self.names:
                refuse_real_keyword(self.title, keyword)
                first = next(each for each in keywords if each not in self.names)
                complaint = f" got an unexpected keyword argument '{first}'"
            elif name in given:
                complaint = f" got multiple values for argument '{keyword}'"
            else:
                given[name] = value
        for place, (name, value) in enumerate(given.items()):
            if type(value) not in self.plain[name]:
                given[name] = _convert(value, self.kinds[name])
                if given[name] is REFUSED:
                    where = place + 1 - self.is_method if place < len(arguments) else 0
                    refuse(_wrong_type(name, where, self.kinds[name][0], value))
        takes_sizes = self.starred and self.kinds[self.starred] == ["int"]
        absent = [name for name in self.required if name not in given]
        if absent := absent + [self.starred] * bool(takes_sizes and not rest):
            names = ", ".join(f'"{name}"' for name in absent)
            ending = "s" * (len(absent) == 1)  # as odd in PyTorch as it is here
            refuse(f" missing {len(absent)} required positional argument{ending}: {names}")
        if complaint:
            refuse(complaint)
        if takes_sizes:
            sizes = rest[0] if len(rest) == 1 else rest
            if (rest := _convert(sizes, ["Ints"])) is REFUSED:
                refuse(_wrong_type(self.starred, 1, "Ints", sizes))
            rest = rest if isinstance(rest, tuple) else (rest,)
        return [*map(given.pop, self.required), *rest], given

    def _error(self, reason: str, arguments: tuple, keywords: dict[str, Any]) -> TypeError:
        """PyTorch gives the reason if only one form of the call could fit, or else lists them."""
        name = self.title.rpartition(".")[2]
        forms = real_names().get(self.title, {}).get("forms", "")
        got = [type_name(each) for each in arguments[self.is_method :]]
        got += [f"{keyword}={type_name(value)}" for keyword, value in keywords.items()]
        lists = [form.split(", ") for form in re.findall(r"\* \((.*)\)", forms)]
        could_fit = [
            form
            for form in ([each for each in form if each not in ("*", "")] for form in lists)
            if sum("=" not in each for each in form) <= len(got) <= len(form)
        ]
        if not forms or len(could_fit) == 1:
            return TypeError(f"{name}(){reason}")
        return TypeError(
            f"{name}() received an invalid combination of arguments - got ({', '.join(got)}), "
            f"but expected one of:{forms}"
        )


def _convert(value: Any, kinds: list[str]) -> Any:
    """The value in the form of the first kind that can take it."""
    if isinstance(value, Missing):
        value.refuse()
    if "Any" in kinds or (isinstance(value, Tensor) and "Tensor" in kinds):
        return value
    if isinstance(value, tuple | list):
        if "Tensors" in kinds and all(isinstance(each, Tensor) for each in value):
            return value
        if "Ints" in kinds:
            items = tuple(each if type(each) is int else _convert(each, ["int"]) for each in value)
            return REFUSED if any(each is REFUSED for each in items) else items
    elif "DType" in kinds and isinstance(value, type):
        return dtypes.FROM_PYTHON.get(value, REFUSED)
    elif isinstance(value, NUMBERS) or (isinstance(value, Tensor) and value.numel() == 1):
        number = value.item() if hasattr(value, "item") else value
        if "Number" in kinds and not getattr(value, "ndim", 0):
            return number
        if type(number) is int and ("int" in kinds or "Ints" in kinds):
            return number
    return REFUSED


def type_name(value: Any) -> str:
    kind = type(value)
    if kind.__module__ == "numpy" or kind.__name__ in ("Size", "dtype"):
        return f"{kind.__module__}.{kind.__name__}"
    return type.__dict__["__name__"].__get__(kind)  # the full name, for a pair of results


def _wrong_type(name: str, position: int, kind: str, value: Any) -> str:
    where = f" (position {position})" if position else ""
    found = f"not {type_name(value)}"
    if kind in ("Ints", "Tensors") and isinstance(value, tuple | list):
        wanted = ["int" if kind == "Ints" else "Tensor"]
        at = next(i for i, each in enumerate(value) if _convert(each, wanted) is REFUSED)
        if kind == "Tensors":
            found = type_name(value[at])
            raise TypeError(f"expected Tensor as element {at} in argument 0, but got {found}")
        if at:
            found = f"type must be tuple of ints,but got {type_name(value[at])}"
            failure = f'failed to unpack the object at pos {at + 1} with error "{found}"'
            return f": argument '{name}' {failure}"
        found = f"but found element of type {type_name(value[at])} at pos {at}"
    return f": argument '{name}'{where} must be {ANNOTATIONS[kind][1]}, {found}"
