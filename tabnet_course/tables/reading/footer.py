"""Tell the totals and notes under a table from last rows that merely have empty cells."""

import re
from itertools import pairwise

from .rows import Row, holds_values, is_value, is_word

TOTALS = re.compile(r"(grand )?totals?:?|sum:?|summe|(ins)?gesamt|[合总總][计計]", re.IGNORECASE)
NOTE = re.compile(
    r"[*†‡※©¹²³]|# |[(\[]\w{1,2}[)\]] |\d\d?[/).] |https?://|.{0,40}[:\uff1a]$"
    r"|\W?(注|备注|備考|出典|出所|資料|资料|数据来源|주|자료)[\W\d]"
    r"|((foot|data )?notes?|n\.?b|sources?|quelle|fuente|fonte|notas?|last updated)\W?\d*\s?[:.)]",
    re.IGNORECASE,
)
VERB = "are|is|was|were|has|have|may|refers?|[Ii]ncludes|[Ee]xcludes"
SENTENCE = re.compile(rf".*(( \S+){{2}} [a-z]+\.|。)$|.*\b({VERB}) [a-z]+ |.{{80}}")
LONGEST_NOTE = 200  # only so much of a cell is looked at


def count_footer_rows(tail: list[Row]) -> int:
    """Count from the first of the closing, nearly empty lines that is plainly not a row."""
    width = max(row.span for row in tail)
    has_values = [holds_values([row.cell(place) for row in tail]) for place in range(width)]
    start = len(tail)
    while start > 1 and _may_be_footer(tail[start - 1], has_values):
        start -= 1
    table, closing = tail[:start], tail[start:]
    is_spaced = sum(b.line > a.line + 1 for a, b in pairwise(table)) > len(table) / 3
    gap = None  # notes begin at an empty line, if one comes before the first plain note
    for position, row in enumerate(closing, start):
        if gap is None and not is_spaced and row.line > tail[position - 1].line + 1:
            gap = position
        if _is_footer(row, [each.cell(row.filled[0]) for each in table], gap is not None):
            return len(tail) - (gap or position)
    return 0


def _may_be_footer(row: Row, has_values: list[bool]) -> bool:
    if len(row.filled) == 1 or TOTALS.fullmatch(row.label):
        return True
    if not all(is_word(row.cell(place)) for place in row.filled[1:]):
        return bool(NOTE.match(row.label[:LONGEST_NOTE])) and not is_value(row.cell(row.span - 1))
    is_misplaced = any(has_values[place] for place in row.filled[1:])
    is_key = len(row.filled) == 2 and (is_misplaced or len(has_values) > 3)  # "p,provisional"
    return is_key or bool(NOTE.match(row.label[:LONGEST_NOTE]))


def _is_footer(row: Row, above: list[str], is_set_apart: bool) -> bool:
    """Whether the row's first cell is of a kind that the cells above it are not."""
    label, above = row.label[:LONGEST_NOTE], [cell[:LONGEST_NOTE] for cell in above]
    if label in above or is_value(label):
        return False
    if holds_values(above) and is_word(label) and (" " in label or len(row.filled) == 1):
        return True
    if is_set_apart and (": " in label or len(label) > max(25, *map(len, above))):
        return True
    kinds = [TOTALS.fullmatch, NOTE.match, SENTENCE.match]
    return any(is_kind(label) and not any(map(is_kind, above)) for is_kind in kinds)
