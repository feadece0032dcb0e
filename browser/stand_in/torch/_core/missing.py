"""Tell a name that only the stand-in lacks from one that PyTorch lacks too."""

import json
import sys
from collections.abc import Callable
from functools import cache, partial, wraps
from inspect import CO_VARARGS, CO_VARKEYWORDS
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NoReturn

PACKAGE = __name__.removesuffix("._core.missing")  # "torch", except beside the real one


class MissingCall(BaseException):
    """PyTorch has this and the stand-in does not. No ``except Exception`` may blame the reader."""

    is_missing_call = True


class Missing:
    """Holds the place of a missing name, so that ``hasattr`` is right and any use of it raises."""

    def __init__(self, name: str) -> None:
        self._name = name

    def refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise MissingCall(self._name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self.refuse()

    __call__ = __getitem__ = __iter__ = __bool__ = __repr__ = __array__ = __eq__ = refuse
    __enter__ = __exit__ = __mro_entries__ = __instancecheck__ = __neg__ = __lt__ = __gt__ = refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = refuse
    __truediv__ = __rtruediv__ = __matmul__ = __rmatmul__ = refuse


@cache
def real_names() -> dict[str, dict[str, Any]]:
    """What ``real_names.py`` wrote when the site was built. A bare checkout knows no names."""
    path = Path(__file__).with_name("real_names.json")
    return json.loads(path.read_text()) if path.exists() else {}


def look_up(owners: list[str], described: str, name: str) -> Missing:
    """The last resort for an attribute. Python's and NumPy's protocols all start with ``_``."""
    for owner in owners:
        if not name.startswith("_") and f"{owner}.{name}" in real_names():
            return Missing(f"{owner}.{name}")
    raise AttributeError(f"{described} has no attribute '{name}'")


def refuse_real_keyword(call: str, keyword: str) -> None:
    if keyword in real_names().get(call, {}).get("keywords", ()):
        raise MissingCall(f"{call}({keyword}=...)")


def knows_its_gaps(call: str, function: Any) -> Callable[..., Any]:
    """Wrap a function that is plain Python in PyTorch too, and may take more keywords there."""
    code = function.__code__
    if code.co_flags & CO_VARKEYWORDS:  # it sees to its own keywords
        return function
    known = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) > code.co_argcount and not code.co_flags & CO_VARARGS:
            theirs = real_names().get(call, {}).get("keywords", [])
            for keyword in theirs[code.co_argcount - (known[:1] == ("self",)) :][:1]:
                refuse_real_keyword(call, keyword)
        for keyword in keywords:
            if keyword not in known:
                refuse_real_keyword(call, keyword)
        return function(*arguments, **keywords)

    return checked


def complete(name: str) -> None:
    """Make a module of the stand-in answer for all that PyTorch's module of that name has."""
    module, title = sys.modules[name], "torch" + name.removeprefix(PACKAGE)
    for key, value in list(vars(module).items()):
        function = vars(value).get("__init__") if isinstance(value, type) else value
        is_own = isinstance(function, FunctionType) and function.__module__.startswith(name)
        if is_own and not hasattr(function, "__wrapped__"):
            owner, place = (module, key) if function is value else (value, "__init__")
            setattr(owner, place, knows_its_gaps(f"{title}.{key}", function))
    vars(module).setdefault("__path__", [])  # so that importing a submodule reaches the finder
    vars(module)["__getattr__"] = partial(look_up, [title], f"module '{title}'")


def small_module(name: str, **contents: Any) -> ModuleType:
    """A submodule that is too small for a file of its own."""
    module = sys.modules[f"{PACKAGE}.{name}"] = ModuleType(f"{PACKAGE}.{name}")
    vars(module).update(contents)
    complete(module.__name__)
    return module


class MissingModuleFinder:
    """Comes last on ``sys.meta_path``, to answer such lines as ``import torch.fft``."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> None:
        title = "torch" + name.removeprefix(PACKAGE)
        if name.startswith(f"{PACKAGE}.") and title in real_names():
            raise MissingCall(title)
