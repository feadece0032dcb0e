"""What a TabNet returns."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..functional import aggregate_mask


@dataclass
class TabNetOutput:
    """A result, and the record of how the decision steps reached it."""

    output: Tensor  # (rows, outputs)
    masks: Tensor  # (steps, rows, features): M[1], M[2], ...
    priors: Tensor  # (steps, rows, features): the prior that each step was given, P[0], P[1], ...
    contributions: Tensor  # (steps, rows): how much each step added, eta[1], eta[2], ...

    @property
    def importance(self) -> Tensor:
        """The aggregate mask, ``(rows, features)``. Each row sums to 1."""
        return aggregate_mask(self.masks, self.contributions)


class _EarlierOutput(TabNetOutput):
    """What programs return that were exported under this package's own name for the type."""


# A saved program names the type of its result. Under a name that PyTorch has for a list of its own,
# it also loads where this package is absent, and there returns the four tensors in order.
_PYTORCH_LIST = "torch.fx.immutable_collections.immutable_list"
torch.export.register_dataclass(TabNetOutput, serialized_type_name=_PYTORCH_LIST)
torch.export.register_dataclass(_EarlierOutput, serialized_type_name="tabnet_course.TabNetOutput")
