"""Offer an operation as ``torch.name`` and ``x.name``, and check its arguments as PyTorch does.

An operation's annotations say what it accepts, so its module keeps them as text.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from . import dtypes
from .missing import Missing, real_names, refuse_real_keyword
from .tensor import NUMBERS, Tensor
from .writing import refuse_overlap, snapshot, write

Number = int | float
Ints = int | Sequence[int]
Tensors = Sequence[Tensor]
DType = dtypes.dtype

FUNCTIONS: dict[str, Any] = {}  # all that is called as torch.name
NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input"}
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
    "None": ((type(None),), "None"),
}


def call(
    *aliases: str, function: bool = True, method: bool = True, in_place: bool = False
) -> Callable[[Any], Any]:
    """Register an operation under its name and aliases. ``in_place`` adds ``x.name_`` too."""

    def register(operation: Any) -> Any:
        for name in (operation.__name__, *aliases):
            if function:
                FUNCTIONS[name] = checked(f"torch.{name}", operation)
            if method:
                setattr(Tensor, name, checked(f"Tensor.{name}", operation))
            if in_place:
                setattr(Tensor, f"{name}_", checked(f"Tensor.{name}_", operation, in_place=True))
        return operation

    return register


def checked(title: str, operation: Any, *, in_place: bool = False) -> Any:
    code = operation.__code__
    positional = code.co_varnames[: code.co_argcount]
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    has_sizes = code.co_flags & 0x04  # as in zeros(*size)
    sizes = code.co_varnames[len(named)] if has_sizes else None
    required = positional[: len(positional) - len(operation.__defaults__ or ())]
    kinds = {name: operation.__annotations__[name].split(" | ") for name in named}
    plain = {
        name: {t for kind in each if kind != "Any" for t in ANNOTATIONS[kind][0]}
        for name, each in kinds.items()
    }

    def overwrite(input: Tensor, *rest: Any, **keywords: Any) -> Tensor:
        before = snapshot(input)
        for source in rest:
            refuse_overlap(input, source)
        rest = tuple(before if each is input else each for each in rest)
        return write(input, operation(before, *rest, **keywords))

    run: Any = overwrite if in_place else operation

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        def refuse(reason: str) -> NoReturn:
            raise _type_error(title, reason, arguments, keywords)

        given, rest = dict(zip(positional, arguments, strict=False)), arguments[len(positional) :]
        if rest and not sizes:
            refuse(_too_many(title, len(positional), len(arguments)))
        for keyword, value in keywords.items():
            name = keyword if keyword in plain else NUMPY_KEYWORDS.get(keyword, keyword)
            if name == sizes and not rest:
                rest = (value,)
            elif name not in plain:
                refuse_real_keyword(title, keyword)
                refuse(f" got an unexpected keyword argument '{keyword}'")
            elif name in given:
                refuse(f" got multiple values for argument '{keyword}'")
            else:
                given[name] = value
        for name, value in given.items():
            if type(value) not in plain[name]:
                given[name] = _convert(value, kinds[name])
                if given[name] is REFUSED:
                    place = positional.index(name) if name in positional[: len(arguments)] else None
                    refuse(_wrong_type(title, name, place, kinds[name][0], value))
        if absent := [name for name in required if name not in given]:
            names = ", ".join(f'"{name}"' for name in absent)
            refuse(f" missing {len(absent)} required positional arguments: {names}")
        if sizes and operation.__annotations__[sizes] == "int":
            whole = rest[0] if len(rest) == 1 and isinstance(rest[0], tuple | list) else rest
            if (rest := _convert(whole, ["Ints"])) is REFUSED:
                refuse(_wrong_type(title, sizes, len(positional), "Ints", whole))
        leading = [given.pop(name) for name in required]
        with np.errstate(all="ignore"):  # PyTorch gives inf and nan without a warning
            return run(*leading, *rest, **given)

    wrapper.__name__ = wrapper.__qualname__ = title.rpartition(".")[2]
    vars(wrapper)["unchecked"] = run
    return wrapper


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
            return operator.index(number)
    return REFUSED


def type_name(value: Any) -> str:
    kind = type(value)
    if kind.__module__ == "numpy" or kind.__name__ in ("Size", "dtype"):
        return f"{kind.__module__}.{kind.__name__}"
    return type.__dict__["__name__"].__get__(kind)  # the full name, for a pair of results


def _too_many(title: str, most: int, given: int) -> str:
    most, given = (n - title.startswith("Tensor.") for n in (most, given))
    verb = "was" if given == 1 else "were"
    return f" takes {most} positional argument{'s' * (most != 1)} but {given} {verb} given"


def _wrong_type(title: str, name: str, place: int | None, kind: str, value: Any) -> str:
    where = "" if place is None else f" (position {place + (not title.startswith('Tensor.'))})"
    found = f"not {type_name(value)}"
    if kind in ("Ints", "Tensors") and isinstance(value, tuple | list):
        wanted = ["int" if kind == "Ints" else "Tensor"]
        at = next(i for i, each in enumerate(value) if _convert(each, wanted) is REFUSED)
        if kind == "Tensors":
            found = type_name(value[at])
            raise TypeError(f"expected Tensor as element {at} in argument 0, but got {found}")
        found = f"but found element of type {type_name(value[at])} at pos {at}"
    return f": argument '{name}'{where} must be {ANNOTATIONS[kind][1]}, {found}"


def _type_error(title: str, reason: str, arguments: tuple, keywords: dict[str, Any]) -> TypeError:
    """PyTorch gives the reason for a call of one form, and lists the forms of any other."""
    name = title.rpartition(".")[2]
    forms = real_names().get(title, {}).get("forms")
    if not forms:
        return TypeError(f"{name}(){reason}")
    got = [type_name(each) for each in arguments[title.startswith("Tensor.") :]]
    got += [f"{keyword}={type_name(value)}" for keyword, value in keywords.items()]
    return TypeError(
        f"{name}() received an invalid combination of arguments - got ({', '.join(got)}), "
        f"but expected one of:{forms}"
    )
