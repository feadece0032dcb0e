"""Encode a single row from its Python values, since pandas is slow to hand over each column."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..tables.cells import LARGEST_NUMBER, category_key
from ..tables.columns import LARGEST_SCORE, CategoryColumn, Column, NumberColumn
from ..tables.encoding import TableEncoding
from ..tables.frames import dense_columns

NUMPY_NUMBERS = {np.dtype(code).type for code in "?bhilqBHILQefd"}
# From a cell to its inputs. None leaves an unusual cell to the column itself, with its errors.
Shortcut = Callable[[Any], list[Any] | None]


class RowEncoder:
    """Gives what ``encoding.encode_in_order`` does, for a frame of one row."""

    def __init__(self, encoding: TableEncoding) -> None:
        self.columns = [(column, _shortcut(column)) for column in encoding.columns]

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        inputs: list[Any] = []
        for place, cell in enumerate(_cells(frame)):
            column, shortcut = self.columns[place]
            found = shortcut(cell)
            if found is None:
                (cells,) = dense_columns(frame.iloc[:, [place]])
                found = [values[0] for values in column.encode(cells)]
            inputs += found
        return np.array([inputs], np.float32)


def _cells(frame: pd.DataFrame) -> list[Any]:
    if not hasattr(frame, "_iter_column_arrays"):  # a private name, and five times as quick
        return list(frame.to_numpy(object)[0])
    cells = (array[0] for array in frame._iter_column_arrays())  # type: ignore[operator]
    return [cell.item() if type(cell) in NUMPY_NUMBERS else cell for cell in cells]


def _shortcut(column: Column) -> Shortcut:
    if not column.inputs:
        return lambda cell: []
    if isinstance(column, NumberColumn) and not column.is_duration:
        return partial(_number, column)
    if isinstance(column, CategoryColumn):
        codes = {category_key(value): code for code, value in enumerate(column.values, start=1)}
        return partial(_category, codes)
    return lambda cell: None


def _number(column: NumberColumn, cell: Any) -> list[Any] | None:
    if type(cell) not in (int, float) or abs(cell) > LARGEST_NUMBER:
        return None
    number: Any = np.float64(cell)
    scaled = [float(scale.forward(number)) for scale in column.scales]
    if max(map(abs, scaled)) > LARGEST_SCORE:
        return None
    return [*scaled, column.repeats.codes(number)] if column.repeats else scaled


def _category(codes: dict[str | None, int], cell: Any) -> list[Any] | None:
    if cell is None or (type(cell) is float and math.isnan(cell)):
        return [codes.get(None, math.nan)]
    code = codes.get(category_key(cell)) if type(cell) in (str, int, float, bool) else None
    return None if code is None else [code]
