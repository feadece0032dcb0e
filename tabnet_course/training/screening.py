"""Find the columns that are related to the target, by looking at one column at a time."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

NUMBERS_OF_BINS = (2, 6)  # two show a weak trend best, and six show a curve
DOUBTFUL, CERTAIN = 1e-2, 1e-4  # p-values


def evidence_by_input(
    inputs: np.ndarray, targets: np.ndarray, n_codes: Sequence[int]
) -> np.ndarray:
    """From 0, where chance explains an input's link with the target, to 1, where it cannot.

    ``inputs`` is ``(rows, inputs)``. ``targets`` is ``(rows,)`` classes, or ``(rows, targets)``
    values. An input with no codes is a number.
    """
    tests: list[Callable[[np.ndarray], float]]
    if targets.ndim == 1:
        tests = [partial(p_value_for_classes, classes=_numbered(targets))]
    else:
        tests = [partial(p_value_for_ranks, ranks=rankdata(each)) for each in targets.T]
    p_values = [
        min(test(groups) for groups in _groupings(values, n > 0) for test in tests) * len(tests)
        for values, n in zip(inputs.T, n_codes, strict=True)
    ]
    return np.log(np.clip(p_values, CERTAIN, DOUBTFUL) / DOUBTFUL) / np.log(CERTAIN / DOUBTFUL)


def p_value_for_classes(groups: np.ndarray, classes: np.ndarray) -> float:
    """How often chance alone makes the groups' mixtures of classes differ this much."""
    n_groups, n_classes = groups.max() + 1, classes.max() + 1
    counts = np.bincount(groups * n_classes + classes, minlength=n_groups * n_classes)
    expected = np.outer(np.bincount(groups), np.bincount(classes)).ravel() / len(groups)
    # Dividing by at least 1 stops a single row, where hardly any is expected, from deciding it.
    misfit = ((counts - expected) ** 2 / np.maximum(expected, 1)).sum()
    return _chance_of(misfit, (n_groups - 1) * (n_classes - 1))


def p_value_for_ranks(groups: np.ndarray, ranks: np.ndarray) -> float:
    """How often chance alone makes the groups' mean ranks differ this much."""
    totals = np.bincount(groups, ranks - ranks.mean())
    misfit = (totals**2 / np.bincount(groups)).sum() / (ranks.var(ddof=1) or 1)
    return _chance_of(misfit, groups.max())


def _chance_of(misfit: float, degrees_of_freedom: int) -> float:
    """With no real link, a misfit follows the chi-squared distribution."""
    return float(chdtrc(degrees_of_freedom, misfit)) if degrees_of_freedom else 1.0


def _groupings(values: np.ndarray, is_category: bool) -> list[np.ndarray]:
    """Ways to put the rows in groups. Those with a missing value are a group of their own."""
    if is_category:
        return [_numbered(values)]
    shares = (rankdata(values, nan_policy="omit") - 0.5) / max(np.isfinite(values).sum(), 1)
    return [_numbered(np.floor(shares * n_bins)) for n_bins in NUMBERS_OF_BINS]


def _numbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]
