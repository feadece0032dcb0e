"""Undo what a reader's code does to the libraries, such as ``np.exp = 3``.

Starting Python afresh for each check would be surer, but takes seconds.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

WATCHED = {"builtins", "copy", "json", "math", "numpy", "sys", "tabnet_course", "torch"}
WITH_WATCHED_CLASSES = {"tabnet_course", "torch"}
# Bound now, because the reader's code may replace the built-in ones.
_setattr, _vars, _set_recursion_limit = setattr, vars, sys.setrecursionlimit
_ABSENT = object()


@contextmanager
def changes_undone() -> Iterator[None]:
    modules, loaded, limit = sys.modules, dict(sys.modules), sys.getrecursionlimit()
    before = [(owner, dict(vars(owner))) for owner in _watched()]
    try:
        with np.printoptions(), np.errstate():
            yield
    finally:
        _set_recursion_limit(limit)
        modules.update(loaded)
        for owner, attributes in before:
            now = _vars(owner)
            for name, value in attributes.items():
                if now.get(name, _ABSENT) is not value:
                    _setattr(owner, name, value)


def _watched() -> Iterator[Any]:
    for name, module in list(sys.modules.items()):
        package = name.partition(".")[0]
        if package in WATCHED and module is not None:
            yield module
            if package in WITH_WATCHED_CLASSES:
                members = list(vars(module).values())
                yield from (m for m in members if isinstance(m, type) and m.__module__ == name)
