"""Dates as people write them."""

import re
import warnings

import pandas as pd

NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
MONTH = rf"(?:{NAMES.replace(' ', '|')})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
ZONE = r"(?:Z|UTC|GMT|[-+]\d\d:?\d\d)"
TIME = rf"(?:(?:T|,? +)\d?\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?{ZONE})?)?"
YEAR_FIRST = r"\d{4}(?:-\d{1,2}-\d{1,2}|/\d{1,2}/\d{1,2}|\.\d{1,2}\.\d{1,2}|年\d{1,2}月\d{1,2}日)"
# With dots or dashes and a short year, only two-digit parts: 1.2.10 is a version number.
YEAR_LAST = r"(?:\d{1,2}/\d{1,2}/\d\d|\d{1,2}[-./]\d{1,2}[-./]\d{4}|\d\d[-.]\d\d[-.]\d\d)"
NAMED = rf"{WEEKDAY}(?:{DAY}\.?[- /]?{MONTH},?[- /]?(?:\d\d)?\d\d|{MONTH} {DAY},? \d{{4}})"
DATE = f"(?:{YEAR_FIRST}|{YEAR_LAST}|{NAMED})"
YEAR, NUMBERED = r"(?:1[6-9]|2[01])\d\d", r"(?:0?[1-9]|1[0-2])"
PERIOD = (  # a month or a quarter
    rf"{YEAR}(?:(?:[-/]|[- ]?M){NUMBERED}|[年년] ?{NUMBERED}[月월]份?|[- /]?(?:{MONTH}|Q[1-4]))"
    rf"|(?:{NUMBERED}[-/.]|(?:{MONTH},?|Q[1-4]|[1-4]Q)[- /]?){YEAR}|{MONTH}(?:[- /]| ?['’])\d\d"
)
ANY_DATE = f"(?i:{DATE}{TIME}|{PERIOD})"
DURATION = r"(?:\d{1,5} days?,? )?\d{1,6}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
PARTS = r"^(\d{1,2})[-./](\d{1,2})[-./](\d{4}|\d\d)\b"
CLOCK = r"(?:[01]?\d|2[0-4])[-.][0-5]\d[-.][0-5]\d"
CLOCK_OR_DATE = r"(?:0[1-9]|[12]\d)\D(?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])\D(?:0[1-9]|[12]\d|3[01])"
OTHER_TIMES = {  # rewritten in this order
    r"^(\d{4}):(\d\d):(\d\d) ": r"\1-\2-\3 ",  # a camera's
    r"^(\d{4})(\d\d)(\d\d)[T_ -](\d\d):?([0-5]\d):?([0-5]\d)(Z?)$": r"\1-\2-\3 \4:\5:\6\7",
    r"(\d) ?[hH時时] ?(\d\d) ?(?:min|m|分) ?(\d\d)[s秒]?$": r"\1:\2:\3",
    r"(\d) ?[hH時时] ?(\d\d) ?(?:min|m|分)?$": r"\1:\2",
    rf"(?i)^({DATE})(?:[-T_:]|,? +)(\d?\d)[-.:](\d\d)[-.:](\d\d)": r"\1 \2:\3:\4",
    rf"(?i)^({DATE})(?:[T_]|,? +)(\d?\d)[.:](\d\d)": r"\1 \2:\3",
}


def look_like_dates(texts: pd.Series) -> pd.Series:
    return texts.str.fullmatch(ANY_DATE).astype(bool)


def with_colons(texts: pd.Series) -> pd.Series:
    """Rewrite times such as 18.00.00, 18h30 and 2024-01-31_12-30-00 in the usual way."""
    if texts.str.fullmatch(CLOCK).all() and not texts.str.match(f"(?:{CLOCK_OR_DATE})").all():
        return texts.str.replace("[-.]", ":", regex=True)
    if look_like_dates(texts).all():
        return texts
    for pattern, usual in OTHER_TIMES.items():
        texts = texts.str.replace(pattern, usual, regex=True)
    return texts


def as_durations(texts: pd.Series) -> pd.Series | None:
    """Lengths of time, and times of day as the time since midnight. 1:30 is an hour and a half."""
    if not texts.str.fullmatch(DURATION).all():
        return None
    with_seconds = texts.str.replace(r"(^|\s)(\d+:\d\d)$", r"\1\2:00", regex=True)
    return pd.to_timedelta(with_seconds.str.replace(",", "").astype(object))


