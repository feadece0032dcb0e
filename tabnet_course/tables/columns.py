"""How one column becomes inputs for the network, and how a rebuilt input becomes a cell again.

Each kind of column has ``inputs`` (what it gives the network), ``encode`` (an array for each
input) and ``decode`` (cells from the network's output for the first input).
"""

import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from .cells import (
    category_key,
    factorize,
    holds_durations,
    infer_kind,
    loose_key,
    refuse_first,
    to_numbers,
    without_blanks,
)
from .frames import quote
from .repeats import RepeatedValues
from .scaling import SCALES, Scale, SquashedScale
from .times import to_dates, usual_zone

MAX_CATEGORIES = 2_000
LARGEST_SCORE = 1e4  # keeps a wild value at prediction from overflowing the network
CALENDAR_PARTS = ("month", "day_of_week", "hour")
EPOCH = pd.Timestamp("1970-01-01")


class Input(NamedTuple):
    """One number that a column gives the network for each row."""

    n_codes: int  # how many codes a category has, the unknown included; 0 for a quantity
    n_unknown: int  # how many fitted rows gave NaN


@dataclass
class ConstantColumn:
    """A column that never varied. Nothing can be learned from it, so it gives no input."""

    value: Any

    @property
    def inputs(self) -> list[Input]:
        return []

    def encode(self, cells: pd.Series) -> list[np.ndarray]:
        return []

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return np.full(len(outputs), self.value, dtype=object)


@dataclass
class NumberColumn:
    """A quantity, scaled. It may give two more inputs.

    ``distances`` keeps what ranks lose: how far apart the values are. ``repeats`` says which of a
    few exact values a cell holds.
    """

    scale: Scale
    n_missing: int
    is_duration: bool
    repeats: RepeatedValues | None
    distances: SquashedScale | None = None  # format 1 has none

    @classmethod
    def fit(
        cls,
        cells: pd.Series,
        scaling: str,
        *,
        with_repeats: bool = False,
        with_distances: bool = False,
    ) -> Self:
        values = to_numbers(cells)
        missing = np.isnan(values)
        repeats = RepeatedValues.fit(values) if with_repeats else None
        scale = SCALES[scaling].fit(values[~missing])
        # Of two values, the ranks say everything.
        has_distances = with_distances and len(np.unique(values[~missing])) > 2
        distances = SquashedScale.fit(values[~missing]) if has_distances else None
        return cls(scale, int(missing.sum()), holds_durations(cells), repeats, distances)

    @property
    def scales(self) -> list[Scale | SquashedScale]:
        return [self.scale, self.distances] if self.distances else [self.scale]

    @property
    def inputs(self) -> list[Input]:
        codes = [Input(len(self.repeats.values) + 1, self.repeats.n_other)] if self.repeats else []
        return [Input(0, self.n_missing) for _ in self.scales] + codes

    def encode(self, cells: pd.Series) -> list[np.ndarray]:
        if holds_durations(cells) != self.is_duration:
            wanted = "a duration. Use pd.to_timedelta" if self.is_duration else "a plain number"
            refuse_first(
                cells, without_blanks(cells).notna(), f", where the model expects {wanted}."
            )
        return self.encode_numbers(to_numbers(cells))

    def encode_numbers(self, values: np.ndarray) -> list[np.ndarray]:
        scaled = [each.forward(values).clip(-LARGEST_SCORE, LARGEST_SCORE) for each in self.scales]
        return [*scaled, self.repeats.codes(values)] if self.repeats else scaled

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return self.scale.inverse(outputs[:, 0])


