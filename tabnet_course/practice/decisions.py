"""Can a model's numbers be taken at face value, and what would acting on them do?"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from ..tables.frames import list_some, quote
from .inputs import as_series

FEWEST_IN_A_GROUP, MOST_GROUPS = 15, 10


def calibration_table(model: Any, X: Any, y: Any) -> pd.DataFrame:
    """Sort the rows by their prediction, cut them into groups, and compare each with the truth.

    The prediction is a quantity, or the chance of the rarer of two classes, or with more classes
    the chance of the likeliest. The name of the table's index says which.
    """
    about, said, happened = _said_and_happened(model, X, as_series(y, "y", len(X)))
    n_groups = np.clip(len(said) // FEWEST_IN_A_GROUP, 2, MOST_GROUPS)
    lines = []
    for rows in np.array_split(np.argsort(said, kind="stable"), n_groups):
        p, truth = said[rows], happened[rows]
        # For classes, this is the noise that true probabilities would give.
        variance = (truth - p).var() if is_regressor(model) else (p * (1 - p)).mean()
        lines.append((p.mean(), truth.mean(), np.sqrt(variance / len(rows))))
    return pd.DataFrame(lines, columns=["predicted", "actual", "standard error"]).rename_axis(about)


def threshold_table(
    model: Any,
    X: Any,
    y: Any,
    label: Hashable,
    thresholds: Sequence[float] = (0.05, 0.1, 0.2, 0.3, 0.5),
) -> pd.DataFrame:
    """Count what happens if we act on each row whose chance of ``label`` is above a threshold."""
    chance = _chance_of(label, model, X)
    is_label = (as_series(y, "y", len(chance)) == label).to_numpy(bool)
    acts = chance > np.array(thresholds)[:, None]  # (thresholds, rows)
    cases = {
        "caught": acts & is_label,
        "missed": ~acts & is_label,
        "false alarms": acts & ~is_label,
    }
    counts = {name: case.sum(axis=1) for name, case in cases.items()}
    return pd.DataFrame(counts, pd.Index(thresholds, name="threshold"))


def rarest_class(y: Any, classes: Any = None) -> Hashable:
    """The class with the fewest rows in ``y``, among ``classes`` if they are given.

    >>> rarest_class([False, True, False])
    True
    """
    labels = as_series(y, "y")
    counts = dict(labels.value_counts().items())  # .loc would read [False, True] as a mask
    candidates = pd.Index(labels if classes is None else classes).unique().tolist()
    return min(reversed(candidates), key=lambda label: counts.get(label, 0))


def _chance_of(label: Hashable, model: Any, X: Any) -> np.ndarray:
    classes = list(model.classes_)
    if label not in classes:
        raise ValueError(f"The model's classes are {list_some(classes)}, not {quote(label)}.")
    return model.predict_proba(X)[:, classes.index(label)]


def _said_and_happened(model: Any, X: Any, y: pd.Series) -> tuple[str, np.ndarray, np.ndarray]:
    if is_regressor(model):
        return str(y.name or "value"), model.predict(X), y.to_numpy(float)
    if len(model.classes_) == 2:
        rare = rarest_class(y, model.classes_)
        return f"share of {rare}", _chance_of(rare, model, X), (y == rare).to_numpy(bool)
    return "share right", model.predict_proba(X).max(axis=1), model.predict(X) == y.to_numpy()