def other_meaning(texts: pd.Series) -> str | None:
    """What else a column that looks like months could be."""
    if not re.match(rf"(?i){YEAR}[-./]\d\d?$|1[012]\.{YEAR}$|{MONTH}.\d\d$", texts.iloc[0]):
        return None
    if texts.str.fullmatch(rf"{YEAR}[-/][1-4]").all() and texts.str[:4].nunique() > 1:
        return "a term or a quarter"
    if texts.str.fullmatch(rf"(?:{YEAR}\.(?:0[1-9]|1[012]?)|1[012]\.{YEAR})").all():
        return "a number" if texts.str.len().max() == 7 else None
    if texts.str.fullmatch(rf"{YEAR}[-/]\d\d").all():
        is_span = (texts.str[:4].astype(int) + 1) % 100 == texts.str[5:].astype(int)
        return "a span of two years" if is_span.all() else None
    if texts.str.fullmatch(rf"(?i:{MONTH}[- /](?:0[1-9]|[12]\d|3[01]))").all():
        # In a list of months, the name changes more often than the number does.
        names, numbers = (part.to_numpy(object) for part in (texts.str[:3], texts.str[-2:]))
        if (numbers[1:] != numbers[:-1]).sum() >= (names[1:] != names[:-1]).sum():
            return "a month and a day"
    return None


def from_bare_digits(texts: pd.Series) -> pd.Series:
    """Rewrite 2021, 202103, 2021.03 and 20210315, which are dates only if the user says so."""
    if texts.str.contains(r"\.0\d$").any():  # saved as a number, October has lost its zero
        texts = texts.str.replace(r"^(\d{4})\.1$", r"\1-10", regex=True)
    texts = texts.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    texts = texts.str.replace(r"^(\d{4})\.?(\d\d?)$", r"\1-\2", regex=True)
    return texts.str.replace(r"^(\d{4})$", r"\1-01", regex=True)


def possible_orders(texts: pd.Series) -> set[bool] | None:
    """The values of ``dayfirst`` that the cells allow, or ``None`` if it makes no difference."""
    parts = texts.drop_duplicates().astype(object).str.extract(PARTS).dropna().astype(int)
    if (parts[0] == parts[1]).all():
        return None
    orders = {dayfirst for dayfirst in (True, False) if (parts[1 if dayfirst else 0] <= 12).all()}
    is_dotted = texts.str.match(r"\d{1,2}\.").all()  # no country writes month.day.year
    return {True} if is_dotted and True in orders else orders


def parse_dates(texts: pd.Series, dayfirst: bool) -> pd.Series:
    """The dates, with NaT for an impossible one. A month is its first day. Offsets become UTC."""
    codes, distinct = pd.factorize(texts)
    written = pd.Series(distinct, dtype=object)

    def year_first(match: re.Match[str]) -> str:
        day, month = (match[1], match[2]) if dayfirst else (match[2], match[1])
        return f"{with_century(match[3])}-{month}-{day}"

    def with_century(year: str) -> str:
        return year if len(year) == 4 else ("20" if int(year) < 69 else "19") + year  # as POSIX

    def first_day(match: re.Match[str]) -> str:
        text = match[0].casefold()
        before, year, after = re.split(r"(^\d{4}|\d{4}$|\d\d$)", text, maxsplit=1)
        rest = before + after
        name, number = re.search("[a-z]{3}", rest), re.sub(r"\D", "", rest)
        month = NAMES.split().index(name[0]) + 1 if name else int(number)
        return f"{with_century(year)}-{3 * month - 2 if 'q' in rest else month}-1"

    written = written.str.replace(f"(?i)^(?:{PERIOD})$", first_day, regex=True)
    written = written.str.replace(
        rf"(?i)^(\d+[- /]?{MONTH}[- /]?)(\d\d)\b", lambda m: m[1] + with_century(m[2]), regex=True
    )
    written = written.str.replace(PARTS, year_first, regex=True)
    written = written.str.replace(r"^(\d{4})\D(\d+)\D(\d+)日?", r"\1-\2-\3", regex=True)
    dates = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    # The slow parser would read 2024-13-01 as the 13th of January, so it gets no such month.
    left = dates.isna() & ~written.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-")
    if left.any():
        with warnings.catch_warnings(action="ignore"):
            slow = pd.to_datetime(written[left], format="mixed", errors="coerce", utc=True)
        dates = dates.mask(left, slow.dt.as_unit("us"))
    if not written.str.contains(rf"(?i):\d\d.*{ZONE}$").any():
        dates = dates.dt.tz_localize(None)
    return dates.iloc[codes].set_axis(texts.index)
