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
from .workbook import OLD_EXCEL, ZIP, Sheet


def read_table(
    source: str | os.PathLike[str] | bytes | IO[bytes] | IO[str],
    *,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header_row: int | list[int] | Literal["auto"] | None = "auto",
    last_row: int | None = None,
    sheet: str | None = None,
    missing: Iterable[str] | None = None,
    also_missing: Iterable[str] = (),
    zero: Iterable[str] = (),
    text: Iterable[Hashable] = (),
    numbers: Iterable[Hashable] = (),
    dates: Iterable[Hashable] = (),
) -> pd.DataFrame:
    """Read a CSV, workbook or Parquet file into a DataFrame of numbers, dates, booleans and text.

    The format, encoding, separator, header and ways of writing numbers and dates are found from
    the contents. Where a file could mean two things, an error or a warning names the argument that
    settles it. A warning also names the lines that are left out, such as titles and footnotes.
    Files of up to 2 GB and 50,000 columns are read. Workbooks other than .xlsx (.xls, .xlsb and
    .ods) need the package python-calamine.

    Args:
        source: A path, the file's bytes, or an open file. Text may be gzipped.
        sep: The character between cells.
        decimal: The decimal mark, ``"."`` or ``","``.
        dayfirst: Whether 01/02/2024 is the first of February.
        encoding: The encoding of the text, such as ``"cp1250"``.
        header_row: The line that holds the column names, counted from 1. ``None`` if none does.
            A list, such as ``[3, 4]``, joins those lines, and takes all below them as rows.
        last_row: The line on which the table ends. No line up to it is taken for a note or totals.
        sheet: The name of the sheet, in a workbook that has several.
        missing: The spellings of a missing value, in place of the usual ones. An empty cell is
            always missing.
        also_missing: More spellings of a missing value, beside the usual ones.
        zero: The marks that stand for zero among numbers, such as ``"-"``.
        text: Columns to keep as text, whatever they look like.
        numbers: Columns to read as numbers where there is doubt, so that 100m is 100 million.
        dates: Columns to read as dates where there is doubt, so that 2021.03 and 202103 are months.

    >>> read_table("item;price\\ntea;1.234,50\\njam;n/a\\n".encode("utf-16"))
      item   price
    0  tea  1234.5
    1  jam     NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    lines = header_row if isinstance(header_row, list) and header_row else [header_row]
    if header_row not in ("auto", None) and not all(isinstance(n, int) and n >= 1 for n in lines):
        raise ValueError(
            "header_row is a line number counted from 1, a list of them, None or 'auto', not "
            f"{header_row!r}."
        )
    if not (last_row is None or (isinstance(last_row, int) and last_row >= 1)):
        raise ValueError(f"last_row is a line number counted from 1, not {last_row!r}.")
    contents = read_bytes(source)
    if contents.startswith(b"PAR1"):
        return read_parquet(contents)
    is_workbook = contents.startswith((ZIP, OLD_EXCEL))
    file = Sheet(contents, sheet) if is_workbook else DelimitedText(decode(contents, encoding), sep)
    del contents
    cells = lay_out(file.rows(), header_row, last_row)
    conventions = Conventions(
        decimal=decimal,
        dayfirst=dayfirst,
        missing=None if missing is None else _as_list(missing),
        also_missing=_as_list(also_missing),
        zero=_as_list(zero),
        text=_as_list(text),
        numbers=_as_list(numbers),
        dates=_as_list(dates),
        may_have_totals=last_row is None,
        point_is_usual=file.point_is_usual,
        stored_as_numbers=file.stored_as_numbers,
    )
    return convert_columns(cells, conventions)


def _as_list(values: Iterable[Hashable]) -> list[Hashable]:
    return [values] if isinstance(values, str) else list(values)
