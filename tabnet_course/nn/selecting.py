"""What makes the modern recipe's masks select columns, and tell the truth about it.

In the paper's network a small mask weight costs nothing, since the next layer can scale the column
up again. So little presses a useless column out. And the first look reads every column, so one that
every mask has closed can still steer the masks, and with them the prediction. Three changes mend
that: noise behind each mask, a learned preference for each column, and no first look. Lest they
also close columns that are needed, the first mask can have a floor under those.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Generator, Tensor, nn

from .tabnet import AttentiveTransformer, FeatureTransformer

SURPLUS = 1.15  # the preferences sum to more than 1, so that sparsemax cuts the smallest to zero


def mask_with_noise(
    mask: Tensor, f: Tensor, level: Tensor, level_before: Tensor, generator: Generator
) -> Tensor:
    """M * f, plus noise that drowns any column whose weight is well below an even share."""
    *others, n_features = f.shape
    draws = f.new_empty(n_features, *others).uniform_(-(3**0.5), 3**0.5, generator=generator)
    noise = level * draws.movedim(0, -1)  # the draws have a standard deviation of 1
    return mask * (f + level_before * noise) + noise / n_features


@contextmanager
def noisy_masks(encoder: Any, level: Tensor, generator: Generator) -> Iterator[None]:
    """Within this block, the encoder's steps read their features through noise."""
    # The noise before the mask has the level twice, so it fades sooner. It is there to stop a
    # useless column from being memorised, so a column that passed the screening is spared.
    floor = encoder.attentions[0].floor
    level_before = level if floor is None else level * (1 - len(floor) * floor)
    encoder.apply_mask = partial(
        mask_with_noise, level=level, level_before=level_before, generator=generator
    )
    try:
        yield
    finally:
        del encoder.apply_mask


class PreferringAttention(nn.Module):
    """Scores each column by a learned preference, plus the paper's score for this row.

    The preferences come from a softmax, so an update changes each by a share of its size. A weak
    column is then not thrown out by one unlucky update, after which it would get no gradient.
    ``floor`` is the part of each column's score that training cannot take away.
    """

    floor: Tensor | None

    def __init__(
        self, paper: AttentiveTransformer, gain: float, reads_row: bool, has_floor: bool = False
    ) -> None:
        super().__init__()
        self.preference = nn.Parameter(torch.zeros(paper.linear.out_features))
        self.register_buffer("floor", torch.zeros_like(self.preference) if has_floor else None)
        self.linear, self.norm, self.normaliser = paper.linear, paper.norm, paper.normaliser
        self.gain, self.reads_row = gain, reads_row

    def column_scores(self) -> Tensor:
        """The part of the scores that all rows share. It sums to ``SURPLUS``."""
        shares = self.preference.softmax(dim=0)
        if self.floor is None:
            return SURPLUS * shares
        return self.floor + (SURPLUS - self.floor.sum()) * shares

    def forward(self, a: Tensor, prior: Tensor) -> Tensor:
        scores = self.column_scores()  # (features,)
        if self.reads_row:
            scores = scores + self.gain * self.norm(self.linear(a))  # (rows, features)
        return self.normaliser(prior * scores)


class NoLook(nn.Module):
    """Stands in for the first look, and reads nothing. So the first mask is alike in all rows."""

    def __init__(self, first_look: FeatureTransformer) -> None:
        super().__init__()
        self.blocks = first_look.blocks

    def forward(self, f: Tensor) -> Tensor:
        return f.new_zeros(f.shape[-2], 0)


def make_selective(encoder: Any, gain: float, has_floor: bool = False) -> None:
    """After this, a column that all of a row's masks close has no effect on its prediction."""
    # These two are no longer run or trained. They stay, so that the state_dict keeps its keys.
    encoder.transformers[0].requires_grad_(False)
    encoder.attentions[0].requires_grad_(False)
    encoder.transformers[1:].requires_grad_(True)  # they may share layers with the first
    encoder.transformers[0] = NoLook(encoder.transformers[0])
    encoder.attentions = nn.ModuleList(
        PreferringAttention(attention, gain, reads_row=step > 0, has_floor=has_floor and step == 0)
        for step, attention in enumerate(encoder.attentions)
    )
