"""Where a notebook keeps the reader's work, and what happens when it cannot."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from . import work_file
from .work_file import FILE_NAME, Work

SETTING = "TABNET_COURSE_WORK"
DRIVE = Path("/content/drive")  # where Colab shows Google Drive


class Store:
    """The work in a file, with a copy in memory for as long as the file is out of reach."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._work = work_file.no_work()
        self._has_warned = self._has_saved = False

    @classmethod
    def from_environment(cls) -> Self:
        """By default the file is beside the notebook, where the other chapters find it."""
        setting = os.environ.get(SETTING) or FILE_NAME
        return cls(None if setting.lower() == "none" else file_at(setting))

    def refresh(self) -> Work:
        """All the work, with what other notebooks have saved in the meantime."""
        try:
            if self.path and self.path.exists():
                self._work = work_file.merge(self._work, work_file.read(self.path))
        except (OSError, ValueError) as error:
            self._warn(error)
        return self._work

    def versions(self, name: str) -> list[dict[str, Any]]:
        return self.refresh()["exercises"].get(name, [])

    def add(self, work: Work) -> bool:
        """Merge in more work, and return whether it reached the file."""
        self._work = work_file.merge(self._work, work)
        if self.path is None:
            return False
        try:
            self._work = work_file.merge_into(self.path, self._work)
        except (OSError, ValueError) as error:
            self._warn(error)
            return False
        self._has_warned = False
        return True

    def add_solved(self, name: str, source: str) -> None:
        if self.add(work_file.with_solved(self.refresh(), name, source)) and not self._has_saved:
            self._has_saved = True
            print(self.whereabouts())

    def move_to(self, path: Path) -> None:
        """Carry the work over to another file. If that fails, the old one stays in use."""
        if path.is_relative_to(DRIVE) and not (DRIVE / "MyDrive").exists():
            if not _is_colab():
                raise OSError("Google Drive is there only in Colab")
            import_module("google.colab.drive").mount(str(DRIVE))
        self._work = work_file.merge_into(path, self.refresh())
        self.path, self._has_warned, self._has_saved = path, False, True

    def whereabouts(self) -> str:
        if self.path is None or self._has_warned:
            return "Your work is not being saved."
        text = f"Your work is kept in `{self.path}`."
        if _is_colab() and not self.path.is_relative_to(DRIVE):
            text += f" Colab deletes that when the session ends. To keep it, run `{_TO_DRIVE}`."
        return text

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            print(
                f"Your work cannot be saved in {self.path}, which is left as it is.\n  {error}\n"
                "Checking still works. To save in another folder, call keep_work_in(folder), "
                "from tabnet_course.exercises."
            )
        self._has_warned = True


_TO_DRIVE = f'from tabnet_course.exercises import keep_work_in; keep_work_in("{DRIVE}/MyDrive")'


def file_at(place: str | os.PathLike[str]) -> Path:
    """A file's own path, or the usual file in a folder. A new place is a file if it is .json."""
    path = Path(place).expanduser().absolute()
    is_file = os.path.isfile(path) or path.suffix.lower() == ".json"  # noqa: PTH113
    return path if is_file else path / FILE_NAME


def _is_colab() -> bool:
    return "google.colab" in sys.modules
