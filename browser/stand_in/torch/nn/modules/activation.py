"""Layers that learn nothing: each keeps its settings, and calls a function with them."""

from collections.abc import Callable
from typing import Any

from ..._core.missing import refuse_real_keyword
from .. import functional as F
from .module import Module


def layer(name: str, function: Callable[..., Any], home: str, **defaults: Any) -> type[Module]:
    """A kind of layer that calls ``function``. Its settings are those with ``defaults``."""

    class Layer(Module):
        def __init__(self, *values: Any, **settings: Any) -> None:
            super().__init__()
            if len(values) > len(defaults):
                most = f"from 1 to {len(defaults) + 1}" if defaults else "1"
                taken = f"{most} positional argument{'s' * bool(defaults)}"
                raise TypeError(f"{name}.__init__() takes {taken} but {len(values) + 1} were given")
            for keyword in settings.keys() - defaults:
                refuse_real_keyword(f"torch.nn.{name}", keyword)
                raise TypeError(f"{name}.__init__() got an unexpected keyword argument '{keyword}'")
            vars(self).update(defaults | dict(zip(defaults, values, strict=False)) | settings)

        def forward(self, *inputs: Any) -> Any:
            mode = {"training": self.training} if function is F.dropout else {}
            return function(*inputs, **{key: vars(self)[key] for key in defaults}, **mode)

        def extra_repr(self) -> str:
            return ", ".join(f"{key}={vars(self)[key]}" for key in defaults if vars(self)[key])

    return type(name, (Layer,), {"__module__": home})


def _flatten(input: Any, start_dim: int, end_dim: int) -> Any:
    return input.flatten(start_dim, end_dim)


LAYERS: dict[str, tuple[Any, dict[str, Any]]] = {
    "Identity": (lambda input: input, {}),
    "ReLU": (F.relu, {"inplace": False}),
    "LeakyReLU": (F.leaky_relu, {"negative_slope": 0.01}),
    "ELU": (F.elu, {"alpha": 1.0}),
    "Hardtanh": (F.hardtanh, {"min_val": -1.0, "max_val": 1.0}),
    "Sigmoid": (F.sigmoid, {}),
    "Tanh": (F.tanh, {}),
    "SiLU": (F.silu, {}),
    "GELU": (F.gelu, {}),
    "Softplus": (F.softplus, {"beta": 1.0}),
    "GLU": (F.glu, {"dim": -1}),
    "Softmax": (F.softmax, {"dim": None}),
    "LogSoftmax": (F.log_softmax, {"dim": None}),
    "Dropout": (F.dropout, {"p": 0.5}),
    "Flatten": (_flatten, {"start_dim": 1, "end_dim": -1}),
}
__all__ = list(LAYERS)
globals().update({name: layer(name, f, __name__, **each) for name, (f, each) in LAYERS.items()})
