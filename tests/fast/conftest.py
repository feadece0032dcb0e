import pytest

from tabnet_course.fast.script import Replay


@pytest.fixture
def replays(monkeypatch):
    """A list that gets an entry each time that a recording is replayed."""
    found, run = [], Replay.__call__
    monkeypatch.setattr(Replay, "__call__", lambda self, *x: found.append(self) or run(self, *x))
    return found
