"""The losses as layers."""

from typing import Any

from ..._core.missing import MissingCall
from .. import functional as F
from .activation import layer

BY_CLASS = {"weight": None, "ignore_index": -100}
LOSSES: dict[str, tuple[Any, dict[str, Any]]] = {
    "MSELoss": (F.mse_loss, {}),
    "L1Loss": (F.l1_loss, {}),
    "NLLLoss": (F.nll_loss, BY_CLASS),
    "CrossEntropyLoss": (F.cross_entropy, BY_CLASS),
    "BCELoss": (F.binary_cross_entropy, {}),
    "BCEWithLogitsLoss": (F.binary_cross_entropy_with_logits, {}),
}
__all__ = list(LOSSES)


def _loss(name: str, function: Any, defaults: dict[str, Any]) -> type:
    base: Any = layer(name, function, __name__, **defaults, reduction="mean")

    def __init__(self: Any, *values: Any, **settings: Any) -> None:
        n_weights = "weight" in defaults
        if flags := [each is None or bool(each) for each in values[n_weights:]]:
            # PyTorch's old size_average and reduce, which the slip nn.MSELoss(output, y) lands in.
            if len(values) > 2:
                raise MissingCall(f"torch.nn.{name} with more than two arguments by position")
            settings["reduction"] = "mean" if all(flags) else "sum" if all(flags[1:]) else "none"
        base.__init__(self, *values[:n_weights], **settings)

    return type(name, (base,), {"__init__": __init__, "__module__": __name__})


globals().update({name: _loss(name, *row) for name, row in LOSSES.items()})
