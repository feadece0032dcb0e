"""Turn a reader's choices of columns into the table that a model reads."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import pandas as pd

from ..tables.frames import as_frame, quote
from .inputs import as_names, find_column, find_columns


class ChosenColumns(NamedTuple):
    """What :func:`choose_columns` returns.

    Attributes:
        features: The columns that a model may read.
        codes: The names of those among them to read as categories.
        groups: The column of groups to split by, or ``None``.
        times: The column of times to split by, or ``None``.
    """

    features: pd.DataFrame
    codes: list[Hashable]
    groups: pd.Series | None
    times: pd.Series | None


def choose_columns(
    X: Any,
    target: Hashable = None,
    *,
    leaks: Any = (),
    ids: Any = (),
    codes: Any = (),
    group: Any = None,
    time: Any = None,
) -> ChosenColumns:
    """Leave out the ``leaks``, the ``ids`` and the ``group``, and check every name.

    A column may be named more than once. Leaving it out wins, and it can still split the rows.
    Errors write the arguments in capitals, as chapter 17 does.

    >>> X = pd.DataFrame({"shop": [1, 2], "postcode": [3011, 8001], "refund": [0, 9]})
    >>> chosen = choose_columns(X, leaks="refund", codes=["shop", "postcode"], group="shop")
    >>> list(chosen.features), chosen.codes
    (['postcode'], ['postcode'])
    """
    X = as_frame(X)
    for choice, named in {"CODES": codes, "GROUP": group, "TIME": time}.items():
        if target in as_names(named):
            raise ValueError(
                f"{choice} names {quote(target)}, which is the target. Take it out of {choice}. "
                "It is TASK that says whether the target is a class or a quantity."
            )
    names = list(X) if target is None else [*X, target]
    group, time = find_column(group, names, "GROUP"), find_column(time, names, "TIME")
    if group is not None and time is not None:
        raise ValueError("Set GROUP or TIME, not both. Choose the one that mirrors the use.")

    # A new group's name tells the model nothing.
    left_out = {*find_columns(leaks, names, "LEAKS"), *find_columns(ids, names, "IDS"), group}
    kept = [name for name in X if name not in left_out]
    if not kept:
        raise ValueError("LEAKS, IDS and GROUP leave no column to predict from. Keep at least one.")
    return ChosenColumns(
        features=X[kept],
        codes=[name for name in find_columns(codes, names, "CODES") if name in kept],
        groups=None if group is None else X[group],
        times=None if time is None else X[time],
    )