@dataclass
class CategoryColumn:
    """Categories, with codes from 1 up. Rare and unseen ones share the unknown slot.

    "Missing" is a category like any other, and stands in ``values`` as ``None``.
    """

    values: list[Any]
    n_rare: int
    is_mostly_rare: bool

    @classmethod
    def fit(cls, cells: pd.Series) -> Self:
        codes, values = factorize(cells)
        counts: Counter[str | None] = Counter()
        examples: dict[str | None, Any] = {}
        for value, count in zip([None, *values], np.bincount(codes + 1), strict=True):
            counts[category_key(value)] += int(count)
            examples.setdefault(category_key(value), value)
        fewest = 2 if len(cells) < 1_000 else 5  # with fewer rows, a vector would memorise them
        kept = [key for key, count in counts.most_common(MAX_CATEGORIES) if count >= fewest]
        n_rare = len(cells) - sum(counts[key] for key in kept)
        return cls([examples[key] for key in kept], n_rare, n_rare > max(0.3 * len(cells), 10))

    @property
    def inputs(self) -> list[Input]:
        return [Input(len(self.values) + 1, self.n_rare)] if self.values else []

    def encode(self, cells: pd.Series) -> list[np.ndarray]:
        if not self.values:
            return []
        known = {category_key(value): code for code, value in enumerate(self.values, start=1)}
        positions, values = factorize(cells)
        values.append(None)  # position -1, a missing cell, takes the last
        # Failing an exact match, take the commonest category that is the same but for its spelling.
        alike = {loose_key(each): known[category_key(each)] for each in reversed(self.values)}
        codes = [known.get(category_key(v)) or alike.get(loose_key(v), np.nan) for v in values]
        return [np.array(codes, dtype=np.float32)[positions]]

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        choices = pd.Series([None, *self.values], dtype=object).to_numpy()
        if not self.values:
            return choices[np.zeros(len(outputs), dtype=int)]
        return choices[np.where(pd.isna(choices), -np.inf, outputs).argmax(axis=1)]


@dataclass
class DateColumn:
    """A point in time, and the parts of the calendar that vary: month, weekday and hour."""

    time: NumberColumn
    calendar: dict[str, CategoryColumn]
    zone: str | None = None  # whose clock is read. Format 1 has none, and reads each time's own

    @classmethod
    def fit(cls, cells: pd.Series, scaling: str) -> Self:
        zone = usual_zone(cells)
        dates = to_dates(cells, zone)
        parts = {part: getattr(dates.dt, part) for part in CALENDAR_PARTS}
        calendar = {part: CategoryColumn.fit(v) for part, v in parts.items() if v.nunique() > 1}
        return cls(NumberColumn.fit(dates - EPOCH, scaling), calendar, zone)

    @property
    def inputs(self) -> list[Input]:
        return self.time.inputs + [each for part in self.calendar.values() for each in part.inputs]

    def encode(self, cells: pd.Series) -> list[np.ndarray]:
        dates = to_dates(cells, self.zone)
        encoded = self.time.encode(dates - EPOCH)
        for part, column in self.calendar.items():
            encoded += column.encode(getattr(dates.dt, part))
        return encoded

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        clocks = self.time.decode(outputs).round().astype(np.int64).astype("datetime64[s]")
        if not self.zone:
            return clocks
        is_summer = np.ones(len(clocks), bool)  # in the hour that comes twice
        return (
            pd.DatetimeIndex(clocks).tz_localize(self.zone, is_summer, "shift_forward").to_numpy()
        )


Column = ConstantColumn | NumberColumn | CategoryColumn | DateColumn


def fit_column(
    cells: pd.Series, scaling: str, *, is_category: bool = False, **extras: bool
) -> Column:
    """Learn how to encode a column, whatever it holds. ``extras`` are for ``NumberColumn.fit``."""
    kind = "category" if is_category else infer_kind(cells)
    if kind != "category":
        cells = without_blanks(cells)
    if kind == "number":
        to_numbers(cells)  # a column of nothing but infinity is an error too
    codes, values = factorize(cells.iloc[:100])  # most columns vary at once
    if (codes == codes[0]).all() and cells.nunique(dropna=False) == 1:
        return ConstantColumn(values[0] if values else None)
    if cells.isna().all():  # None and NaN together
        return ConstantColumn(None)
    if kind == "number":
        return NumberColumn.fit(cells, scaling, **extras)
    if kind == "date":
        return DateColumn.fit(cells, scaling)
    column = CategoryColumn.fit(cells)
    if column.is_mostly_rare:
        warnings.warn(
            f"In column {quote(cells.name)}, {column.n_rare / len(cells):.0%} of rows hold a value "
            "too rare to learn from, and those values share one slot. If it is an id or free "
            "text, drop it. If it holds dates or numbers, convert it to that type.",
            stacklevel=2,
        )
    return column
