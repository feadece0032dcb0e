"""The encoder's and the decoder's loops, with the rows last."""

from typing import Any

import torch
from torch import Tensor

from ..functional import update_prior
from ..nn import TabNetDecoder, TabNetEncoder, TabNetOutput
from ..nn.selecting import NoLook
from ..nn.sizes import require_width
from .layers import attend, normalise, transform


class QuickOutput(TabNetOutput):
    """Its masks have the rows last in memory. The plain sum would turn them over, which is slow."""

    @property
    def importance(self) -> Tensor:
        weights = self.contributions + (self.contributions.sum(dim=0) == 0)
        total = (weights[:, None] * self.masks.mT).sum(dim=0)  # (features, rows)
        return (total / total.sum(dim=0)).T


class QuickEncoder(TabNetEncoder):
    compiled: bool

    def forward(self, x: Tensor, prior: Tensor | None = None) -> TabNetOutput:
        if not suits(self, x):
            return super().forward(x, prior)
        require_width(x, self.input_norm.num_features)
        return self.decide(normalise(self.input_norm, x.T.contiguous()), prior)

    def decide(self, f: Tensor, prior: Tensor | None = None) -> TabNetOutput:
        """All that follows the input norm."""
        compiled, n_rows = self.compiled and f.dtype == torch.float32, f.shape[1]
        # Until something differs by row, one column stands for all the rows.
        prior = f.new_ones(self.n_features, 1) if prior is None else prior.T.contiguous()
        first, *transformers = self.transformers
        a = f[:0] if isinstance(first, NoLook) else transform(first, f, compiled)[self.n_d :]
        f = f.view(self.n_features, self.feature_width, n_rows).movedim(0, -1)

        masks, priors, decisions = [], [], []
        for attention, transformer in zip(self.attentions, transformers, strict=True):
            mask = attend(attention, a.flatten(0, -2), prior, compiled)
            # Widened before it is turned, so that its gradient is summed along the memory.
            wide_mask = mask[:, None].expand(-1, self.feature_width, -1).movedim(0, -1)
            masked = self.apply_mask(wide_mask, f).movedim(-1, 0).flatten(0, 1)
            both = transform(transformer, masked.contiguous(), compiled)
            d, a = both.view(self.n_members, -1, n_rows).split([self.n_d, self.n_a], dim=1)
            masks.append(mask.expand(-1, n_rows))
            priors.append(prior.expand(-1, n_rows))
            decisions.append(torch.relu(d).flatten(0, 1))
            prior = update_prior(prior, mask, self.gamma)

        d_out = sum(decisions[1:], start=decisions[0])
        contributions = torch.stack([d.sum(dim=0) for d in decisions])
        return QuickOutput(d_out.T, torch.stack(masks).mT, torch.stack(priors).mT, contributions)


class QuickDecoder(TabNetDecoder):
    compiled: bool

    def forward(self, encoding: Tensor) -> Tensor:
        if not suits(self, encoding):
            return super().forward(encoding)
        compiled = self.compiled and encoding.dtype == torch.float32
        steps: Any = zip(self.transformers, self.linears, strict=True)
        parts = [linear.weight @ transform(each, encoding.T, compiled) for each, linear in steps]
        return sum(parts[1:], start=parts[0]).T


def suits(network: Any, x: Tensor) -> bool:
    """The quick layers are for full precision, and in evaluation they give no gradient."""
    is_training = network.transformers.training  # a twin shares these layers, but not its own flag
    is_full_precision = x.dtype in (torch.float32, torch.float64)
    is_usual = is_full_precision and len(x) > 0 and not torch.is_autocast_enabled("cpu")
    return is_usual and (is_training or not torch.is_grad_enabled())
