"""Layers, and the module that holds them."""

from .._core.missing import complete
from . import functional, init, modules, parameter
from .modules import activation, container, layers, loss
from .modules.module import Module
from .parameter import Parameter

__all__ = ["Module", "Parameter", "functional", "init", "modules", "parameter"]

for _module in (activation, container, layers, loss):
    globals().update({name: getattr(_module, name) for name in _module.__all__})
complete(__name__)
