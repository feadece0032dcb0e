"""Name a target or a weight that is so extreme that it would drown out every other row."""

import warnings

import numpy as np
import pandas as pd

from .cells import describe_cell

GAP = 20  # a stray is this many times as far from the median as any ordinary value
MOST_CAPPED = 5  # more strays than this may be a real group, with enough rows to learn from


def find_strays(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Mark the few counted values, if any, that a wide gap separates from all the others."""
    distances = np.where(counted, np.abs(values - np.median(values[counted])), 0)
    ranked = np.sort(distances[distances > 0])[::-1]
    most = min(len(ranked) // 10, max(MOST_CAPPED, len(ranked) // 50))
    gaps = np.flatnonzero(ranked[:most] > GAP * ranked[1 : most + 1])
    return distances > (ranked[gaps[-1] + 1] if len(gaps) else np.inf)


def cap_strays(targets: pd.Series, counted: np.ndarray) -> pd.Series:
    """Under squared error, one mistyped target can outweigh the rest of the table."""
    is_stray = find_strays(targets.to_numpy(), counted)
    if not is_stray.any():
        return targets
    others = targets[counted & ~is_stray]
    is_capped = is_stray.sum() <= MOST_CAPPED
    effect = (
        "It counts as the end of that range" if is_capped else "Such rows will dominate the fit"
    )
    warn_of_first(
        targets,
        is_stray,
        f"the other targets, which run from {others.min():g} to {others.max():g}. {effect}. If it "
        "is a mistake, correct it. If it is real, predict the target's logarithm.",
    )
    return targets.clip(others.min(), others.max()) if is_capped else targets


def warn_of_first(cells: pd.Series, is_extreme: np.ndarray, beyond: str) -> None:
    if count := int(is_extreme.sum()):
        more = f" (one of {count:,} such rows)" if count > 1 else ""
        cell = describe_cell(cells, int(is_extreme.argmax()))
        warnings.warn(f"{cell}{more}, far beyond {beyond}", stacklevel=2)
