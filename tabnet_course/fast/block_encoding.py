"""Encode many rows, reading plain numbers without a pandas Series for each column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..tables.cells import LARGEST_NUMBER
from ..tables.columns import Column, NumberColumn
from ..tables.encoding import TableEncoding


def encode_block(encoding: TableEncoding, frame: pd.DataFrame) -> np.ndarray:
    """What ``encoding.encode_in_order`` gives for a dense frame, in Fortran order."""
    if not hasattr(frame, "_iter_column_arrays"):  # a private name
        return encoding.encode_in_order(frame)
    encoded = np.empty((len(encoding.inputs), len(frame)), np.float32)
    places = iter(encoded)
    arrays: Iterator[Any] = frame._iter_column_arrays()  # type: ignore[operator]
    for position, (column, array) in enumerate(zip(encoding.columns, arrays, strict=True)):
        inputs = _shortcut(column, array)
        if inputs is None:
            inputs = column.encode(frame.iloc[:, position])
        for values in inputs:
            next(places)[:] = values
    return encoded.T


def _shortcut(column: Column, array: Any) -> list[np.ndarray] | None:
    """``None`` leaves an unusual column to its own method, with its errors."""
    is_plain = isinstance(array, np.ndarray) and array.dtype.kind in "iuf"
    if not (is_plain and isinstance(column, NumberColumn) and not column.is_duration):
        return None
    values = array.astype(np.float64)
    return None if (np.abs(values) > LARGEST_NUMBER).any() else column.encode_numbers(values)
