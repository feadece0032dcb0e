"""From a workbook to rows of cells."""

import datetime as dt
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ..frames import list_some
from .rows import Row
from .sources import check_size

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Tab(NamedTuple):
    title: str
    is_visible: bool
    rows: Callable[[], Iterable[Any]]


class Sheet:
    """One sheet, with its cells written as text in the plainest form."""

    point_is_usual = True

    def __init__(self, contents: bytes, name: str | None) -> None:
        self.stored_as_numbers: set[int] = set()  # columns whose decimal mark we wrote ourselves
        try:
            is_zip = contents.startswith(ZIP)
            members = zipfile.ZipFile(io.BytesIO(contents)).filelist if is_zip else []
        except zipfile.BadZipFile:
            raise ValueError("The workbook is damaged or cut off. Copy it again.") from None
        check_size(sum(member.file_size for member in members))
        is_xlsx = is_zip and not {"content.xml", "xl/workbook.bin"} & {m.filename for m in members}
        try:
            tabs = _open_xlsx(contents) if is_xlsx else _open_other(contents)
        except (ImportError, KeyboardInterrupt):
            raise
        except BaseException as error:  # whatever a parser met, even a panic in calamine's Rust
            raise ValueError(
                f"The file is not a workbook that can be read ({error}). It may be damaged, locked "
                "by a password, or an archive to unzip. Save the table as plain .xlsx or as CSV."
            ) from error
        self.tab = _choose_tab(tabs, name)

    def rows(self) -> Iterator[Row]:
        for number, values in enumerate(self.tab.rows(), start=1):
            yield Row(number, [self._as_text(place, value) for place, value in enumerate(values)])

    def _as_text(self, place: int, value: Any) -> str:
        if isinstance(value, float):
            self.stored_as_numbers.add(place)
        if isinstance(value, dt.datetime) and value.time() == dt.time():
            return value.date().isoformat()
        return "" if value is None else str(value)


def _open_xlsx(contents: bytes) -> list[Tab]:
    import openpyxl  # slow to load, and only workbooks need it

    with warnings.catch_warnings(action="ignore"):  # about styles, which we do not use
        book = openpyxl.load_workbook(io.BytesIO(contents), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would lose rows
    return [
        Tab(sheet.title, sheet.sheet_state == "visible", partial(sheet.iter_rows, values_only=True))
        for sheet in book.worksheets
    ]


def _open_other(contents: bytes) -> list[Tab]:
    try:
        import python_calamine as calamine
    except ImportError:
        raise ImportError(
            "An old .xls, an .xlsb or an .ods workbook needs one more package. Run "
            "`pip install python-calamine`, or save the table as plain .xlsx or as CSV."
        ) from None
    book = calamine.load_workbook(io.BytesIO(contents))
    tabs = []
    for sheet in book.sheets_metadata:
        rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        rows = [list(map(_whole_as_int, row)) for row in rows]
        tabs.append(Tab(sheet.name, sheet.visible == calamine.SheetVisibleEnum.Visible, rows.copy))
    return tabs


def _whole_as_int(value: Any) -> Any:
    """Calamine gives 4 as 4.0."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value


def _choose_tab(tabs: list[Tab], name: str | None) -> Tab:
    if name is None:
        candidates = [tab for tab in tabs if tab.is_visible]
        candidates = [tab for tab in candidates if _has_table(tab)] or candidates[:1]
    else:
        candidates = [tab for tab in tabs if tab.title == name]
    if len(candidates) == 1:
        return candidates[0]
    problem = f"no sheet named {name!r}" if name is not None else "more than one table"
    titles = list_some([tab.title for tab in candidates or tabs], most=20)
    raise ValueError(f"The workbook has {problem}. Choose with sheet= among {titles}.")


def _has_table(tab: Tab) -> bool:
    """Whether it has two rows of two cells, as a cover sheet or a note does not."""
    rows = islice(tab.rows(), 200)
    return sum(sum(value not in (None, "") for value in row) > 1 for row in rows) > 1
