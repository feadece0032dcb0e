"""Choose cells to hide, and put rebuilt values in their place."""

from typing import Any

import numpy as np
import pandas as pd

from .cells import without_blanks
from .frames import list_some, select_columns


def hidden_cells(frame: pd.DataFrame, hidden: Any) -> np.ndarray:
    """A boolean array of the frame's shape, from column names, a boolean table or ``None``."""
    if hidden is None:
        return np.column_stack([without_blanks(cells).isna() for _, cells in frame.items()])
    if np.ndim(hidden) < 2:
        names = list(hidden) if np.ndim(hidden) else [hidden]
        absent = [name for name in names if name not in frame.columns]
        if absent:
            raise ValueError(
                f"hidden names {list_some(absent)}, but the columns are "
                f"{list_some(list(frame.columns))}."
            )
        return np.broadcast_to(frame.columns.isin(names), frame.shape)
    if isinstance(hidden, pd.DataFrame):
        hidden = select_columns(hidden, list(frame.columns))
    where = np.asarray(hidden)
    if where.shape != frame.shape or not np.isin(where, [0, 1]).all():
        raise ValueError(
            f"hidden must hold True or False for each cell, in shape {frame.shape}, but it holds "
            f"{where.dtype} in shape {where.shape}."
        )
    return where.astype(bool)


def fill_cells(cells: pd.Series, where: np.ndarray, values: np.ndarray) -> pd.Series:
    """A copy of the column with ``values`` in the marked cells, of its old type if that suits."""
    if not where.any():
        return cells.copy()
    new = pd.Series(values)
    if cells.dtype.kind == "m" and new.dtype.kind == "f":
        new = pd.to_timedelta(new, unit="s")
    zone = getattr(cells.dtype, "tz", None)
    if new.dtype.kind == "M" and zone and new.dt.tz:
        new = new.dt.tz_convert(zone)
    elif new.dtype.kind == "M" and cells.dtype.kind == "M":
        new = new.dt.tz_localize(zone, np.ones(len(new), bool), "shift_forward")
    merged = np.where(cells.isna(), np.array(None), cells.to_numpy(dtype=object))
    merged[where] = new.to_numpy(dtype=object)
    filled = pd.Series(merged, cells.index, name=cells.name).infer_objects()
    if isinstance(cells.dtype, pd.CategoricalDtype):
        added = [value for value in new.dropna().unique() if value not in cells.cat.categories]
        return filled.astype(cells.cat.add_categories(added).dtype)
    return filled
