"""Write out a notebook's answer as source that stands alone, with all that it uses."""

import ast
import inspect
import re
import symtable
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

from .comparing import is_numeric, to_array
from .deferred import is_tensor
from .exercise import Exercise
from .finding_code import code_of, last_statement_for
from .runaway import is_library
from .surroundings import imported
from .value_exercise import ValueExercise

Namespace = Mapping[str, Any]
MOST_NUMBERS = 1000  # in an array that is written out


class CannotCapture(Exception):
    """Its message completes the sentence "It cannot be saved, because ..."."""


def source_of(exercise: Exercise, answer: Any, namespace: Namespace) -> str:
    """Code that defines the exercise's variable as ``answer``, which lives in ``namespace``."""
    if isinstance(exercise, ValueExercise):
        numbers = to_array(answer)
        numbers = numbers if numbers.dtype.kind in "iu" else numbers.astype(float)
        return f"{exercise.variable} = {numbers.tolist()}"
    is_function = inspect.isfunction(answer) or inspect.isbuiltin(answer)
    if is_function and not _is_readers_function(inspect.unwrap(answer)):
        raise CannotCapture("it is a library's function, and not code of your own")
    # IPython also keeps recent results, under names that start with an underscore.
    names = [name for name, value in namespace.items() if value is answer and name[0] != "_"]
    name = names[0] if names and exercise.variable not in names else exercise.variable
    script = _Script()
    script.define(name, answer, namespace if names else {})
    if name != exercise.variable and exercise.variable != getattr(answer, "__name__", None):
        script.add(exercise.variable, f"{exercise.variable} = {name}", {})
    return script.text()


class _Script:
    """Statements, each after those that it depends on."""

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}
        self._statements: list[str] = []

    def text(self) -> str:
        imports = sorted(s for s in self._statements if s.startswith(("import ", "from ")))
        imports.sort(key=lambda statement: statement.startswith("from "))
        rest = [statement for statement in self._statements if statement not in imports]
        return "\n\n\n".join(filter(None, ["\n".join(imports), *rest]))

    def add(self, name: str, statement: str, namespace: Namespace) -> None:
        if name in self._by_name:
            if self._by_name[name] != statement:
                raise CannotCapture(f"it uses two different things that are both called {name}")
            return
        self._by_name[name] = statement
        for used in sorted(set(_global_names(symtable.symtable(statement, name, "exec")))):
            if used in namespace and used != name:
                self.define(used, namespace[used], namespace)
        if statement not in self._statements:
            self._statements.append(statement)

    def define(self, name: str, value: Any, namespace: Namespace) -> None:
        function = inspect.unwrap(value) if callable(value) else None
        if _is_readers_function(function):
            # What a decorator or a factory made is best made again in the same way.
            is_made = "<locals>" in function.__qualname__
            if is_made and (statement := last_statement_for(name, namespace)):
                self.add(name, statement, namespace)
            else:
                self._define_function(name, function)
        elif literal := _literal(value):
            self.add(name, f"{name} = {literal}", {"np": np, "torch": sys.modules.get("torch")})
        elif statement := _import(name, value) or last_statement_for(name, namespace):
            self.add(name, statement, namespace)
        else:
            raise CannotCapture(f"the code that made {name} cannot be found in this notebook")

    def _define_function(self, name: str, function: FunctionType) -> None:
        code = code_of(function)
        if code is None:
            raise CannotCapture(f"Python has not kept the code of {name}")
        namespace = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        if _is_solution(function):
            # The catalogue has only placeholders for PyTorch's names.
            namespace |= imported(re.findall(r"\w+", code))
        own_name = function.__code__.co_name
        if own_name == "<lambda>":
            self.add(name, f"{name} = {code}", namespace)
            return
        self.add(own_name, code, namespace)
        if name != own_name:
            self.add(name, f"{name} = {own_name}", {})


def _is_readers_function(value: Any) -> TypeGuard[FunctionType]:
    """The course's solutions count too, since ``working_answer`` hands them out."""
    return isinstance(value, FunctionType) and (
        _is_solution(value) or not is_library(str(value.__module__), value.__code__.co_filename)
    )


def _is_solution(function: FunctionType) -> bool:
    return str(function.__module__).startswith(f"{__package__}.catalogue.")


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _global_names(inner)


def _literal(value: Any) -> str | None:
    if is_tensor(value) or isinstance(value, np.ndarray):
        if not is_numeric(value) or (array := to_array(value)).size > MOST_NUMBERS:
            return None
        if not np.isfinite(array).all():
            return None
        if is_tensor(value):
            return f"torch.tensor({array.tolist()}, dtype={value.dtype})"
        return f'np.array({array.tolist()}, dtype="{value.dtype}")'
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (bool, int, float, str, tuple, list, dict, set):
        with suppress(ValueError, SyntaxError):
            return repr(ast.literal_eval(repr(value)))
    return None


def _import(name: str, value: Any) -> str | None:
    """The shortest import of a library's module, function or class."""
    own_name = getattr(value, "__name__", None)
    if not isinstance(own_name, str):
        return None
    if isinstance(value, ModuleType):
        if not is_library(own_name, getattr(value, "__file__", None) or ""):
            raise CannotCapture(f"it needs your file {own_name}.py. Move that code to the notebook")
        package, _, last = own_name.rpartition(".")
        if package and last == name:
            return f"from {package} import {name}"
        return f"import {own_name}" + (f" as {name}" if name != own_name else "")
    parts = str(getattr(value, "__module__", None) or "numpy").split(".")  # a ufunc may not say
    for package in (".".join(parts[:n]) for n in range(1, len(parts) + 1)):
        module = sys.modules.get(package)
        is_there = module and vars(module).get(own_name) is value
        if is_there and is_library(package, getattr(module, "__file__", None) or ""):
            return f"from {package} import {own_name}" + (f" as {name}" if name != own_name else "")
    return None
