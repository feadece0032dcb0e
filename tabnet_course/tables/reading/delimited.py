"""From text to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from .messages import warn
from .rows import Row, is_value

SEPARATORS = "\t;|,"  # a comma comes last, since it also turns up inside numbers and prose
NO_SEPARATOR = "\x1f"
END = "\x00"  # decoding lets no such character through
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
SAMPLE_ROWS = 200
LONGEST_CELL = 10**7


class DelimitedText:
    """CSV, TSV and their relatives."""

    def __init__(self, text: str, sep: str | None) -> None:
        if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
            raise ValueError(f"sep must be one character, such as ';' or '\\t', not {sep!r}.")
        if re.match(r'\s*(\[\s*[{\[]|\{\s*"|<(\?xml|!doctype|html|table))', text, re.IGNORECASE):
            raise ValueError(
                "The file holds JSON, XML or HTML. Load it with pandas, or save a CSV."
            )
        if text.startswith("```"):  # pasted from Markdown. Its lines stay, blank, to keep the count
            text = re.sub(r"(?m)^```\w*", "", text)
        declared = SEP_LINE.match(text)
        self.text = text[declared.end() :] if declared else text
        self.sep = sep or (declared[1] if declared else self._find_separator())
        # Semicolons are what spreadsheets use where the decimal mark is a comma.
        self.point_is_usual = self.sep != ";"
        self.stored_as_numbers: set[int] = set()

    def rows(self, sep: str | None = None) -> Iterator[Row]:
        """Yield each row with the line that it starts on."""
        lines = (match[0] for match in LINE.finditer(self.text))
        # A quote that is never closed would swallow the rest of the file, and this last line too.
        reader = csv.reader(chain(lines, [END]), delimiter=sep or self.sep, skipinitialspace=True)
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        line = 1
        try:
            for cells in reader:
                if cells == [END]:
                    return
                if cells and cells[-1].endswith(END):
                    break
                if sep is None and reader.line_num > line:
                    self._check_long_row(cells, line, reader.line_num)
                yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error:
            pass
        if sep is None:  # while separators are only being tried, this just counts against one
            raise ValueError(
                f"Line {line} opens a quotation mark that is never closed, or has a cell of over "
                f"{LONGEST_CELL:,} characters. Mend it or, if the file was cut off, copy it again."
            )

    def _check_long_row(self, cells: list[str], first: int, last: int) -> None:
        """Two stray quotation marks make one cell of all the rows between them."""
        counts = [line.count(self.sep) for line in self.sep.join(cells).splitlines()]
        if len(cells) < 2 or counts.count(len(cells) - 1) < 0.8 * len(counts):
            return
        message = (
            f"Lines {first} to {last} each look like a row, but a quotation mark on line {first} "
            "joins them into one. If it is a stray, remove it."
        )
        if last - first > 1:
            raise ValueError(message)
        warn(message)

    def _find_separator(self) -> str:
        """Choose the one that cuts most lines into one same number of cells."""
        samples = {
            sep: list(islice((row.cells for row in self.rows(sep) if row.cells), SAMPLE_ROWS))
            for sep in SEPARATORS
        }

        def regularity(sep: str) -> float:
            widths = Counter(len(cells) for cells in samples[sep] if len(cells) > 1)
            return max(widths.values(), default=0) / max(len(samples[sep]), 1)

        best = max(SEPARATORS, key=regularity)
        rows = samples[best]
        if not rows or len(rows[0]) > 1:
            return best
        # Under a first line of one cell, a comma may be a decimal mark, or a few may be prose.
        are_numbers = all(is_value(best.join(cells).strip()) for cells in rows if len(cells) > 1)
        return NO_SEPARATOR if regularity(best) < 0.3 or (best == "," and are_numbers) else best
