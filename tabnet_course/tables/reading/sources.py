"""Get a file's bytes, within the limits."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import IO

from ..frames import MAX_COLUMNS

MAX_BYTES = 2 * 10**9  # also after decompression
OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_bytes(source: str | os.PathLike[str] | bytes | IO[bytes] | IO[str]) -> bytes:
    if isinstance(source, str | os.PathLike):
        contents = _read_path(source)
    elif isinstance(source, bytes | bytearray | memoryview):
        contents = bytes(source)
    elif hasattr(source, "read"):
        read = source.read(MAX_BYTES + 1)
        contents = read.encode("utf-8-sig") if isinstance(read, str) else read
    else:
        raise TypeError(f"Give a path, bytes or an open file, not a {type(source).__name__}.")
    check_size(len(contents))
    if contents.startswith(b"\x1f\x8b"):
        contents = _decompress(contents)
    for signature, kind in OTHER_FORMATS.items():
        if contents.startswith(signature):
            raise ValueError(f"The file is {kind}. Save the table as plain .xlsx or as CSV.")
    return contents


def check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"The table takes at least {n_bytes / 1e9:.1f} GB, and read_table's limit is "
            f"{MAX_BYTES / 1e9:g} GB. Save a sample of its rows, or load it with pandas."
        )


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise ValueError(
            f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save fewer columns, or check that it is not transposed."
        )


def _read_path(source: str | os.PathLike[str]) -> bytes:
    if "://" in str(source):
        raise ValueError(f"read_table reads files, not addresses. Download {source} first.")
    path = Path(source).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{source} is a folder. Name a file in it.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file {source}. The working folder is {Path.cwd()}.")
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _decompress(contents: bytes) -> bytes:
    try:
        contents = gzip.GzipFile(fileobj=io.BytesIO(contents)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"The gzip file is damaged or cut off ({error}). Copy it again.") from None
    check_size(len(contents))
    return contents
