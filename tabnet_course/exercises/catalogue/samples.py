"""Seeded inputs, which leave the reader's random state alone, and a plain sparsemax."""

import numpy as np

from ..deferred import Tensor, torch


def random_array(*shape: int, seed: int = 0, scale: float = 1.0) -> np.ndarray:
    """Normal numbers rounded to two decimals, so that a report shows them exactly."""
    return (scale * np.random.default_rng([seed, *shape]).standard_normal(shape)).round(2)


def random_tensor(*shape: int, seed: int = 0, scale: float = 1.0) -> Tensor:
    return torch.tensor(random_array(*shape, seed=seed, scale=scale), dtype=torch.float32)


def random_probabilities(n_rows: int, n_classes: int) -> np.ndarray:
    return np.random.default_rng([n_rows, n_classes]).dirichlet(np.ones(n_classes), n_rows)


def random_one_hot(n_rows: int, n_classes: int) -> np.ndarray:
    return np.eye(n_classes)[
        np.random.default_rng([n_rows, n_classes]).integers(n_classes, size=n_rows)
    ]


def random_masks(*shape: int, seed: int = 0) -> Tensor:
    """Masks along the last dimension, with some exact zeros."""
    return sparsemax(random_tensor(*shape, seed=seed, scale=0.6))


def sparsemax(scores: Tensor, dim: int = -1) -> Tensor:
    """The package's sparsemax in a few plain calls, which a browser can run too."""
    z = scores.transpose(dim, -1)
    z = z - z.amax(-1, keepdim=True).detach()
    totals = z.sort(dim=-1, descending=True).values.cumsum(-1)
    tau = ((totals - 1) / torch.arange(1, z.shape[-1] + 1)).amax(-1, keepdim=True)
    return (z - tau).relu().transpose(dim, -1)


def sparsemax_of_array(scores: np.ndarray) -> np.ndarray:
    """The same along an array's last axis, to judge a value without PyTorch."""
    z = scores - scores.max(-1, keepdims=True)
    totals = np.flip(np.sort(z), -1).cumsum(-1)
    tau = ((totals - 1) / np.arange(1, z.shape[-1] + 1)).max(-1, keepdims=True)
    return (z - tau).clip(min=0)
