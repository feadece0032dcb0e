"""Find the table among a file's rows: its header, its body, and what is neither."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from .footer import LONGEST_NOTE, NOTE, count_footer_rows
from .header import join_names, split_header
from .rows import Row, usual_span, warn_left_out
from .sources import check_width

HEAD_ROWS = 100
TAIL_ROWS = 200
CHUNK_CELLS = 500_000


class Cells(NamedTuple):
    """The table as text. Its index is line numbers, and its columns are positions in the file."""

    body: pd.DataFrame
    names: dict[int, str]


def lay_out(all_rows: Iterator[Row], header_row: Any, last_row: int | None) -> Cells:
    stated = [] if header_row in ("auto", None) else np.atleast_1d(header_row).tolist()
    first_line = min(stated, default=1)
    rows: Iterator[Row] = (r for r in all_rows if r.line >= first_line and "".join(r.cells).strip())
    if last_row is not None:
        rows = takewhile(lambda row: row.line <= last_row, rows)
    head = []
    for row in islice(rows, HEAD_ROWS):
        check_width(len(row.cells))
        head.append(row)
    if absent := set(stated) - {row.line for row in head}:
        raise ValueError(f"header_row={header_row}, but line {min(absent)} is empty or absent.")
    if not head:
        raise ValueError("The file is empty. It needs a line of column names, and rows below it.")

    header, head = split_header(head, header_row)
    n_names = max((len(row.cells) for row in header), default=0)
    # A column with a blank name is real if the header has a cell for it, or most rows fill it.
    width = max(n_names, usual_span(head) or max((row.span for row in head), default=1))
    names = join_names(header, width)
    too_wide: list[Row] = []  # notes with commas of their own, if they prove to be in the footer
    body = _without_repeated_header(_gather(chain(head, rows), width, too_wide), header)
    if body.empty:
        raise ValueError("The file has column names, but no rows below them.")
    if last_row is None and (sum(map(bool, names)) or width) > 1:
        tail = _as_rows(body.tail(TAIL_ROWS))
        footer = tail[len(tail) - count_footer_rows(tail) :]
        advice = "Pass last_row= to say on which line the table ends."
        warn_left_out(footer, "totals or notes under the table", advice)
        body = body.iloc[: len(body) - len(footer)]
    if too_wide and too_wide[0].line in body.index:
        raise _too_wide_error(too_wide[0], width)
    kept = [place for place, name in enumerate(names) if name or (body[place] != "").any()]
    if header and kept[-1] >= n_names:
        raise ValueError(
            f"The header on line {header[0].line} has {n_names} names, but the rows have "
            f"{kept[-1] + 1} cells. Add the missing names, or pass the right sep= or header_row=."
        )
    return Cells(body[kept], _distinct_names({place: names[place] for place in kept}))


def _gather(rows: Iterator[Row], width: int, too_wide: list[Row]) -> pd.DataFrame:
    """Store the cells in Arrow's compact form, a chunk at a time."""
    lines: list[int] = []
    columns: list[list[pa.Array]] = [[] for _ in range(width)]
    while True:
        # One flat list: keeping a list for each row would have the garbage collector busy.
        cells: list[str] = []
        for row in islice(rows, max(CHUNK_CELLS // width, 100)):
            lines.append(row.line)
            cells += row.cells if len(row.cells) == width else _resized(row, width, too_wide)
        if not cells:
            break
        for place, chunks in enumerate(columns):
            chunks.append(
                pa.compute.utf8_trim_whitespace(pa.array(cells[place::width], pa.string()))
            )
    arrays = (pd.arrays.ArrowStringArray(pa.chunked_array(each, pa.string())) for each in columns)
    return pd.DataFrame(dict(enumerate(arrays)), pd.Index(np.array(lines, dtype=np.int64)))


def _resized(row: Row, width: int, too_wide: list[Row]) -> list[str]:
    if row.span <= width:
        return row.cells[:width] + [""] * (width - len(row.cells))
    if not NOTE.match(row.cell(0)[:LONGEST_NOTE]):
        raise _too_wide_error(row, width)
    too_wide.append(row)
    return [", ".join(row.cells)] + [""] * (width - 1)


def _too_wide_error(row: Row, width: int) -> ValueError:
    return ValueError(
        f"Line {row.line} has {row.span} cells, but the table has {width} columns. Put quotation "
        "marks around a value that holds the separator, or pass the right sep=, header_row= or "
        "last_row=."
    )


def _as_rows(body: pd.DataFrame) -> list[Row]:
    return list(map(Row, body.index, body.to_numpy(object).tolist()))


def _without_repeated_header(body: pd.DataFrame, header: list[Row]) -> pd.DataFrame:
    """Files that were joined end to end have their header again at each seam."""
    for row in (row for row in header if len(row.filled) > 1):
        repeats = body
        for place in row.filled:
            repeats = repeats[repeats[place].str.lstrip("\ufeff") == row.cell(place)]
            if repeats.empty:
                break
        else:
            warn_left_out(_as_rows(repeats), "the header again")
            body = body.drop(index=repeats.index)
    return body


def _distinct_names(names: dict[int, str]) -> dict[int, str]:
    taken, given = set(names.values()), set()
    copies: Counter[str] = Counter()
    distinct = {}
    for place, name in names.items():
        stem = candidate = name or f"column {place + 1}"
        while candidate in given or (candidate != name and candidate in taken):
            copies[stem] += 1
            candidate = f"{stem} ({copies[stem] + 1})"
        given.add(candidate)
        distinct[place] = candidate
    return distinct
