"""Read the cells of one column as times on one clock."""

import warnings
from collections import Counter
from typing import Any

import pandas as pd
import pyarrow as pa

from .cells import ISO_DATE, factorize, refuse_first, without_blanks
from .frames import quote

NO_ZONE = ""


def usual_zone(cells: pd.Series) -> str:
    """The name of the zone that most of the times have, such as "Asia/Tokyo" or "+09:00"."""
    known = without_blanks(cells).dropna()
    sample = known.iloc[:: len(known) // 200 + 1]
    names = Counter(_zone_of(_to_timestamp(value)) for value in sample)
    return max(sorted(names), key=names.__getitem__, default=NO_ZONE)


def _zone_of(stamp: Any) -> str:
    if stamp.tzinfo is None:
        return NO_ZONE
    try:
        name = pa.scalar(stamp).type.tz  # one spelling, whichever library the zone came from
        stamp.tz_convert(name)
    except (pa.ArrowException, LookupError, ValueError):  # a zone with no name, as the system's is
        return f"{stamp:%z}"
    return name


def to_dates(cells: pd.Series, zone: str | None = None) -> pd.Series:
    """The cells as the clock in ``zone`` shows them, with NaT for the missing.

    With ``None``, each time stays on its own clock. So it does, with a warning, where only one of
    the time and ``zone`` has a zone.
    """
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    if cells.dtype.kind == "M":
        times = pd.DatetimeIndex(cells)
        are_zoned = {times.tz is not None} if cells.notna().any() else set()
        dates = pd.Series(_on_clock(times, zone), cells.index, name=cells.name)
    else:
        cells = without_blanks(cells)
        codes, values = factorize(cells)
        stamps = [_to_timestamp(value) for value in values]
        are_zoned = {each.tz is not None for each in stamps if each is not pd.NaT}
        clocks = [_on_clock(each, zone) for each in stamps]
        times = pd.DatetimeIndex([*clocks, pd.NaT])  # code -1 takes the last
        dates = pd.Series(times[codes], cells.index, name=cells.name)
        wanted = ", where a date such as '2024-01-31' is expected."
        refuse_first(
            cells, dates.isna() & cells.notna(), f"{wanted} Convert the column with pd.to_datetime."
        )
    if zone is not None and are_zoned - {bool(zone)}:
        theirs, ours = ("no time zone", f"are in {zone}") if zone else ("a time zone", "have none")
        warnings.warn(
            f"Column {quote(cells.name)} has times with {theirs}, but the model's {ours}. Each is "
            "read as its clock shows it, which may be hours off. Make them agree with "
            ".dt.tz_localize or .dt.tz_convert.",
            stacklevel=2,
        )
    return dates


def _on_clock(times: Any, zone: str | None) -> Any:
    return (times.tz_convert(zone) if zone and times.tz else times).tz_localize(None)


def _to_timestamp(value: Any) -> Any:
    if isinstance(value, pd.Period):
        return value.to_timestamp()
    # Only the ISO form is safe as text: 01/02/2024 is a different day in different countries.
    if not ISO_DATE.fullmatch(str(value).strip()):
        return pd.NaT
    try:
        return pd.Timestamp(value.strip() if isinstance(value, str) else value)
    except ValueError:
        return pd.NaT
