"""Work out the sizes of ghost batches, and name a bad size where it is given."""

import math

from torch import Tensor


def even_ghosts(n_rows: int, ghost_size: int | None) -> list[tuple[int, int]]:
    """How many ghosts of which size to cut a batch into, leaving no row out and none alone.

    >>> even_ghosts(256, ghost_size=128), even_ghosts(257, ghost_size=128)
    ([(2, 128)], [(2, 86), (1, 85)])
    """
    if n_rows < 2:
        raise ValueError(f"Batch statistics need at least 2 rows, but the batch has {n_rows}.")
    n_ghosts = min(math.ceil(n_rows / ghost_size), n_rows // 2) if ghost_size else 1
    size, n_larger = n_rows // n_ghosts, n_rows % n_ghosts
    return [(n_larger, size + 1), (n_ghosts - n_larger, size)] if n_larger else [(n_ghosts, size)]


def require_at_least_one(**settings: float) -> None:
    for name, value in settings.items():
        if not value >= 1:
            raise ValueError(f"{name} must be at least 1, not {value!r}.")


def require_width(x: Tensor, n_inputs: int) -> None:
    if x.ndim != 2 or x.shape[1] != n_inputs:
        raise ValueError(f"Expected input of shape (rows, {n_inputs}), not {tuple(x.shape)}.")
