"""From a whole table to one float32 array."""

import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from .cells import loose_key
from .columns import (
    CategoryColumn,
    Column,
    ConstantColumn,
    DateColumn,
    Input,
    NumberColumn,
    fit_column,
)
from .frames import (
    as_frame,
    check_columns,
    dense_columns,
    has_column_names,
    is_dicts,
    list_some,
    quote,
    select_columns,
    warn_of_absent_keys,
)

SAMPLE_ROWS, FEWEST_NEW = 1_000, 5


@dataclass
class TableEncoding:
    """What was learned about each column of the training table."""

    names: list[Hashable]
    columns: list[Column]
    by_name: bool  # false if the table was an array, whose columns are known by position

    @classmethod
    def fit(
        cls,
        frame: pd.DataFrame,
        *,
        scaling: str,
        categories: Sequence[Hashable],
        by_name: bool,
        with_repeats: bool = False,
        with_distances: bool = False,
    ) -> Self:
        """``categories`` names columns to read as categories whatever their type."""
        check_columns(frame)
        absent = [name for name in categories if name not in frame.columns]
        if absent:
            raise ValueError(
                f"categorical_features names {list_some(absent)}, but the columns are "
                f"{list_some(list(frame.columns))}. Use those names; an array's are 0, 1, 2..."
            )
        extras = {"with_repeats": with_repeats, "with_distances": with_distances}
        columns = [
            fit_column(cells, scaling, is_category=name in categories, **extras)
            for name, cells in zip(frame.columns, dense_columns(frame), strict=True)
        ]
        return cls(list(frame.columns), columns, by_name)

    @property
    def inputs(self) -> list[Input]:
        return [each for column in self.columns for each in column.inputs]

    @property
    def n_codes(self) -> list[int]:
        """How many codes each input has, or 0 if it is a number."""
        return [each.n_codes for each in self.inputs]

    @property
    def owners(self) -> list[int]:
        """The position of the column that each input comes from."""
        return [place for place, column in enumerate(self.columns) for _ in column.inputs]

    def check_reusable(
        self, frame: pd.DataFrame, categories: Sequence[Hashable], *, by_name: bool
    ) -> None:
        """Refuse to fine-tune where this encoding would silently drop a column or a setting."""
        known = dict(zip(self.names, self.columns, strict=True))
        extra = [name for name in frame.columns if name not in known]
        if extra and by_name and self.by_name:
            raise ValueError(
                f"X has {list_some(extra)}, which the pretrained model never saw. "
                "Drop what is new, or pretrain on the same columns."
            )
        numbers = [name for name in categories if isinstance(known.get(name), NumberColumn)]
        if numbers:
            raise ValueError(
                f"categorical_features names {list_some(numbers)}, which the pretrained model "
                "reads as numbers. Give the pretrainer the same categorical_features."
            )

    def match(self, X: Any) -> pd.DataFrame:
        """The fitted columns of ``X``, with a warning for any that the model cannot use."""
        frame = self._select(X)
        self._warn_of_ignored_values(frame)
        return frame

    def _select(self, X: Any) -> pd.DataFrame:
        """By name if both tables have names, and otherwise by position."""
        if isinstance(X, pd.Series) and X.index.isin(self.names).any():  # a row, and not a column
            X = pd.DataFrame([X.tolist()], [0 if X.name is None else X.name], X.index)
        frame = as_frame(X)
        if is_dicts(X):  # the order of a dict's keys means nothing
            frame = select_columns(frame, self.names)
            warn_of_absent_keys([X] if isinstance(X, Mapping) else X, self.names)
        elif self.by_name and has_column_names(X) and not self._lacks_names(frame):
            frame = select_columns(frame, self.names)
        elif frame.shape[1] != len(self.names):
            raise ValueError(
                f"X has {frame.shape[1]} features, but TabNet is expecting {len(self.names)} "
                "features as input. Pass the columns it was fitted on."
            )
        elif isinstance(X, np.ndarray) and len(X) == 1 and X.dtype.kind == "f" and not X.any():
            # MAPIE tries a row of zeros to see if a model is fitted. Their order cannot matter.
            frame = pd.DataFrame([[np.nan if _is_time(c) else 0.0 for c in self.columns]])
            frame = frame.set_axis(pd.Index(self.names), axis=1)
        elif self.by_name:
            warnings.warn(
                "X does not have valid feature names, so its columns are matched by position.",
                stacklevel=2,
            )
            frame = frame.set_axis(pd.Index(self.names), axis=1)
        return frame

    def _lacks_names(self, frame: pd.DataFrame) -> bool:
        """A frame that was made from an array has only positions for names."""
        return isinstance(frame.columns, pd.RangeIndex) and not frame.columns.isin(self.names).any()

    def _warn_of_ignored_values(self, frame: pd.DataFrame) -> None:
        """Name a column whose new values the model can mostly make nothing of."""
        if len(frame) < FEWEST_NEW:
            return
        for column, cells in zip(self.columns, dense_columns(frame.head(SAMPLE_ROWS)), strict=True):
            if isinstance(column, ConstantColumn):
                is_new = cells.dropna().map(loose_key) != loose_key(column.value)
                problem = "never varied in training, so the model ignores it"
            elif isinstance(column, CategoryColumn) and column.values and not column.is_mostly_rare:
                is_new = pd.Series(np.isnan(column.encode(cells.dropna())[0]))
                problem = f"had values such as {list_some(column.values, 3)} in training"
            else:
                continue
            if is_new.sum() >= FEWEST_NEW and is_new.mean() > 0.5:
                warnings.warn(
                    f"Most values in column {quote(cells.name)} are new to the model. It "
                    f"{problem}. Check how they are written, or fit again on rows like these.",
                    stacklevel=4,
                )

    def encode(self, frame: Any) -> np.ndarray:
        """The network's input, ``(rows, inputs)``. Columns are matched as ``predict`` does it."""
        return self.encode_in_order(self._select(frame))

    def encode_in_order(self, frame: pd.DataFrame) -> np.ndarray:
        """The same, for a frame that has just the fitted columns."""
        encoded = np.empty((len(frame), len(self.inputs)), np.float32)
        for place, values in enumerate(self.each_input(frame)):
            encoded[:, place] = values
        return encoded

    def each_input(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        """One column at a time, so that the float64 copies stay small."""
        for column, cells in zip(self.columns, dense_columns(frame), strict=True):
            yield from (values.astype(np.float32) for values in column.encode(cells))


def _is_time(column: Column) -> bool:
    """A date or a duration, which a plain number cannot stand for."""
    return isinstance(column, DateColumn) or (
        isinstance(column, NumberColumn) and column.is_duration
    )
