"""Rows of encoded data: splitting them, placing them and cutting them into batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .devices import fits_on

FEWEST_VALIDATION_ROWS = 5


class Batch(NamedTuple):
    """Some rows, or all of them."""

    inputs: Tensor  # (rows, inputs); a whole sparse table has PackedInputs
    targets: Tensor  # (rows,) classes, (rows, targets) values, or (rows, 0) in pretraining
    weights: Tensor  # (rows,)

    def placed(self, device: torch.device) -> "Batch":
        """Move to the device if there is room. If not, batches will go there one at a time."""
        is_packed = not isinstance(self.inputs, Tensor)
        if is_packed or not fits_on(device, sum(part.nbytes for part in self)):
            return self
        return Batch(*(part.to(device) for part in self))


@dataclass
class Rows:
    """Some of the rows of a table. Training and validation share one copy of it."""

    table: Batch
    positions: Tensor

    @classmethod
    def of(cls, table: Batch, positions: np.ndarray | None = None) -> "Rows":
        chosen = np.arange(len(table.inputs)) if positions is None else positions
        return cls(table, torch.from_numpy(chosen).to(table.inputs.device))

    def __len__(self) -> int:
        return len(self.positions)

    def batches(
        self,
        size: int,
        device: torch.device,
        rng: np.random.Generator | None = None,
        *,
        equal: bool = False,
    ) -> Iterator[Batch]:
        """Yield every row once, shuffled if there is an ``rng``.

        To make the batches ``equal``, up to half a batch of rows is left out, or comes twice.
        """
        order, n_batches = self.positions, count_batches(len(self), size)
        if rng is not None:
            order = order[torch.from_numpy(rng.permutation(len(self))).to(order.device)]
        if equal:
            order = order.repeat(2)[: n_batches * size]
        cuts = [size * number for number in range(1, n_batches)]
        for chosen in order.tensor_split(cuts):
            parts = (part.index_select(0, chosen) for part in self.table)
            # Not with non_blocking, under which MPS may read a batch after it has been freed.
            yield Batch(*(part.to(device) for part in parts))


def count_batches(n_rows: int, size: int) -> int:
    """A short remainder joins the last batch, since a few rows make poor batch statistics."""
    n_full, remainder = divmod(n_rows, size)
    return max(1, n_full + (remainder > size // 2))


def split_table(
    table: Batch,
    own: Batch | None,
    strata: np.ndarray,
    fraction: float,
    device: torch.device,
    rng: np.random.Generator,
    chosen: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[Rows, Rows | None]:
    """Training rows, and validation rows: the user's ``own``, those ``chosen``, or a share."""
    table = table.placed(device)
    if own is not None:
        return Rows.of(table), Rows.of(own.placed(device))
    training, held_out = chosen or split_rows(strata, fraction, rng)
    return Rows.of(table, training), None if held_out is None else Rows.of(table, held_out)


def split_rows(
    strata: np.ndarray, fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray | None]:
    """Hold out ``fraction`` of each stratum, rounded down, so that each keeps a row to train on.

    If that comes to too few rows to judge by, nothing is held out.
    """
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]  # by stratum, shuffled within each
    counts = np.bincount(strata)
    rank = np.arange(len(strata)) - np.repeat(counts.cumsum() - counts, counts)
    held_out = rank < np.repeat(np.floor(counts * fraction + 1e-9), counts)
    if held_out.sum() < FEWEST_VALIDATION_ROWS or (~held_out).sum() < 2:
        return order, None
    return order[~held_out], order[held_out]
