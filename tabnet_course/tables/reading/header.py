"""Tell the titles and the header, which may have several lines, from the rows below them."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from ..frames import quote
from .messages import warn
from .rows import Row, form_of, holds_values, is_value, is_word, usual_span, warn_left_out

YEAR = re.compile(r"(19|20)\d\d")
# A row of units, a rule of dashes, and the line on which Eurostat names its first column.
HEADER_LABEL = re.compile(r"(?i)(units?|einheit|[单単]位):?|-+|\w+ \((labels|codes)\)")
SHORT_UNIT = re.compile(r"[(\[]?[A-Za-z][)\]]?")  # which, in a row with a label, is a mark


class Column(NamedTuple):
    """What the first rows show of one column."""

    has_values: bool  # numbers or dates
    has_years: bool
    forms: set[str | None]
    shapes: Counter[str]

    @property
    def has_categories(self) -> bool:
        return not self.has_values and 0 < len(self.shapes) <= self.shapes.total() / 3

    def is_period(self, cell: str) -> bool:
        """Whether a cell is a year or a date, and the rows hold something else."""
        if YEAR.fullmatch(cell):
            return not self.has_years
        return form_of(cell) == "date" and "date" not in self.forms

    def is_new(self, cell: str) -> bool:
        return self.shapes[_shape(cell)] == 1


def split_header(head: list[Row], header_row: Any) -> tuple[list[Row], list[Row]]:
    """Divide a file's first rows into those that give the names, and those of the table."""
    if header_row is None:
        return [], head
    if isinstance(header_row, list):
        below = [row for row in head if row.line > max(header_row)]
        return [row for row in head if row.line in header_row], below
    n_titles = _count_titles(head) if header_row == "auto" else 0
    first, *below = head[n_titles:]
    columns = _describe(below)
    n_more = _count_more_header_rows(first, below, columns)
    block, below = [first, *below[:n_more]], below[n_more:]
    if header_row == "auto" and not n_more:
        _refuse_data_as_header(first, below, columns)
    header = _choose_names(block) if header_row == "auto" else [first]
    lines = [row.line for row in header]
    unused = [row for row in head[: n_titles + len(block)] if row.line not in lines]
    advice = "Pass header_row= a line, or a list of lines, to choose the header yourself."
    warn_left_out(unused, "titles or further lines of the header", advice)
    if len(header) > 1:
        warn(f"Lines {lines} were joined into the column names. {advice}")
    return header, below


def join_names(header: list[Row], width: int) -> list[str]:
    """Join each column's cells from the top down. A merged cell also heads those to its right."""
    names = []
    above = [""] * len(header)
    for place in range(width):
        parts = [" ".join(row.cell(place).split()) for row in header]
        top = next((level for level, part in enumerate(parts) if part), 0)
        if any(above[top:]):
            parts[:top] = above[:top]
        names.append(" ".join(dict.fromkeys(filter(None, parts))))
        above = parts
    return names


def _count_titles(head: list[Row]) -> int:
    """Titles and notes fill less of a line than the header below them does."""
    width = max(len(row.filled) for row in head)
    for count, (row, below) in enumerate(pairwise(head)):
        filled, span = row.filled, max(usual_span(head[count + 1 :]), below.span)
        is_label = row.label.endswith(":")
        has_gap = below.line > row.line + 1
        is_comment = row.cells[0].startswith("# ") and len(filled) < width
        is_comment |= is_label and has_gap and width <= 2
        # A header with merged cells or blank names has holes, or covers those of the next line.
        has_holes = filled[-1] - filled[0] >= len(filled)
        has_holes |= len(filled) > 1 and not below.cell(filled[0]) and below.cell(filled[-1]) != ""
        is_sparse = len(filled) <= max(1, width / 2) and not has_holes
        full = next(n for n in range(count + 1, len(head)) if head[n].span >= span)
        is_set_apart = is_label or head[full].line - row.line > full - count
        is_title = row.span < span and (is_sparse or (is_set_apart and len(filled) < width))
        if width == 1:
            is_title = count == 0 and has_gap and not is_value(below.label)
        if not (is_comment or is_title):
            return count
    return len(head) - 1


