"""TabNet (Arik and Pfister, 2021), from its smallest part to the whole. Read it top to bottom."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from ..functional import glu, sparsemax, update_prior
from .output import TabNetOutput
from .sizes import even_ghosts, require_at_least_one, require_width


def linear_layer(n_inputs: int, n_outputs: int) -> nn.Linear:
    """The paper's linear layers have no bias, and start from Glorot-uniform weights."""
    layer = nn.Linear(n_inputs, n_outputs, bias=False)
    nn.init.xavier_uniform_(layer.weight)
    return layer


class GhostBatchNorm(nn.BatchNorm1d):
    """Batch norm that, in training, takes its statistics from ``ghost_size`` rows at a time.

    ``ghost_size=None`` is plain batch norm. ``momentum`` is the weight of the newest batch in the
    running statistics, as everywhere in PyTorch; the paper's m_B is ``1 - momentum``.
    """

    running_mean: Tensor
    running_var: Tensor
    momentum: float

    def __init__(
        self, n_features: int, ghost_size: int | None = 128, momentum: float = 0.1
    ) -> None:
        super().__init__(n_features, momentum=momentum)
        if ghost_size is not None and ghost_size < 2:
            raise ValueError(f"A ghost batch needs at least 2 rows, not {ghost_size}.")
        self.ghost_size = ghost_size

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return super().forward(x)  # with the running statistics
        outputs, means, variances = [], [], []
        runs = even_ghosts(len(x), self.ghost_size)
        for (n_ghosts, size), rows in zip(runs, x.split([n * k for n, k in runs]), strict=True):
            ghosts = rows.unflatten(0, (n_ghosts, size))  # (ghosts, size, features)
            mean = ghosts.mean(dim=1, keepdim=True)  # (ghosts, 1, features)
            variance = (ghosts - mean).square().mean(dim=1, keepdim=True)
            outputs.append(((ghosts - mean) / (variance + self.eps).sqrt()).flatten(0, 1))
            means.append(mean.detach())
            variances.append(variance.detach() * size / (size - 1))  # unbiased, as PyTorch keeps it
        for running, latest in [(self.running_mean, means), (self.running_var, variances)]:
            running.lerp_(torch.cat(latest).mean(dim=(0, 1)).to(running), self.momentum)
        return self.weight * torch.cat(outputs) + self.bias  # (rows, features)


class GLUBlock(nn.Module):
    """A linear layer, ghost batch norm, then a gated linear unit.

    Blocks may share the linear layer. Each has its own norm, since each sees different inputs.
    """

    def __init__(self, linear: nn.Linear, ghost_size: int | None, momentum: float) -> None:
        super().__init__()
        self.linear = linear
        self.norm = GhostBatchNorm(linear.out_features, ghost_size, momentum)

    def forward(self, x: Tensor) -> Tensor:
        return glu(self.norm(self.linear(x)))  # (rows, width): half of the linear layer's outputs


class FeatureTransformer(nn.Module):
    """One GLU block for each linear layer, with a skip connection around all but the first."""

    def __init__(
        self, linears: Sequence[nn.Linear], ghost_size: int | None = 128, momentum: float = 0.1
    ) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(GLUBlock(linear, ghost_size, momentum) for linear in linears)

    def forward(self, x: Tensor) -> Tensor:
        first, *rest = self.blocks
        x = first(x)  # (rows, width)
        for block in rest:
            x = (x + block(x)) * math.sqrt(0.5)  # adding doubles the variance; this halves it
        return x


def share_layers(
    n_transformers: int,
    n_inputs: int,
    width: int,
    n_shared: int,
    n_independent: int,
    layer: Callable[[int, int], nn.Linear] = linear_layer,
) -> list[list[nn.Linear]]:
    """The linear layers of each transformer. All have the very same first ``n_shared``."""
    if min(n_shared, n_independent) < 0 or n_shared + n_independent == 0:
        raise ValueError(
            "A feature transformer needs at least one block, and no negative count, but "
            f"n_shared={n_shared} and n_independent={n_independent}."
        )
    sizes = [n_inputs] + [width] * (n_shared + n_independent - 1)
    shared = [layer(size, 2 * width) for size in sizes[:n_shared]]  # the GLU halves the width
    return [
        shared + [layer(size, 2 * width) for size in sizes[n_shared:]]
        for _ in range(n_transformers)
    ]


class AttentiveTransformer(nn.Module):
    """Chooses the features that a step will read. Its h is a linear layer and then batch norm.

    ``initial_scale`` is where the norm's learned scale starts. The paper has 1; a small value
    starts the scores close together, and so the masks dense.
    """

    def __init__(
        self,
        n_a: int,
        n_features: int,
        *,
        ghost_size: int | None = 128,
        momentum: float = 0.1,
        normaliser: Callable[[Tensor], Tensor] = sparsemax,
        initial_scale: float = 1.0,
    ) -> None:
        super().__init__()
        self.linear = linear_layer(n_a, n_features)
        self.norm = GhostBatchNorm(n_features, ghost_size, momentum)
        self.normaliser = normaliser
        nn.init.constant_(self.norm.weight, initial_scale)

    def forward(self, a: Tensor, prior: Tensor) -> Tensor:
        # M[i] = sparsemax(P[i-1] * h(a[i-1]))
        return self.normaliser(prior * self.norm(self.linear(a)))  # (rows, features)


