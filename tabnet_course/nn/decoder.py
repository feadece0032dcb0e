"""The decoder, which rebuilds hidden cells for self-supervised pretraining."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from .output import TabNetOutput
from .tabnet import FeatureTransformer, TabNetEncoder, linear_layer, share_layers


class TabNetDecoder(nn.Module):
    """Each step passes the encoding through a feature transformer and a linear layer; they add."""

    def __init__(
        self,
        n_d: int,
        n_outputs: int,
        *,
        n_steps: int = 3,
        n_shared: int = 1,
        n_independent: int = 1,
        virtual_batch_size: int | None = 128,
        momentum: float = 0.1,
    ) -> None:
        super().__init__()
        self.transformers = nn.ModuleList(
            FeatureTransformer(linears, virtual_batch_size, momentum)
            for linears in share_layers(n_steps, n_d, n_d, n_shared, n_independent)
        )
        self.linears = nn.ModuleList(linear_layer(n_d, n_outputs) for _ in range(n_steps))

    def forward(self, encoding: Tensor) -> Tensor:
        steps = zip(self.transformers, self.linears, strict=True)
        parts = [linear(transformer(encoding)) for transformer, linear in steps]
        return torch.stack(parts).sum(dim=0)  # (rows, outputs)


class TabNetAutoencoder(nn.Module):
    """An encoder that sees a row with some cells hidden, and a decoder that fills them in.

    The output has one value for each feature, unless ``n_outputs`` asks for another number.
    ``settings`` are those of :class:`TabNetEncoder`.
    """

    def __init__(self, n_features: int, n_outputs: int | None = None, **settings: Any) -> None:
        super().__init__()
        self.encoder = TabNetEncoder(n_features, **settings)
        in_common = settings.keys() & {"n_steps", "virtual_batch_size", "momentum"}
        self.decoder = TabNetDecoder(
            self.encoder.n_d * self.encoder.n_members,
            n_outputs or n_features,
            **{key: settings[key] for key in in_common},
        )

    def forward(self, x: Tensor, hidden: Tensor) -> TabNetOutput:
        """``hidden`` is S, ``(rows, features)``. The encoder gets (1 - S) * f and P[0] = 1 - S."""
        hidden = hidden.bool()
        visible = x.masked_fill(hidden.repeat_interleave(self.encoder.feature_width, dim=1), 0)
        steps = self.encoder(visible, prior=(~hidden).to(x.dtype))
        return replace(steps, output=self.decoder(steps.output))
