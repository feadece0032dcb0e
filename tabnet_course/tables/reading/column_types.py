"""Give each column of text its type. Where one column is ambiguous, the others may settle it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..frames import list_some, quote
from . import dates, marks
from .layout import Cells
from .messages import warn
from .numbers import NOT_QUANTITIES, NumberTexts, as_plain_numbers, suffix_may_be_unit

DIGIT = "[0-9\uff10-\uff19]"
LONGEST_NUMBER = 1_000
SAMPLE_CELLS = 200


@dataclass
class Conventions:
    """What the user has said, and what the kind of file suggests."""

    decimal: str | None
    dayfirst: bool | None
    missing: list[Hashable] | None
    also_missing: list[Hashable]
    zero: list[Hashable]
    text: list[Hashable]
    numbers: list[Hashable]
    dates: list[Hashable]
    may_have_totals: bool
    point_is_usual: bool
    stored_as_numbers: set[int]


@dataclass
class Reading:
    """A column that holds numbers or dates, and the conventions under which all of it does."""

    name: str
    texts: pd.Series  # its filled cells, by line number
    numbers: NumberTexts | None = None  # None for dates
    choices: set[Any] | None = None  # of decimal or dayfirst; None if it makes no difference
    values: pd.Series | None = None  # if they are known already
    doubts: dict[str, str] = field(default_factory=dict)  # what was assumed, and for which cell

    def cite(self, position: int) -> str:
        return _cite(self.name, self.texts, position)


def _cite(name: str, texts: pd.Series, position: int = 0) -> str:
    return f"Column {quote(name)} has {quote(texts.iloc[position])} on line {texts.index[position]}"


def convert_columns(cells: Cells, conventions: Conventions) -> pd.DataFrame:
    for argument in ("text", "numbers", "dates"):
        if absent := [n for n in getattr(conventions, argument) if n not in cells.names.values()]:
            raise ValueError(
                f"{argument} names {list_some(absent)}, but the columns are "
                f"{list_some(list(cells.names.values()))}."
            )
    readings = {
        place: _read(name, cells.body[place], conventions, place in conventions.stored_as_numbers)
        for place, name in cells.names.items()
        if name not in conventions.text
    }
    written = [
        r for place, r in readings.items() if r and place not in conventions.stored_as_numbers
    ]
    settled = {next(iter(r.choices)) for r in written if r.choices and len(r.choices) == 1}

    columns = {}
    for place, name in cells.names.items():
        reading = readings.get(place)
        values = None if reading is None else _parse(reading, settled, conventions)
        if values is None:
            columns[name] = _as_words(cells.body[place], conventions, name in conventions.text)
        else:
            # float64, which can hold NaN, would round a long whole number.
            is_long = values.dtype.kind == "i" and values.abs().max() > 2**53
            has_gaps = len(values) < len(cells.body)
            columns[name] = (values.astype("Int64") if is_long and has_gaps else values).reindex(
                cells.body.index
            )
    table = pd.DataFrame(columns)
    if conventions.may_have_totals and _ends_with_sums(table):
        warn(f"Line {table.index[-1]} was left out, as totals. Pass last_row= to keep it.")
        return convert_columns(cells._replace(body=cells.body.iloc[:-1]), conventions)
    doubts = [each.doubts for each in readings.values() if each]
    for assumption in dict.fromkeys(key for each in doubts for key in each):
        first, *others = (each[assumption] for each in doubts if assumption in each)
        more = f" The same was done in {len(others) + 1} columns in all." if others else ""
        warn(f"{first}, {assumption}{more}")
    return table.reset_index(drop=True)


def _ends_with_sums(table: pd.DataFrame) -> bool:
    """Whether the last row has no label, and holds nothing but the sums of its columns."""
    if len(table) < 4 or pd.notna(table.iloc[-1, 0]):
        return False
    filled = table.loc[:, table.iloc[-1].notna()]
    if filled.select_dtypes("number", exclude="timedelta").shape != filled.shape:
        return False
    sums = filled.iloc[:-1].sum().to_numpy(float)
    return bool(sums.any()) and np.allclose(sums, filled.iloc[-1].to_numpy(float), rtol=1e-6)


def _filled(texts: pd.Series, usual: set[str], conventions: Conventions) -> pd.Series:
    named = ["", *map(str, [*conventions.also_missing, *(conventions.missing or [])])]
    texts = texts[~texts.isin(named)]
    return texts[~texts.str.lower().isin(usual)] if usual and conventions.missing is None else texts


def _read(
    name: str, column: pd.Series, conventions: Conventions, is_stored: bool
) -> Reading | None:
    """Try the column as numbers or dates, once the publisher's marks are off."""
    if conventions.zero:
        column = column.mask(column.isin(list(map(str, conventions.zero))), "0")
    texts = _filled(column, set(), conventions)
    if not texts.str.contains(DIGIT).any():
        return None
    if not texts.str.contains("[^-0-9.]|^[-.]+$").any():  # no room for a mark or a flag
        return _read_values(name, texts, conventions, is_stored)
    unsure = texts.iloc[:0]
    if conventions.missing is None:
        texts, unsure = marks.without_marks(texts)
    if texts.empty or texts.head(SAMPLE_CELLS).str.contains(DIGIT).mean() < 0.5:
        return None
    texts, flagged = marks.without_flags(texts, name in conventions.numbers)
    reading = _read_values(name, texts, conventions, is_stored)
    if reading and len(flagged):
        reading.doubts[marks.FLAG_WAS_DROPPED] = _cite(name, flagged)
    if reading and len(unsure) and not dates.look_like_dates(reading.texts.head(1)).all():
        reading.doubts[marks.MARK_WAS_MISSING] = _cite(name, unsure)
    return reading


