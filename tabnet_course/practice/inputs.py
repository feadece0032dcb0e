"""Take a column, or names of columns, in whatever form they were given."""

import difflib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..tables.frames import list_some, quote


def as_series(values: Any, name: str, n_rows: int | None = None) -> pd.Series:
    """One column, from pandas, Polars, NumPy or a list. ``name`` is what an error calls it."""
    if isinstance(values, str):
        raise TypeError(f"{name} must hold a column's cells, not its name. Pass table[{values!r}].")
    if hasattr(values, "to_pandas"):
        values = values.to_pandas()
    elif hasattr(values, "__array__") and not hasattr(values, "isna"):  # such as a tensor
        values = np.asarray(values)
    frame = pd.DataFrame(values).infer_objects()
    if frame.shape[1] != 1 or n_rows not in (None, len(frame)):
        rows = "" if n_rows is None else f" of {n_rows:,} rows"
        raise ValueError(f"{name} must be one column{rows}, but its shape is {frame.shape}.")
    return frame.iloc[:, 0]


def as_names(names: Any) -> list[Hashable]:
    """A list of names, from several, from a bare one, or from none."""
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(names)
    return [] if names in (None, "") else [names]


def find_columns(names: Any, columns: Sequence[Hashable], choice: str) -> list[Hashable]:
    """The names as a list, if all are among ``columns``. ``choice`` is what an error calls them."""
    found = as_names(names)
    for name in found:
        if name not in columns:
            raise ValueError(
                f"{choice} names {quote(name)}, but there is no such column. "
                + suggest(name, columns)
            )
    return found


def find_column(name: Any, columns: Sequence[Hashable], choice: str) -> Hashable | None:
    """The same, for a choice of one column at most."""
    found = find_columns(name, columns, choice)
    if len(found) > 1:
        raise ValueError(f"{choice} takes one column, not {list_some(found)}.")
    return found[0] if found else None


def suggest(name: Hashable, columns: Sequence[Hashable]) -> str:
    """What to say after a name that was not found."""
    spellings = {str(column).casefold(): column for column in columns}
    near = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    guess = f"Did you mean {quote(spellings[near[0]])}? " if near else ""
    return f"{guess}The columns are {list_some(columns, 40)}."
