"""Modules that hold other modules, or parameters."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..._core.checks import require
from ..parameter import Parameter
from .module import Module

__all__ = ["ModuleDict", "ModuleList", "ParameterList", "Sequential"]


class _List(Module):
    def __iter__(self) -> Iterator[Any]:
        return iter([*self._modules.values(), *self._parameters.values()])

    def __len__(self) -> int:
        return len(self._modules) + len(self._parameters)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)().extend(list(self)[index])
        require(-len(self) <= index < len(self), f"index {index} is out of range", IndexError)
        return list(self)[index]

    def __setitem__(self, index: int, item: Any) -> None:
        setattr(self, [*self._modules, *self._parameters][index], item)

    def append(self, item: Any) -> Any:
        self.add_module(str(len(self)), item)
        return self

    def extend(self, items: Iterable[Any]) -> Any:
        for item in items:
            self.append(item)
        return self

    __iadd__ = extend


class Sequential(_List):
    def __init__(self, *modules: Any) -> None:
        super().__init__()
        is_named = len(modules) == 1 and isinstance(modules[0], Mapping)
        for name, module in modules[0].items() if is_named else enumerate(modules):
            self.add_module(str(name), module)

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_List):
    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        self.extend(modules or ())


class ParameterList(_List):
    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(values or ())

    def append(self, item: Any) -> Any:
        setattr(self, str(len(self)), item if isinstance(item, Parameter) else Parameter(item))
        return self


class ModuleDict(Module):
    def __init__(self, modules: Mapping[str, Module] | None = None) -> None:
        super().__init__()
        for name, module in dict(modules or {}).items():
            self[name] = module

    __setitem__ = Module.add_module

    def __getitem__(self, name: str) -> Module:
        return self._modules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)

    keys, values, items = Mapping.keys, Mapping.values, Mapping.items
