"""What publishers print in place of a value, or after one. The marks are in lower case."""

import re

import pandas as pd

MISSING = {"n/a", "n.a.", "na", "nan", "nat", "null", "<na>", "\\n", "?", "-", "--", "—", "–"}
MISSING |= {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# Among numbers or dates these mean "missing" too, but among words they may be real answers.
SYMBOL = r"[.…‥·・]{1,6}|:(?: ?@?[a-z]{1,3})?|\*{2,6}|[(\[](?:[a-z]|n[adp])[)\]]|n[./]?[adpr]\.?"
WORD = "none|missing|unknown|suppressed|confidential|not (?:available|applicable)|无|未知|不詳"
# These stand for zero in some tables and for no figure in others.
MAYBE_ZERO = r"[-‐–—―−－ー]{1,3}(?: ?\(\w{1,2}\))?|nil|\[low\]|\(z\)|[*/]"  # noqa: RUF001
LETTER = "[cdfnswxzｘ×]"  # noqa: RUF001
PLAIN_MARK = "|".join([SYMBOL, WORD, MAYBE_ZERO, *map(re.escape, sorted(MISSING))])
ANY_MARK = f"{PLAIN_MARK}|{LETTER}"

# A footnote's sign after a value: 12.5*, 12.5 (p), 12.5 [note 3], 12.5r, and Eurostat's 12.5 bp.
BRACKETS = r"(?:\((?:[A-Za-z]|\d\d?)\)|(?:\[[\w ,]{1,12}\] ?){1,3})"
FLAG = rf" ?(?:[*†‡¹²³ᴱᵖʳ]{{1,3}}|{BRACKETS}|[preE])| [bcdefnprsuz]{{1,3}}"
PROVISIONAL = r"(?i:.*[ (\[][per][)\]]?)"  # the only flags that a whole column may carry

MARK_WAS_MISSING = (
    "which was read as missing, though publishers use such marks for zero too. List them in zero= "
    "or in also_missing= to say which."
)
FLAG_WAS_DROPPED = "whose ending was dropped as a footnote's flag. To keep it, pass text=."


def without_marks(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The cells that are not marks, and those of the marks whose meaning is not sure."""
    are_amounts = texts.str.contains(r"\d..").any()  # among 1, 2 and 12, C is one more code
    is_mark = texts.str.fullmatch(f"(?:x|(?i:{ANY_MARK if are_amounts else PLAIN_MARK}))")
    found = texts[is_mark]
    return texts[~is_mark], found[found.str.fullmatch(f"(?i:{MAYBE_ZERO}|{LETTER})")]


def without_flags(texts: pd.Series, are_numbers: bool) -> tuple[pd.Series, pd.Series]:
    """The cells with their flags taken off, and those that had one, as they were."""
    is_flagged = texts.str.contains(f"(?:[0-9%](?:{FLAG})|. {BRACKETS})$")
    if is_flagged.all() and not are_numbers:  # then it is more likely a unit, as in 720p
        is_flagged &= texts.str.fullmatch(PROVISIONAL)
    if not is_flagged.any():
        return texts, texts.iloc[:0]
    bare = texts.str.replace(f"(?:{FLAG})$", "", regex=True)
    return texts.mask(is_flagged, bare), texts[is_flagged]
