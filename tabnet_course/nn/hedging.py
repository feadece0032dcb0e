"""A head for classes that is never surer than its rows can justify."""

import torch
from torch import Tensor

from .modern import MemberHead


class HedgedHead(MemberHead):
    """Mixes a little of the classes' shares into each prediction, and returns log-probabilities.

    ``doubt`` is the weight of the shares. Training reads the members' own scores, and not these.
    """

    shares: Tensor

    def __init__(self, n_inputs: int, n_classes: int, n_members: int, doubt: float) -> None:
        super().__init__(n_inputs, n_classes, n_members)
        self.doubt = doubt
        self.register_buffer("shares", torch.full((n_classes,), 1 / n_classes))

    def forward(self, input: Tensor) -> Tensor:
        chances = super().forward(input).softmax(dim=1)  # (rows, classes)
        return ((1 - self.doubt) * chances + self.doubt * self.shares).log()
