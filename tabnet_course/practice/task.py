"""Choose what to predict."""

import warnings
from collections.abc import Hashable
from typing import Any, Literal

import pandas as pd

from ..tables.cells import describe_cell, infer_kind, refuse_first, to_numbers
from ..tables.frames import as_frame, check_columns, list_some, quote
from .inputs import suggest
from .strays import find_strays

Task = Literal["classification", "regression"]
MOST_NUMBERED_CLASSES = 10


def separate_target(
    table: Any, target: Hashable, task: Task | None = None
) -> tuple[pd.DataFrame, pd.Series, Task]:
    """Return the features, the target and the task, without the rows that have no target.

    Unless ``task`` says otherwise, numbers call for regression, and anything else, or up to ten
    different whole numbers, for classification.

    >>> table = pd.DataFrame({"rooms": [2, 3, 5], "price": [1.5, 2.0, 4.2]})
    >>> X, y, task = separate_target(table, "price")
    >>> list(X), task
    (['rooms'], 'regression')
    """
    table = as_frame(table)
    check_columns(table)
    if task not in (None, "classification", "regression"):
        raise ValueError(f"The task must be 'classification', 'regression' or None, not {task!r}.")
    if target not in list(table):
        raise ValueError(
            f"There is no column {quote(target)} to predict. {suggest(target, list(table))}"
        )
    is_known = table[target].notna()
    if not is_known.all():
        warnings.warn(f"{(~is_known).sum():,} rows have no target, and are left out.", stacklevel=2)
    X, y = table[is_known].drop(columns=[target]), table[target][is_known].infer_objects()
    if y.nunique() < 2:
        raise ValueError(f"Column {quote(target)} never varies, so there is nothing to predict.")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # strays get an error
        kind = infer_kind(y)
    if kind == "date":
        raise ValueError(f"Column {quote(target)} holds dates. Predict a number of days instead.")
    if kind == "category" and task != "classification":
        _refuse_strays(y, fewest_numbers=2 if task == "regression" else MOST_NUMBERED_CLASSES)
    if task is None and kind == "number":
        are_labels = y.nunique() <= MOST_NUMBERED_CLASSES and not (to_numbers(y) % 1).any()
        task = "classification" if are_labels else "regression"
    if task == "regression":
        return X, _as_quantity(y), task
    return X, _as_classes(y), "classification"


def _refuse_strays(y: pd.Series, fewest_numbers: int) -> None:
    if strays := find_strays(y, fewest_numbers):
        refuse_first(
            y,
            y.map(str).isin(strays),
            ", among its numbers. Correct the file, or leave such rows out by reading it with "
            f"also_missing=[{list_some(strays)}]. For a quantity, the task is 'regression', and "
            "for numbered classes it is 'classification'.",
        )


def _as_quantity(y: pd.Series) -> pd.Series:
    if y.dtype.kind == "O" and pd.to_numeric(y.astype(object), errors="coerce").isna().all():
        raise ValueError(
            f"{describe_cell(y, 0)}, where a number is expected, and no other row has one either. "
            "To predict a class, set the task to 'classification'."
        )
    return pd.Series(to_numbers(y), y.index, name=y.name)


def _as_classes(y: pd.Series) -> pd.Series:
    if y.nunique() > max(len(y) / 2, MOST_NUMBERED_CLASSES):
        _refuse_strays(y, MOST_NUMBERED_CLASSES)
        raise ValueError(
            f"Column {quote(y.name)} has {y.nunique():,} different values in {len(y):,} rows, too "
            "many to be classes. If it is a quantity, convert it to numbers and use regression."
        )
    if y.dtype.kind == "f":  # a classifier takes no fractions, and an empty cell turns 1 into 1.0
        return y.astype(str if (y % 1).any() else "int64")
    return y.astype(bool) if y.dtype.kind == "b" else y
