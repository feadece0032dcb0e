"""Give each column of text its type. Where one column is ambiguous, the others may settle it."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..frames import list_some, quote
from .dates import as_durations, look_like_dates, parse_dates, possible_orders
from .layout import Cells
from .numbers import NOT_QUANTITIES, NumberTexts, as_plain_numbers

MISSING = {"n/a", "n.a.", "na", "nan", "nat", "null", "<na>", "\\n", "?", "-", "--", "—", "–"}
MISSING |= {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# Among numbers or dates these mean "missing" too, but among words they may be real answers.
MISSING_AMONG_VALUES = MISSING | {
    "none",
    "missing",
    "unknown",
    "nil",
    ".",
    "..",
    "...",
    "无",
    "未知",
}
SAMPLE_CELLS = 200


@dataclass
class Conventions:
    """What the user has said, and what the kind of file suggests."""

    decimal: str | None
    dayfirst: bool | None
    missing: list[Hashable] | None
    also_missing: list[Hashable]
    text: list[Hashable]
    point_is_usual: bool
    stored_as_numbers: set[int]


@dataclass
class Reading:
    """A column that holds numbers or dates, and the conventions under which all of it does."""

    name: str
    texts: pd.Series  # its filled cells, by line number
    numbers: NumberTexts | None  # None for dates
    choices: set[Any] | None  # of decimal or dayfirst; None if the choice makes no difference
    values: pd.Series | None = None  # if they are known already

    def cite(self, position: int) -> str:
        value, line = self.texts.iloc[position], self.texts.index[position]
        return f"Column {quote(self.name)} has {quote(value)} on line {line}"


def convert_columns(cells: Cells, conventions: Conventions) -> pd.DataFrame:
    absent = [name for name in conventions.text if name not in cells.names.values()]
    if absent:
        raise ValueError(
            f"text names {list_some(absent)}, but the columns are "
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
    if _ends_with_sums(table):
        warnings.warn(f"Line {table.index[-1]} was left out, as it holds the totals.", stacklevel=3)
        return convert_columns(cells._replace(body=cells.body.iloc[:-1]), conventions)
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
    if conventions.also_missing:
        texts = texts[~texts.isin([str(each) for each in conventions.also_missing])]
    if conventions.missing is not None:
        return texts[~texts.isin(["", *map(str, conventions.missing)])]
    return texts[~texts.str.lower().isin(["", *usual])]


def _read(
    name: str, column: pd.Series, conventions: Conventions, is_stored: bool
) -> Reading | None:
    """Try the column as numbers, then as dates."""
    texts = _filled(column, MISSING_AMONG_VALUES, conventions)
    if texts.empty or texts.head(SAMPLE_CELLS).str.contains("[0-9\uff10-\uff19]").mean() < 0.5:
        return None
    if conventions.decimal != "," and (values := as_plain_numbers(texts)) is not None:
        return Reading(name, texts, None, {"."} if values.dtype.kind == "f" else None, values)
    if texts.str.contains("[\uff01-\uff5e]").any():  # full-width forms, from East Asian keyboards
        texts = texts.str.normalize("NFKC")
    sample = texts.head(SAMPLE_CELLS)
    if sample.str.fullmatch(NOT_QUANTITIES).all() and conventions.decimal is None:
        return None
    if (values := as_durations(texts)) is not None:
        return Reading(name, texts, None, None, values)
    if look_like_dates(sample).mean() > 0.5:
        fit = look_like_dates(texts).to_numpy()
        reading = Reading(name, texts, None, possible_orders(texts))
    else:
        numbers = NumberTexts.of(texts)
        marks = ["."] if is_stored else [conventions.decimal] if conventions.decimal else [".", ","]
        fits = {mark: numbers.fits(mark) for mark in marks}
        fit = max(fits.values(), key=np.sum)
        choices = {mark for mark in marks if fits[mark].all()}
        reading = Reading(
            name, texts, numbers, None if numbers.first_with_a_mark() is None else choices
        )
    if fit.all():
        return reading
    if fit.mean() >= 0.6 and not texts[~fit].str.fullmatch(r"0\d+").all():
        _warn_kept_as_text(reading, int(fit.argmin()))
    return None


def _parse(reading: Reading, settled: set[Any], conventions: Conventions) -> pd.Series | None:
    if reading.values is not None:
        return reading.values
    if reading.numbers is not None:
        return reading.numbers.parse(_choose_decimal(reading, settled, conventions))
    dates = parse_dates(reading.texts, _choose_dayfirst(reading, settled, conventions))
    if dates.isna().any():
        _warn_kept_as_text(reading, int(dates.isna().argmax()))
        return None
    return dates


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
    warnings.warn(
        f"{reading.cite(position)}, which is not a {kind} like the rest, so the column is kept as "
        f"text. Correct the cell, list it in also_missing=, or check {setting}=. If the column "
        "is text, name it in text=.",
        stacklevel=5,
    )


def _as_words(column: pd.Series, conventions: Conventions, is_named: bool) -> pd.Series:
    """Text, or booleans if that is all the column holds."""
    usual = set(MISSING)
    if (column == "NA").any() and column.str.fullmatch("[A-Z]{2}|").all() and column.nunique() > 3:
        usual.remove("na")  # Namibia, or North America, among other codes
    if (column == "+").any():
        usual -= {"-", "--"}
    texts = _filled(column, set() if is_named else usual, conventions).str.replace("\xa0", " ")
    if texts.empty:
        return pd.Series(np.nan, column.index)
    lower = _filled(texts, MISSING_AMONG_VALUES, conventions).str.lower()
    if not is_named and len(lower) and lower.isin(["true", "false"]).all():
        flags = (lower == "true").astype("boolean").reindex(column.index)
        return flags if flags.hasnans else flags.astype(bool)
    return pd.Series(texts.reindex(column.index).to_numpy(object, na_value=np.nan), column.index)
