"""Read the cells of one column as numbers or categories, or name the cell that is not."""

import numbers
import re
import warnings
from collections.abc import Hashable
from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from .frames import quote

Kind = Literal["number", "date", "category"]

LARGEST_NUMBER = float(np.finfo(np.float32).max)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?")
LEADING_ZERO = re.compile(r"0\d")
NUMBER_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "timedelta", "empty"}
DATE_OBJECTS = {"date", "datetime", "datetime64", "period"}


def describe_cell(cells: pd.Series, position: int) -> str:
    """Say where a cell is and what it holds, to open an error message."""
    value, row = cells.iloc[position], cells.index[position]
    return f"Column {quote(cells.name)} has {quote(value)} in row {quote(row)}"


def refuse_first(cells: pd.Series, bad: Any, explanation: str) -> None:
    """Raise an error about the first cell that ``bad`` marks, if there is one."""
    if np.any(bad):
        raise ValueError(f"{describe_cell(cells, int(np.argmax(bad)))}{explanation}")


def infer_kind(cells: pd.Series) -> Kind:
    """Decide what a column holds, from its type or, for text and objects, from its values."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or types.is_bool_dtype(cells):
        return "category"
    if types.is_numeric_dtype(cells) or cells.dtype.kind == "m":
        return "number"
    objects = types.infer_dtype(cells, skipna=True)
    if cells.dtype.kind == "M" or objects in DATE_OBJECTS:
        return "date"
    if objects in NUMBER_OBJECTS:
        return "number"
    return "category" if objects == "boolean" else _infer_kind_of_text(cells)


def _infer_kind_of_text(cells: pd.Series) -> Kind:
    codes, values = factorize(without_blanks(cells))
    texts = [str(value) for value in values]
    if texts and all(map(ISO_DATE.fullmatch, texts)):
        return "date"
    if any(map(LEADING_ZERO.match, texts)):  # postcodes and the like
        return "category"
    is_number = pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").notna().to_numpy()
    if is_number.all():
        return "number"
    if is_number.sum() >= 10 and is_number.mean() >= 0.8:
        stray = int(np.argmax(codes == np.argmin(is_number)))
        warnings.warn(
            f"{describe_cell(cells, stray)} among its numbers, so it is read as categories. If it "
            "is a quantity, convert it with pd.to_numeric(column, errors='coerce').",
            stacklevel=2,
        )
    return "category"


def holds_durations(cells: pd.Series) -> bool:
    if cells.dtype.kind in "fiu":
        return False
    return cells.dtype.kind == "m" or types.infer_dtype(cells, skipna=True) == "timedelta"


def to_numbers(cells: pd.Series) -> np.ndarray:
    """The cells as float64, with NaN for the missing. A duration counts in seconds."""
    if types.is_complex_dtype(cells):
        raise ValueError(
            f"Complex data not supported. {describe_cell(cells, 0)}: split it into its two parts."
        )
    if holds_durations(cells):
        return pd.to_timedelta(cells).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
    parsed = cells
    if not types.is_numeric_dtype(cells):
        cells = without_blanks(cells)
        parsed = pd.to_numeric(cells.astype(object), errors="coerce")
        refuse_first(
            cells,
            parsed.isna() & cells.notna(),
            ", where a number is expected. Correct it, or replace it with NaN.",
        )
    if isinstance(parsed.dtype, np.dtype):  # its gaps are NaN already, and looking for them is slow
        values = parsed.to_numpy(np.float64)
    else:
        values = parsed.to_numpy(np.float64, na_value=np.nan)
    refuse_first(
        cells,
        np.abs(values) > LARGEST_NUMBER,
        f", which is infinite or too large (the limit is {LARGEST_NUMBER:.1e}). "
        "Correct it, rescale the column, or mark it as missing with NaN.",
    )
    return values


def without_blanks(cells: pd.Series) -> pd.Series:
    """Text without the spaces around it. A cell that holds nothing else is missing."""
    if cells.dtype.kind not in "OU":
        return cells
    codes, values = factorize(cells)
    tidied = [(value.strip() or None) if isinstance(value, str) else value for value in values]
    choices = pd.Series([*tidied, None], dtype=object).to_numpy()  # code -1 takes the last
    return pd.Series(choices[codes], cells.index, object, cells.name)


def factorize(cells: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """The distinct values, and each cell's position among them (-1 if it is missing)."""
    try:
        codes, values = pd.factorize(cells)
    except (TypeError, NotImplementedError):
        position = next((i for i, cell in enumerate(cells) if not isinstance(cell, Hashable)), 0)
        raise TypeError(
            f"{describe_cell(cells, position)}. Each cell of the argument must be a string, a "
            "number or a date. Split it into columns, or drop it."
        ) from None
    return codes, values.tolist()


def category_key(value: Any) -> str | None:
    """The text by which a category is known, the same for 1, 1.0, True and '1'."""
    if value is None:
        return None
    if isinstance(value, numbers.Real | np.bool_) and float(value).is_integer():
        return str(int(value))  # type: ignore[arg-type]
    if isinstance(value, datetime) and value.tzinfo:  # one instant, in whatever zone
        return str(value.astimezone(UTC))
    return str(value)


def loose_key(value: Any) -> str | None:
    """A key that survives a trip through a file: the same for '01.50' and 1.5, 'TRUE' and True."""
    key = category_key(value)
    if key is None:
        return None
    text = key.strip().casefold()
    if text.isdecimal():  # not through float, which would merge long ids
        return text.lstrip("0") or "0"
    try:
        return category_key(float({"true": "1", "false": "0"}.get(text, text)))
    except ValueError:
        return text