class TabNetEncoder(nn.Module):
    """Choose features, process them, add to the decision, and repeat.

    Args:
        n_features: How many features there are to choose among.
        n_d: The width of d, the part of a step's result that goes to the decision.
        n_a: The width of a, the part that goes to the next step's attention.
        n_steps: How many decision steps, and so how many masks.
        gamma: How freely a later step may reuse a feature. At least 1.
        n_shared: How many blocks of the feature transformer all steps have in common.
        n_independent: How many blocks each step has to itself.
        virtual_batch_size: Rows in a ghost batch, or ``None`` for plain batch norm.
        momentum: The weight of the newest batch in the running statistics.
        normaliser: Turns a step's scores into its mask.
        attention_scale: Where the scale of those scores starts. The paper has 1.
        feature_width: How many adjacent inputs share one mask entry. The paper has 1.
        n_members: How many feature transformers each step has, side by side. The paper has 1.
    """

    def __init__(
        self,
        n_features: int,
        *,
        n_d: int = 8,
        n_a: int = 8,
        n_steps: int = 3,
        gamma: float = 1.3,
        n_shared: int = 2,
        n_independent: int = 2,
        virtual_batch_size: int | None = 128,
        momentum: float = 0.1,
        normaliser: Callable[[Tensor], Tensor] = sparsemax,
        attention_scale: float = 1.0,
        feature_width: int = 1,
        n_members: int = 1,
    ) -> None:
        super().__init__()
        require_at_least_one(n_features=n_features, n_d=n_d, n_a=n_a, n_steps=n_steps, gamma=gamma)
        self.n_features, self.n_steps, self.gamma = n_features, n_steps, gamma
        self.n_d, self.n_a, self.d_and_a = n_d, n_a, [n_d, n_a]
        self.input_norm = GhostBatchNorm(n_features, None, momentum)  # no ghosts
        # One transformer more than there are steps: the first only gives a[0].
        self.transformers = nn.ModuleList(
            FeatureTransformer(linears, virtual_batch_size, momentum)
            for linears in share_layers(n_steps + 1, n_features, n_d + n_a, n_shared, n_independent)
        )
        self.attentions = nn.ModuleList(
            AttentiveTransformer(
                n_a,
                n_features,
                ghost_size=virtual_batch_size,
                momentum=momentum,
                normaliser=normaliser,
                initial_scale=attention_scale,
            )
            for _ in range(n_steps)
        )
        self.feature_width, self.n_members = feature_width, n_members
        if (feature_width, n_members) != (1, 1):  # beyond the paper, and so in a file of its own
            from .modern import enlarge

            enlarge(self, n_shared, n_independent)

    def apply_mask(self, mask: Tensor, f: Tensor) -> Tensor:
        return mask * f  # the modern recipe adds noise here, in training

    def forward(self, x: Tensor, prior: Tensor | None = None) -> TabNetOutput:
        """Encode ``x``. The result's ``output`` is d_out."""
        require_width(x, self.input_norm.num_features)
        f = self.input_norm(x)  # (rows, features)
        first, *transformers = self.transformers
        # P[0] = 1
        prior = f.new_ones(x.shape[0], self.n_features) if prior is None else prior
        # d[0], a[0] = T_0(f), and d[0] is not used
        a = first(f)[:, self.n_d :]  # (rows, n_a)

        masks, priors, decisions = [], [], []
        for attention, transformer in zip(self.attentions, transformers, strict=True):
            # M[i] = sparsemax(P[i-1] * h_i(a[i-1]))
            mask = attention(a, prior)  # (rows, features)
            # d[i], a[i] = T_i(M[i] * f), of shapes (rows, n_d) and (rows, n_a)
            d, a = transformer(self.apply_mask(mask, f)).split(self.d_and_a, dim=1)
            masks.append(mask)
            priors.append(prior)
            decisions.append(torch.relu(d))
            # P[i] = P[i-1] * (gamma - M[i])
            prior = update_prior(prior, mask, self.gamma)  # (rows, features)

        added = torch.stack(decisions)  # (steps, rows, n_d)
        # d_out = sum_i ReLU(d[i]), and step i's contribution is eta[i] = sum_c ReLU(d[i])_c
        d_out, contributions = added.sum(dim=0), added.sum(dim=2)  # (rows, n_d), (steps, rows)
        return TabNetOutput(d_out, torch.stack(masks), torch.stack(priors), contributions)


class TabNet(nn.Module):
    """The encoder, and a linear head on its summed decision.

    The output is one score for each class, or one value for each regression target. ``settings``
    are those of :class:`TabNetEncoder`. This is the paper's model for Covertype:

    >>> model = TabNet(54, 7, n_d=64, n_a=64, n_steps=5, gamma=1.5)
    >>> sum(parameter.numel() for parameter in model.parameters())
    470472
    """

    def __init__(self, n_features: int, n_outputs: int, **settings: Any) -> None:
        super().__init__()
        require_at_least_one(n_outputs=n_outputs)
        self.encoder = TabNetEncoder(n_features, **settings)
        self.head = linear_layer(self.encoder.n_d, n_outputs)
        if self.encoder.n_members > 1:
            from .modern import MemberHead

            self.head = MemberHead(self.encoder.n_d, n_outputs, self.encoder.n_members)

    def forward(self, x: Tensor) -> TabNetOutput:
        steps = self.encoder(x)
        # o = d_out W
        return replace(steps, output=self.head(steps.output))  # (rows, outputs)

    def by_member(self, x: Tensor) -> TabNetOutput:
        """The output before any members are averaged, ``(rows, members, outputs)``."""
        from .modern import apply_by_member

        steps = self.encoder(x)
        return replace(steps, output=apply_by_member(self.head, steps.output))
