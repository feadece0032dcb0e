"""Read, merge and write the file of a reader's work. ``docs/work-file.md`` gives its format."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

FILE_NAME = "tabnet-course-work.json"
FORMAT, VERSION = "tabnet-course-work", 1
MOST_BYTES = 10_000_000

Work = dict[str, Any]  # the file's JSON


def no_work() -> Work:
    return {"format": FORMAT, "version": VERSION, "exercises": {}, "quizzes": {}}


def with_solved(work: Work, name: str, source: str) -> Work:
    """The work, with ``source`` as the exercise's newest version even if this clock is behind."""
    earlier = [_time(version) for version in work["exercises"].get(name, [])]
    now = max([datetime.now(UTC), *(then + timedelta(milliseconds=1) for then in earlier)])
    saved = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    version = {"source": source, "saved": saved, "solved": True}
    return merge(work, no_work() | {"exercises": {name: [version]}})


def merge(ours: Work, theirs: Work) -> Work:
    """All that is in either, with each exercise's versions from the oldest to the newest."""
    exercises: dict[str, dict[str, Any]] = {}
    quizzes: dict[str, dict[str, Any]] = {}
    for work in (ours, theirs):
        for name, versions in work["exercises"].items():
            by_source = exercises.setdefault(name, {})
            for version in versions:
                twin = by_source.get(version["source"], version)
                solved = twin["solved"] or version["solved"]
                by_source[version["source"]] = max(twin, version, key=_time) | {"solved": solved}
        for name, answers in work["quizzes"].items():
            by_question = quizzes.setdefault(name, {})
            for question, answer in answers.items():
                by_question[question] = max(by_question.get(question, answer), answer, key=_time)
    in_order = {name: sorted(found.values(), key=_time) for name, found in exercises.items()}
    return ours | theirs | {"exercises": in_order, "quizzes": quizzes}


def read(path: Path) -> Work:
    """The work in a file, or a ``ValueError`` that says what is wrong with it."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"{path} is over 10 MB, which is too large for a work file.")
    try:
        work = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a work file: {error}.") from None
    if not isinstance(work, dict) or work.get("format") != FORMAT:
        raise ValueError(f"{path} is not a work file of this course. Look for {FILE_NAME}.")
    version = work.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{path} is from a newer edition of the course (version {version} of the format). "
            "Update the package tabnet-course to open it."
        )
    work = no_work() | work
    if version != VERSION or not _is_well_formed(work):
        raise ValueError(f"{path} is damaged: an entry is missing, or is of the wrong kind.")
    return merge(no_work(), work)


def merge_into(path: Path, work: Work) -> Work:
    """Add the work to the file, and return all that it then holds. A failure changes nothing."""
    path = path.resolve()  # to write through a link, and not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    with _taking_turns(path):
        work = merge(read(path), work) if path.exists() else work
        # A browser may save half an emoji. Escaped, that is valid JSON.
        content = json.dumps(work, indent=1, ensure_ascii=False).encode(errors="backslashreplace")
        if len(content) > MOST_BYTES:
            raise ValueError(f"{path} would grow past its limit of 10 MB.")
        unfinished = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with unfinished.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    return work


@contextmanager
def _taking_turns(path: Path) -> Iterator[None]:
    """Wait for another kernel's save. A lock that outlasts the wait was left by a crash."""
    lock = path.with_name(f".{path.name}.lock")
    for _ in range(300):
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
            break
        time.sleep(0.01)
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)


def _time(entry: dict[str, Any]) -> datetime:
    saved = datetime.fromisoformat(entry["saved"])
    return saved.astimezone(UTC) if saved.tzinfo else saved.replace(tzinfo=UTC)


def _is_well_formed(work: Work) -> bool:
    def has(entry: dict[str, Any], **kinds: type) -> bool:
        is_typed = all(isinstance(entry[key], kind) for key, kind in kinds.items())
        return is_typed and _time(entry).year < datetime.max.year  # leaves room for a later one

    try:
        return all(
            isinstance(versions, list) and all(has(v, source=str, solved=bool) for v in versions)
            for versions in work["exercises"].values()
        ) and all(has(a, answer=str) for quiz in work["quizzes"].values() for a in quiz.values())
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return False