def _read_values(
    name: str, texts: pd.Series, conventions: Conventions, is_stored: bool
) -> Reading | None:
    is_date, is_number = name in conventions.dates, name in conventions.numbers
    if texts.str.len().max() > LONGEST_NUMBER:  # cut short, it fits no pattern and slows none
        texts = texts.mask(texts.str.len() > LONGEST_NUMBER, texts.str[:50] + "…")
    if is_date:
        return _read_dates(name, dates.from_bare_digits(texts), is_sure=True)
    meaning = None if is_number else dates.other_meaning(texts)
    if meaning and dates.look_like_dates(dates.from_bare_digits(texts)).all():
        warn(
            f"{_cite(name, texts)}, which may be a year and a month, but was read as {meaning}. "
            "Name the column in dates=, numbers= or text= to say which it holds."
        )
    if meaning not in (None, "a number"):
        return None
    if conventions.decimal != "," and (values := as_plain_numbers(texts)) is not None:
        return Reading(name, texts, None, {"."} if values.dtype.kind == "f" else None, values)
    if texts.str.contains("[\uff01-\uff5e]").any():  # full-width forms, from East Asian keyboards
        texts = texts.str.normalize("NFKC")
    if not (is_number or meaning):
        sample = dates.with_colons(texts.head(SAMPLE_CELLS))
        if sample.str.fullmatch(NOT_QUANTITIES).all() and conventions.decimal is None:
            return None
        if sample.str.fullmatch(f"(?:{dates.ANY_DATE}|{dates.DURATION})").mean() > 0.5:
            return _read_dates(name, texts, is_sure=False)
    points = "." if is_stored else conventions.decimal or ".,"
    return _read_numbers(name, texts, points, is_sure=is_number)


def _read_dates(name: str, written: pd.Series, is_sure: bool) -> Reading | None:
    texts = dates.with_colons(written)
    if (values := dates.as_durations(texts)) is not None:
        return Reading(name, texts, values=values)
    reading = Reading(name, texts, choices=dates.possible_orders(texts))
    return _if_all_fit(reading, dates.look_like_dates(texts).to_numpy(), is_sure)


def _read_numbers(name: str, texts: pd.Series, points: str, is_sure: bool) -> Reading | None:
    numbers = NumberTexts.of(texts)
    fits = {point: numbers.fits(point) for point in points}
    choices = {point for point in points if fits[point].all()}
    if choices and not is_sure and suffix_may_be_unit(texts):
        warn(
            f"{_cite(name, texts[texts.str.contains('[mMbBT]$')])}, whose letter may be a unit, so "
            "the column is kept as text. If it means millions or the like, name it in numbers=."
        )
        return None
    reading = Reading(
        name, texts, numbers, None if numbers.first_with_a_mark() is None else choices
    )
    return _if_all_fit(reading, max(fits.values(), key=np.sum), is_sure)


