"""``read_table``: find the kind of file, and pass it through the steps that read it."""

import os
from collections.abc import Hashable, Iterable
from typing import IO, Literal

import pandas as pd

from .column_types import Conventions, convert_columns
from .decoding import decode
from .delimited import DelimitedText
from .layout import lay_out
from .parquet import read_parquet
from .sources import read_bytes
from .workbook import Sheet


def read_table(
    source: str | os.PathLike[str] | bytes | IO[bytes] | IO[str],
    *,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header_row: int | Literal["auto"] | None = "auto",
    sheet: str | None = None,
    missing: Iterable[str] | None = None,
    also_missing: Iterable[str] = (),
    text: Iterable[Hashable] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file into a DataFrame of numbers, dates, booleans and text.

    The format, encoding, separator, header and ways of writing numbers and dates are found from
    the contents. Where a file could mean two things, the error names the argument that settles
    it. Files of up to 2 GB and 50,000 columns are read.

    Args:
        source: A path, the file's bytes, or an open file. Text may be gzipped.
        sep: The character between cells.
        decimal: The decimal mark, ``"."`` or ``","``.
        dayfirst: Whether 01/02/2024 is the first of February.
        encoding: The encoding of the text, such as ``"cp1250"``.
        header_row: The line that holds the column names, counted from 1. ``None`` if none does.
        sheet: The name of the sheet, in a workbook that has several.
        missing: The spellings of a missing value, in place of the usual ones. An empty cell is
            always missing.
        also_missing: More spellings of a missing value, beside the usual ones.
        text: Columns to keep as text, whatever they look like.

    >>> read_table("Prices, March\\n\\nitem;price\\ntea;1.234,50\\njam;n/a\\n".encode("utf-16"))
      item   price
    0  tea  1234.5
    1  jam     NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not (header_row in ("auto", None) or (isinstance(header_row, int) and header_row >= 1)):
        raise ValueError(
            f"header_row is a line number counted from 1, None or 'auto', not {header_row!r}."
        )
    contents = read_bytes(source)
    if contents.startswith(b"PAR1"):
        return read_parquet(contents)
    is_workbook = contents.startswith(b"PK\x03\x04")
    file = Sheet(contents, sheet) if is_workbook else DelimitedText(decode(contents, encoding), sep)
    del contents
    cells = lay_out(file.rows(), header_row)
    conventions = Conventions(
        decimal=decimal,
        dayfirst=dayfirst,
        missing=None if missing is None else _as_list(missing),
        also_missing=_as_list(also_missing),
        text=_as_list(text),
        point_is_usual=file.point_is_usual,
        stored_as_numbers=file.stored_as_numbers,
    )
    return convert_columns(cells, conventions)


def _as_list(values: Iterable[Hashable]) -> list[Hashable]:
    return [values] if isinstance(values, str) else list(values)
