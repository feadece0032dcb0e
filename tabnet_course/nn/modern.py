"""What the modern recipe changes inside TabNet. The loop stays the paper's: only layers differ.

A *wide* feature is several inputs, such as a column's embedding, under one mask entry. *Members*
are several feature transformers in each step. They read the same masked features, and together
choose the next mask. Each has a head and a loss of its own, so their errors partly cancel.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..functional import glu
from .sizes import require_at_least_one
from .tabnet import FeatureTransformer, GhostBatchNorm, GLUBlock, linear_layer, share_layers


@dataclass(frozen=True)
class Scaled:
    """A normaliser of scores that are first multiplied by ``factor``."""

    normalise: Callable[[Tensor], Tensor]
    factor: float

    def __call__(self, scores: Tensor) -> Tensor:
        return self.normalise(self.factor * scores)


class WideNorm(GhostBatchNorm):
    """The input norm. It gives f as ``(width, rows, features)``, which a mask broadcasts over."""

    def __init__(self, n_features: int, width: int, momentum: float) -> None:
        super().__init__(n_features * width, None, momentum)
        self.width = width

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).unflatten(1, (-1, self.width)).permute(2, 0, 1)


def side_by_side(transformer: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    """A hook that lays wide features out again as ``(rows, features * width)``."""
    (x,) = inputs
    return x.permute(1, 2, 0).flatten(1) if x.ndim == 3 else x


class MemberLinear(nn.Linear):
    """Several linear layers, whose weights are stacked and whose outputs lie side by side."""

    def __init__(self, n_inputs: int, n_outputs: int, n_members: int, bias: bool = False) -> None:
        super().__init__(n_inputs, n_members * n_outputs, bias)
        self.n_members = n_members
        for weight in self.weight.detach().chunk(n_members):
            nn.init.xavier_uniform_(weight)

    def forward(self, input: Tensor) -> Tensor:
        """The members read one input ``(rows, inputs)``, or each its own."""
        if input.shape[1:] == (self.in_features,):
            return super().forward(input)
        return apply_by_member(self, input).flatten(1)  # (rows, members * outputs)


def apply_by_member(layer: nn.Linear, x: Tensor) -> Tensor:
    """From each member's own inputs to ``(rows, members, outputs)``."""
    x = x.flatten(1).unflatten(1, (-1, layer.in_features))  # (rows, members, inputs)
    weights = layer.weight.unflatten(0, (x.shape[1], -1))  # (members, outputs, inputs)
    outputs = (weights @ x.permute(1, 2, 0)).permute(2, 0, 1)
    return outputs if layer.bias is None else outputs + layer.bias.view(x.shape[1], -1)


class MemberHead(MemberLinear):
    """A head for each member. The prediction is their mean."""

    def forward(self, input: Tensor) -> Tensor:
        return apply_by_member(self, input).mean(dim=1)  # (rows, outputs)


class MemberBlock(GLUBlock):
    """Each member's outputs are its own values, and then its own gates."""

    def forward(self, x: Tensor) -> Tensor:
        return glu(self.norm(self.linear(x)).unflatten(1, (self.linear.n_members, -1)))


class MemberTransformer(FeatureTransformer):
    """Gives the d of every member, and then the a of every member."""

    def __init__(
        self, linears: Sequence[nn.Linear], ghost_size: int | None, momentum: float, n_d: int
    ) -> None:
        super().__init__([])
        self.blocks.extend(MemberBlock(linear, ghost_size, momentum) for linear in linears)
        self.n_d = n_d

    def forward(self, x: Tensor) -> Tensor:
        d, a = super().forward(x).tensor_split([self.n_d], dim=2)  # (rows, members, n_d or n_a)
        return torch.cat([d.flatten(1), a.flatten(1)], dim=1)


def enlarge(encoder: Any, n_shared: int, n_independent: int) -> None:
    """Replace the paper's layers by those that ``feature_width`` and ``n_members`` call for."""
    n_d, n_a, width, n_members = encoder.n_d, encoder.n_a, encoder.feature_width, encoder.n_members
    require_at_least_one(feature_width=width, n_members=n_members)
    norm = encoder.attentions[0].norm
    sizes = (encoder.n_features * width, n_d + n_a, n_shared, n_independent)
    # One member is enough for the first look, which then shares no layer with the steps.
    encoder.transformers = nn.ModuleList(
        FeatureTransformer(linears, norm.ghost_size, norm.momentum)
        for linears in share_layers(1 if n_members > 1 else encoder.n_steps + 1, *sizes)
    )
    if n_members > 1:
        layer = partial(MemberLinear, n_members=n_members)
        encoder.transformers.extend(
            MemberTransformer(linears, norm.ghost_size, norm.momentum, n_d)
            for linears in share_layers(encoder.n_steps, *sizes, layer)
        )
        encoder.d_and_a = [n_members * n_d, n_members * n_a]
        for attention in encoder.attentions[1:]:
            attention.linear = linear_layer(n_members * n_a, encoder.n_features)
    if width > 1:
        encoder.input_norm = WideNorm(encoder.n_features, width, norm.momentum)
        for transformer in encoder.transformers:
            transformer.register_forward_pre_hook(side_by_side)
