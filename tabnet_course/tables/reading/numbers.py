"""Numbers as people write them: 1,234.5, 1.234,5 and 1.2K, with signs, currencies and percents."""

from typing import NamedTuple

import numpy as np
import pandas as pd

CURRENCY = "[$€£¥₹]"
GAPS = "[ \u00a0\u202f\u2009'’]"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+" for mark in (f"[{thousands}]", GAPS))
    lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"  # 12,34,567
    whole = rf"(?:0|[1-9]\d*|{grouped}|{lakhs})"  # 007 is a code, not a number
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return rf"[-+]?(?:{digits}(?:[eE][-+]?\d+)?|(?i:inf|infinity))"


PLAIN = r"-?(?:(?:0|[1-9]\d{0,17})|(?:0|[1-9]\d*)\.\d+(?:e[-+]?\d+)?)"
OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
NOT_QUANTITIES = rf"(?:\+\d[\d ]{{8,}}|{OCTET}(?:\.{OCTET}){{3}})"  # telephones, IP addresses
POWERS = {"[kK]|thousand|千": 3, "万|萬": 4, "[mM]n?|MM|[mM]illion": 6, "亿|億": 8}
POWERS |= {"[bB]n?|[bB]illion": 9, "T|[tT]r?n|[tT]rillion": 12}
SUFFIX = f"(?: ?(?:{'|'.join(POWERS)}))"
PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def as_plain_numbers(texts: pd.Series) -> pd.Series | None:
    """The quick way, for a column written as programs write numbers, with no room for doubt."""
    if not texts.str.fullmatch(PLAIN).all():
        return None
    with_point = texts[texts.str.contains(".", regex=False)]
    if len(with_point) and with_point.str.fullmatch(r"-?[1-9]\d?\d?\.\d\d\d").all():
        return None
    kind = "float64" if len(with_point) else "int64"
    return texts.astype(f"{kind}[pyarrow]").astype(kind)  # type: ignore[call-overload]


def suffix_may_be_unit(texts: pd.Series) -> bool:
    """Whether nothing shows that 100m is not metres, or 9M a shoe, or 12B a seat."""
    suffixes = set(texts[texts.str.contains(f"{SUFFIX}$")].str.replace(r"^.*\d\s?", "", regex=True))
    if not suffixes <= set("kKmMbBT") or texts.str.contains(CURRENCY).any():
        return False
    return "m" in suffixes or (len(suffixes) == 1 and not suffixes <= set("kK"))


class NumberTexts(NamedTuple):
    """A column's filled cells, with everything but signs, digits and marks taken off."""

    bare: pd.Series
    is_percent: np.ndarray

    @classmethod
    def of(cls, texts: pd.Series) -> "NumberTexts":
        if texts.str.contains(f"{SUFFIX}{GAPS}?{CURRENCY}?\\)?$").any():
            for suffix, power in POWERS.items():  # 1.2K becomes 1.2e3
                pattern = rf"(\d){GAPS}?(?:{suffix})({GAPS}?{CURRENCY}?\)?)$"
                texts = texts.str.replace(pattern, rf"\1e{power}\2", regex=True)
        is_percent = np.zeros(len(texts), dtype=bool)
        if not texts.str.contains(f"{CURRENCY}|[%(−–△▲]|-$").any():
            return cls(texts, is_percent)
        if sum(texts.str.contains(symbol, regex=False).any() for symbol in CURRENCY[1:-1]) == 1:
            texts = texts.str.replace(f"{GAPS}?[A-Z]?[A-Z]?{CURRENCY}{GAPS}*", "", regex=True)
        texts = texts.mask(texts == "-", "0")  # "$ -" is an accountant's zero
        is_percent = texts.str.endswith("%").to_numpy(dtype=bool)
        texts = texts.str.replace(f"{GAPS}?%$", "", regex=True).str.replace("−", "-")
        texts = texts.str.replace("^[–△▲] ?", "-", regex=True)  # a triangle is Japan's minus
        texts = texts.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # as accountants write it
        return cls(texts.str.replace(r"^(.+)-$", r"-\1", regex=True), is_percent)

    def fits(self, decimal: str) -> np.ndarray:
        fit = self.bare.str.fullmatch(PATTERNS[decimal]).to_numpy(dtype=bool)
        if self.is_percent.any():  # among percents, does a bare 15 mean 15 or 0.15?
            return fit & (self.is_percent | (self.bare == "0").to_numpy(dtype=bool))
        return fit

    def first_with_a_mark(self) -> int | None:
        """The position of the first cell whose value depends on which mark is the decimal one."""
        has_mark = self.bare.str.contains("[.,]").to_numpy(dtype=bool)
        return int(has_mark.argmax()) if has_mark.any() else None

    def parse(self, decimal: str) -> pd.Series | None:
        """The values, or ``None`` for whole numbers too long to be anything but ids."""
        thousands = "," if decimal == "." else "."
        plain = self.bare.str.replace(f"{GAPS}|[{thousands}]|^[+]", "", regex=True)
        if not self.is_percent.any() and plain.str.fullmatch(r"-?\d+").all():
            if plain.str.len().max() > 18 and max(abs(int(text)) for text in plain) >= 2**63:
                return None
            return plain.astype("int64[pyarrow]").astype(np.int64)
        values = plain.str.replace(decimal, ".").astype("float64[pyarrow]").astype(np.float64)
        return values.where(~self.is_percent, values / 100)
