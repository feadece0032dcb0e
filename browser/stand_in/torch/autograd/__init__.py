"""Ask for gradients."""

from .._core.missing import complete
from . import function, functional
from .asking import backward, grad
from .function import Function

__all__ = ["Function", "backward", "function", "functional", "grad"]

complete(__name__)