def _if_all_fit(reading: Reading, fit: np.ndarray, is_sure: bool) -> Reading | None:
    if fit.all():
        return reading
    if is_sure or (fit.mean() >= 0.6 and not reading.texts[~fit].str.fullmatch(r"0\d+").all()):
        _warn_kept_as_text(reading, int(fit.argmin()))
    return None


def _parse(reading: Reading, settled: set[Any], conventions: Conventions) -> pd.Series | None:
    if reading.values is not None:
        return reading.values
    if reading.numbers is not None:
        return reading.numbers.parse(_choose_decimal(reading, settled, conventions))
    values = dates.parse_dates(reading.texts, _choose_dayfirst(reading, settled, conventions))
    if values.isna().any():
        _warn_kept_as_text(reading, int(values.isna().argmax()))
        return None
    return values


def _choose_decimal(reading: Reading, settled: set[Any], conventions: Conventions) -> str:
    assert reading.numbers is not None
    if reading.choices is None:
        return "."
    for candidates in (reading.choices, reading.choices & settled):
        if len(candidates) == 1:
            return next(iter(candidates))
    position = reading.numbers.first_with_a_mark() or 0
    if conventions.point_is_usual and "," not in settled and "." in reading.texts.iloc[position]:
        return "."
    raise ValueError(
        f"{reading.cite(position)}, whose mark may be a decimal mark or may separate thousands. "
        "Pass decimal='.' or decimal=',' to say which the file uses as its decimal mark."
    )


def _choose_dayfirst(reading: Reading, settled: set[Any], conventions: Conventions) -> bool:
    if conventions.dayfirst is not None or not reading.choices:
        return bool(conventions.dayfirst)
    for candidates in (reading.choices, reading.choices & settled):
        if len(candidates) == 1:
            return next(iter(candidates))
    raise ValueError(
        f"{reading.cite(0)}, and no date in the file shows whether the day or the month comes "
        "first. Pass dayfirst=True or dayfirst=False."
    )


def _warn_kept_as_text(reading: Reading, position: int) -> None:
    kind, setting = ("number", "decimal") if reading.numbers else ("date", "dayfirst")
    header_advice = " If the line is part of the header, list all of its lines in header_row=."
    warn(
        f"{reading.cite(position)}, which is not a {kind} like the rest, so the column is kept as "
        f"text. Correct the cell, list it in also_missing=, or check {setting}=. If the column "
        f"is text, name it in text=.{header_advice if position == 0 else ''}"
    )


def _as_words(column: pd.Series, conventions: Conventions, is_named: bool) -> pd.Series:
    """Text, or booleans if that is all the column holds."""
    usual = set(marks.MISSING)
    if (column == "NA").any() and column.str.match("(?:[A-Z]{2})?$").all() and column.nunique() > 3:
        usual.remove("na")  # Namibia, or North America, among other codes
    if (column == "+").any():
        usual -= {"-", "--"}
    texts = _filled(column, set() if is_named else usual, conventions).str.replace("\xa0", " ")
    lower = texts.str.lower()
    if not is_named and conventions.missing is None:
        is_symbol = lower.str.fullmatch(f"(?:{marks.SYMBOL})")
        if len(texts) == len(column) and is_symbol.all() and texts.nunique() == 1:
            texts = texts.iloc[:0]  # a column with no figure at all
        lower = lower[~is_symbol & ~lower.str.fullmatch(f"(?:{marks.WORD}|nil)")]
    if texts.empty:
        return pd.Series(np.nan, column.index)
    if not is_named and len(lower) and lower.isin(["true", "false"]).all():
        flags = (lower == "true").astype("boolean").reindex(column.index)
        return flags if flags.hasnans else flags.astype(bool)
    return pd.Series(texts.reindex(column.index).to_numpy(object, na_value=np.nan), column.index)
