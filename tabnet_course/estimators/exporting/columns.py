"""The ``encode`` of each kind of column in ``tables/columns.py``, as ONNX operations.

Where it can, this calls that ``encode`` to fill a look-up table, so that the two agree.
"""

import datetime as dt
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from onnx import TensorProto

from ...tables.cells import category_key, loose_key
from ...tables.columns import (
    LARGEST_SCORE,
    CategoryColumn,
    Column,
    ConstantColumn,
    DateColumn,
    NumberColumn,
)
from ...tables.scaling import Scale, SquashedScale, StandardScale
from .graph import Graph, Value

# ONNX has no missing string. These are the empty one, and what str() makes of a missing cell.
MISSING_TEXTS = ("", "None", "nan", "<NA>", "NaT")
TRUTH_TEXTS = {"0": "false", "1": "true"}
# The step of each part of the calendar, and after how many steps it repeats exactly.
CYCLES = {"hour": ("h", 24), "day_of_week": ("D", 7), "month": ("MS", 400 * 12)}
YEARS_WITH_CLOCK_CHANGES = ("1900", "2200")


def input_type(column: Column) -> int:
    """Strings for categories. Numbers, durations and times are in float64."""
    is_text = isinstance(column, CategoryColumn)
    if isinstance(column, ConstantColumn):
        quantities = Number | dt.date | dt.timedelta | pd.Period | None
        is_text = isinstance(column.value, bool) or not isinstance(column.value, quantities)
    return TensorProto.STRING if is_text else TensorProto.DOUBLE


def encode(graph: Graph, column: Column, cells: Value) -> list[Value]:
    """One float32 vector for each of the column's inputs."""
    match column:
        case NumberColumn():
            return _encode_numbers(graph, column, cells)
        case DateColumn():
            return _encode_times(graph, column, cells)
        case CategoryColumn() if column.inputs:
            return [_encode_categories(graph, column, cells)]
    assert not column.inputs, f"There is no ONNX form of {type(column).__name__}."
    return []


def _encode_numbers(graph: Graph, column: NumberColumn, cells: Value) -> list[Value]:
    scaled = [_scaled(graph, scale, cells) for scale in column.scales]
    clipped = [graph.clip(each, -LARGEST_SCORE, LARGEST_SCORE) for each in scaled]
    inputs = [graph("Cast", each, to=TensorProto.FLOAT) for each in clipped]
    if column.repeats:
        values, rounded = column.repeats.values, graph("Cast", cells, to=TensorProto.FLOAT)
        inputs += [_look_up(graph, rounded, column.repeats.codes(values), keys_floats=values)]
    return inputs


def _scaled(graph: Graph, scale: Scale | SquashedScale, x: Value) -> Value:
    if isinstance(scale, StandardScale):
        return graph("Div", graph("Sub", x, scale.mean), scale.deviation)
    if isinstance(scale, SquashedScale):
        within = graph.clip(x, scale.lowest, scale.highest)
        ratio = graph("Div", graph("Sub", within, scale.median), scale.width)
        squashed = graph("Asinh", graph("Cast", ratio, to=TensorProto.FLOAT))  # none in float64
        return _scaled(graph, scale.standard, graph("Cast", squashed, to=TensorProto.DOUBLE))
    # As np.interp: find the knot to the left of x, and follow the line from there.
    x = graph.clip(x, scale.knots[0], scale.knots[-1])
    left = graph("Sub", graph.count_up_to(scale.knots, x), 1)
    slopes = np.append(np.diff(scale.scores) / np.diff(scale.knots), 0)
    knot, score, slope = (graph("Gather", t, left) for t in (scale.knots, scale.scores, slopes))
    return graph("Add", score, graph("Mul", slope, graph("Sub", x, knot)))


def _encode_categories(graph: Graph, column: CategoryColumn, cells: Value) -> Value:
    texts = sorted({text for each in column.values if each is not None for text in _texts(each)})
    (codes,) = column.encode(pd.Series([None, *texts], dtype=object))
    known = {text: code for text, code in zip(texts, codes[1:], strict=True) if not np.isnan(code)}
    written = {category_key(each) for each in column.values}
    known |= {text: codes[0] for text in MISSING_TEXTS if text not in written}
    for code, value in enumerate(column.values, start=1):  # as "1.0" is 1.0, even beside "1"
        known.setdefault(str(value), code)
    return _look_up(graph, cells, list(known.values()), keys_strings=list(known))


def _texts(value: Any) -> set[str]:
    """The usual ways to write a category. ``predict`` knows more, such as with stray spaces."""
    loose = str(loose_key(value))
    texts = {
        str(value),
        str(value).strip(),
        str(category_key(value)),
        TRUTH_TEXTS.get(loose, loose),
    }
    texts |= {loose, f"{loose}.0"}  # a gap turns a column of whole numbers into floats
    return {case(text) for text in texts for case in (str, str.lower, str.upper, str.title)}


def _look_up(graph: Graph, x: Value, codes: Any, **keys: Any) -> Value:
    """The code of each key, and NaN for anything else."""
    table: dict[str, Any] = {"values_floats": list(map(float, codes)), "default_float": np.nan}
    return graph("LabelEncoder", x, domain="ai.onnx.ml", **keys, **table)


def _encode_times(graph: Graph, column: DateColumn, seconds: Value) -> list[Value]:
    clock = seconds
    if column.zone:
        changes, offsets = _clock_changes(column.zone)
        clock = graph("Add", seconds, graph("Gather", offsets, graph.count_up_to(changes, seconds)))
    inputs = _encode_numbers(graph, column.time, clock)
    for part, categories in column.calendar.items():
        step, n_steps = CYCLES[part]
        starts = pd.date_range("1970", periods=n_steps + 1, freq=step, unit="s")
        *edges, period = starts.to_numpy().astype(np.float64)
        n_cycles = graph("Floor", graph("Div", clock, period))
        place = graph.count_up_to(
            np.array(edges), graph("Sub", clock, graph("Mul", n_cycles, period))
        )
        tables = categories.encode(pd.Series([None, *getattr(starts, part)]))  # NaN has place 0
        inputs += [graph("Gather", codes, place) for codes in tables]
    return inputs


def _clock_changes(zone: str) -> tuple[np.ndarray, np.ndarray]:
    """When the zone's offset from UTC changes, and the offsets around those times, in seconds."""

    def offset_at(seconds: np.ndarray) -> np.ndarray:
        times = pd.DatetimeIndex(seconds.astype("datetime64[s]"), tz="UTC")
        return times.tz_convert(zone).tz_localize(None).to_numpy().astype(np.int64) - seconds

    days = pd.date_range(*YEARS_WITH_CLOCK_CHANGES, unit="s").to_numpy().astype(np.int64)
    has_change = np.diff(offset_at(days)) != 0
    before, after = days[:-1][has_change], days[1:][has_change]
    while (after - before > 1).any():  # halve each of those days until the second is found
        middle = (before + after) // 2
        is_past = offset_at(middle) != offset_at(before)
        before, after = np.where(is_past, before, middle), np.where(is_past, middle, after)
    return after, offset_at(np.append(days[0], after)).astype(np.float64)
