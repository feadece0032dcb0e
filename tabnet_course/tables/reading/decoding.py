"""From bytes to text."""

import io
import re
from itertools import islice

import charset_normalizer

from .messages import warn

SAMPLE_LINES = 3_000
OTHER_ENCODINGS = ["cp1252", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "mac_roman"]
# What other encodings look like when read as Western: long runs, and symbols inside words.
NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}|[¡-¬®-³¶-¿×÷][A-Za-zÀ-ÿ]{2}|[ÐðÞþ¤¦¨¯\xb8\ufffd]")


def decode(contents: bytes, encoding: str | None) -> str:
    encoding = encoding or _detect(contents)
    try:
        text = contents.decode(encoding)
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeDecodeError as error:
        line = contents[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise ValueError(
            f"Line {line} is not valid {encoding}. Pass the file's encoding as encoding=, or save "
            "it again as UTF-8."
        ) from None
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")  # old programs end a file with these
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise ValueError(
            f"Line {line} holds a NUL byte, so the file is damaged, or is not text, a workbook or "
            "Parquet. Remove the byte or, if the file is text, pass the right encoding=."
        )
    return text


def _detect(contents: bytes) -> str:
    if contents.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        return "utf-32"
    if contents.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    even_zeros, odd_zeros = contents[:4000:2].count(0), contents[1:4000:2].count(0)
    if abs(even_zeros - odd_zeros) > max(2, len(contents[:4000]) / 20):  # a digit is half zeros
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    if even_zeros + odd_zeros:
        return "latin-1"  # which reads anything, so that binary data is then refused as such
    unusual_lines = (line for line in io.BytesIO(contents) if not line.isascii())
    sample = b"".join(islice(unusual_lines, SAMPLE_LINES))
    as_utf8 = sample.decode("utf-8", "surrogateescape")
    n_wrong = len(re.findall("[\udc80-\udcff]", as_utf8))
    if len(re.findall(r"[^\x00-\x7f]", as_utf8)) >= 3 * n_wrong:
        return "utf-8"  # perhaps with a damaged line, which decoding will name
    # The library misjudges a few short words, and half of all Western tables, so these go first.
    if _looks_chinese(chinese := sample.decode("gb18030", "replace")):
        # Korean has the same bytes as the first part of everyday Chinese.
        if not re.fullmatch(r"[\x00-\x7f가-힣]*", sample.decode("euc_kr", "replace")):
            return "gb18030"
        n_letters = sum(not letter.isascii() for letter in set(chinese))
        return _guess("cp949" if n_letters > 7 else "gb18030")  # a few may fit by chance
    if not NOT_WESTERN.search(sample.decode("cp1252", "replace")):
        return "cp1252"
    best = charset_normalizer.from_bytes(sample, cp_isolation=OTHER_ENCODINGS).best()
    if best is None:
        raise ValueError("The file's encoding could not be recognised. Pass it as encoding=.")
    return _guess(best.encoding)


def _guess(encoding: str) -> str:
    warn(
        f"The file is not UTF-8, and was read as {encoding}, which is a guess. If its letters "
        "look wrong, pass the right one as encoding=."
    )
    return encoding


def _looks_chinese(text: str) -> bool:
    """Mostly everyday characters, and not single ones in the middle of Latin words."""
    characters = re.findall(r"[^\x00-\x7f]", text)
    codes = (character.encode("gb2312", "ignore") for character in characters)
    n_everyday = sum(
        len(code) == 2 and (code[0] < 0xA4 or 0xB0 <= code[0] < 0xD8) for code in codes
    )
    n_stray = len(re.findall(r"[A-Za-z]{2}[^\x00-\x7f](?![^\x00-\x7f])", text))
    return n_everyday - n_stray >= 0.8 * len(characters) and "\ufffd" not in text
