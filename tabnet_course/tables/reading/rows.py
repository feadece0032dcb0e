"""A line of the file, and the quick tests of its cells by which its role is judged."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..frames import quote
from .dates import ANY_DATE
from .marks import ANY_MARK, FLAG
from .messages import warn
from .numbers import SUFFIX

LONGEST_VALUE = 60  # no pattern of Python's, which may backtrack, meets a longer cell
NUMBER = r"[-+−(△▲]?[$€£¥]?\s?[.,]?\d[\d.,'’/:\s-]*(?:[eE][-+]?\d+)?\s?[$€£¥%)]?"
ADORNED = f"(?:{NUMBER}{SUFFIX}?|{ANY_DATE})(?:{FLAG})?"
VALUE = re.compile(f"(?P<date>{ANY_DATE})|(?P<number>{NUMBER})|(?P<adorned>{ADORNED})")


@dataclass
class Row:
    line: int
    cells: list[str]

    @cached_property
    def filled(self) -> list[int]:
        """The positions of the cells that are not blank."""
        return [place for place, cell in enumerate(self.cells) if cell.strip()]

    @property
    def span(self) -> int:
        return self.filled[-1] + 1

    @property
    def label(self) -> str:
        return self.cell(self.filled[0])

    def cell(self, place: int) -> str:
        return self.cells[place].strip() if place < len(self.cells) else ""


def form_of(cell: str) -> str | None:
    """Whether a cell looks like a date, a number, one with a suffix or a flag, or none of these."""
    match = VALUE.fullmatch(cell) if len(cell) <= LONGEST_VALUE else None
    return match.lastgroup if match else None


def is_value(cell: str) -> bool:
    return form_of(cell) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is neither a value nor a stand-in for one."""
    return not (is_value(cell) or re.fullmatch(f"{ANY_MARK}|", cell[:LONGEST_VALUE].lower()))


def holds_values(cells: list[str]) -> bool:
    return sum(1 if is_value(cell) else -is_word(cell) for cell in cells) > 0


def usual_span(rows: list[Row]) -> int:
    """How far the rows commonly reach, counting to their last filled cell."""
    spans = Counter(row.span for row in rows)
    return max((span for span, count in spans.items() if count >= len(rows) / 4), default=0)


def warn_left_out(rows: list[Row], kind: str, advice: str = "") -> None:
    if rows:
        lines = ", ".join(f"{row.line} ({quote(row.label)})" for row in rows[:5])
        lines += f" and {len(rows) - 5:,} more, up to {rows[-1].line}," * (len(rows) > 5)
        subject = f"Line {lines} was" if len(rows) == 1 else f"Lines {lines} were"
        warn(f"{subject} left out, as {kind}. {advice}".strip())
