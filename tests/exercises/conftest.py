import pytest

from tabnet_course.exercises import session
from tabnet_course.exercises.store import Store


@pytest.fixture(autouse=True)
def restart(monkeypatch):
    """Forget all that a new kernel would not know."""

    def restart():
        for memory in (session._stages, session._right_answers, session._hints_given):
            memory.clear()
        monkeypatch.setattr(session, "_store", Store.from_environment())

    restart()
    return restart


@pytest.fixture
def work_path(tmp_path, monkeypatch, restart):
    """Be a reader, whose notebook is in an empty folder."""
    monkeypatch.delenv("TABNET_COURSE_WORK")
    monkeypatch.chdir(tmp_path)
    restart()
    return tmp_path / "tabnet-course-work.json"
