"""The losses as layers."""

from typing import Any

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
globals().update(
    {name: layer(name, f, __name__, **each, reduction="mean") for name, (f, each) in LOSSES.items()}
)
