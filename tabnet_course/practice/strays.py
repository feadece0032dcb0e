"""Find the few cells, such as "TBD", that have turned a column of numbers into text."""

import re

import pandas as pd

# A number as people write one, perhaps with a currency or a unit: "$1,200.50", "12 kg".
WRITTEN_NUMBER = re.compile(r"\D{0,4}\d[\d\W]{0,30}\D{0,3}")


def find_strays(cells: pd.Series, fewest_numbers: int = 10) -> list[str]:
    """The texts that are not numbers, if most of the column's different values are.

    >>> find_strays(pd.Series(["$1,200", "$950", "TBD", "$80", "$1,000"]), fewest_numbers=2)
    ['TBD']
    """
    texts = pd.Series(cells.dropna().unique(), dtype=object).map(str)
    is_plain = pd.to_numeric(texts, errors="coerce").notna()
    for is_number in (is_plain, texts.map(WRITTEN_NUMBER.fullmatch).notna()):
        if is_number.sum() >= fewest_numbers and is_number.mean() >= 2 / 3:
            return texts[~is_number].tolist()
    return []