def _describe(rows: list[Row]) -> list[Column]:
    columns = []
    for place in range(usual_span(rows)):
        cells = [cell for row in rows if (cell := row.cell(place))]
        later = cells[min(len(cells) // 2, 12) :]  # clear of any more lines of the header
        has_years = any(map(YEAR.fullmatch, later[:1]))
        forms = set(map(form_of, later))
        columns.append(Column(holds_values(later), has_years, forms, Counter(map(_shape, cells))))
    return columns


def _cells_by_column(row: Row, columns: list[Column]) -> list[tuple[str, Column]]:
    return [(cell, each) for place, each in enumerate(columns) if (cell := row.cell(place))]


def _shape(cell: str) -> str:
    """What cells of one kind have in common, such as P017 and P342, or two email addresses."""
    return "@" if "@" in cell and " " not in cell else re.sub(r"\d", "0", cell)


def _count_more_header_rows(first: Row, below: list[Row], columns: list[Column]) -> int:
    """Count down to the last line that has words where the rows have numbers or categories."""
    count = 0
    is_merged = len(first.filled) < len(columns) or len(set(first.cells)) < len(first.filled)
    for n_rows, row in enumerate(below[: min(len(below) - 2, 12)], start=1):
        cells = _cells_by_column(row, columns)
        texts = [(cell, each) for cell, each in cells if not each.has_values]
        over_values = [(cell, each) for cell, each in cells if each.has_values]
        periods = {cell for cell, each in over_values if each.is_period(cell)}
        words = periods if is_merged and len(periods) > 1 else set()
        if any(is_value(cell) and cell not in words for cell, _ in over_values):
            if columns[0].has_values and is_word(row.cell(0)):
                continue  # such as "Multiplier:,1,1", which is header if more header follows
            break
        has_label = bool(texts and first.cell(row.filled[0]))
        for cell, each in over_values:
            if each.is_new(cell) and (
                is_word(cell) or (SHORT_UNIT.fullmatch(cell) and not has_label)
            ):
                words.add(cell)
        # Under a merged cell, a column of ticks repeats its name.
        categories = [(c, e) for c, e in texts if e.has_categories and len(e.shapes) > is_merged]
        are_new = [each.is_new(cell) for cell, each in categories]
        # Ann,absent,absent is a row. It takes more than one odd word to make a header.
        evidence = 2 * len(words) + len(are_new) + bool(words and not has_label)
        is_known = len(texts) < 2 and HEADER_LABEL.fullmatch(row.label)
        if not (all(are_new) and (evidence >= 3 or is_known)):
            break
        count = n_rows
    return count


def _choose_names(block: list[Row]) -> list[Row]:
    """One line that gives each column a name of its own or, failing that, all the lines."""
    gaps = [n for n in range(1, len(block)) if block[n].line > block[n - 1].line + 1]
    nearest = block[max(gaps, default=0) :]
    n_columns = len({place for row in block for place in row.filled})
    complete = [r for r in nearest + block if len({*map(r.cell, r.filled)}) == n_columns]
    return complete[:1] or nearest


def _refuse_data_as_header(first: Row, below: list[Row], columns: list[Column]) -> None:
    """A first line is more likely a row if it has numbers above numbers, or words that recur."""
    tops = [(top, each) for top, each in _cells_by_column(first, columns) if each.has_values]
    alike = [top for top, each in tops if form_of(top) in each.forms - {None}]
    if len(tops) > 1 and all(each.is_period(top) for top, each in tops):
        return
    steps = {int(b) - int(a) if (a + b).isdecimal() else 0 for a, b in pairwise(alike)}
    if len(alike) < 0.8 * len(tops) or (len(alike) > 2 and steps == {1}):  # 0, 1, 2...
        return
    if len(alike) < len(tops) and not set(first.cells) & {c for row in below for c in row.cells}:
        return
    if not tops:
        alike = _recurring_names(first, [row for row in below if row.cells != first.cells])
    if alike:
        raise ValueError(
            f"Line {first.line} looks like data, not column names: it has {quote(alike[0])}. Pass "
            f"header_row=None if the file has no header, or header_row={first.line} if this is it."
        )


def _recurring_names(first: Row, below: list[Row]) -> list[str]:
    """The cells of the first line that come again in their own columns, if about half do."""
    counts = []
    for place, (*_, shapes) in enumerate(_describe(below)):
        name = first.cell(place)
        count = shapes[_shape(name)]
        is_ticks = set(shapes) <= {name}  # a column that holds its own name or nothing
        if not is_ticks and (count or len(shapes) <= shapes.total() / 2):
            counts.append((name, count))
    is_enough = sum(min(count, 2) for _, count in counts) >= max(len(counts), 2)
    return [name for name, count in counts if count and is_enough]
