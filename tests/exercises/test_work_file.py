"""The file of saved work: its format, merging, and saving safely."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabnet_course.exercises.work_file import merge, merge_into, no_work, read, with_solved

VERSION_1 = Path(__file__).parent / "saved" / "version-1.json"
TEXT = VERSION_1.read_text(encoding="utf-8")

few = st.sampled_from("abc")
times = st.integers(0, 5).map("2026-12-27T10:00:0{}.000Z".format)
versions = st.fixed_dictionaries({"source": few, "saved": times, "solved": st.booleans()})
answers = times.map(lambda time: {"answer": f"chosen at {time}", "saved": time})
works = st.fixed_dictionaries(
    {
        "exercises": st.dictionaries(few, st.lists(versions, max_size=4)),
        "quizzes": st.dictionaries(few, st.dictionaries(few, answers)),
    }
)


@given(works, works)
def test_merging_is_a_union_with_the_later_time_and_any_success(ours, theirs):
    merged = merge(ours, theirs)
    for name in "abc":
        offered = ours["exercises"].get(name, []) + theirs["exercises"].get(name, [])
        kept = merged["exercises"].get(name, [])
        assert sorted(v["source"] for v in kept) == sorted({v["source"] for v in offered})
        assert [v["saved"] for v in kept] == sorted(v["saved"] for v in kept)
        for version in kept:
            twins = [v for v in offered if v["source"] == version["source"]]
            assert version["saved"] == max(v["saved"] for v in twins)
            assert version["solved"] == any(v["solved"] for v in twins)
    for work in (ours, theirs):
        for name, quiz in work["quizzes"].items():
            assert all(merged["quizzes"][name][q]["saved"] >= a["saved"] for q, a in quiz.items())
    assert merge(merged, theirs) == merged


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "work.json").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert read(tmp_path / "work.json") == json.loads(TEXT)


BAD_FILES = {
    "newer": (TEXT.replace('"version": 1', '"version": 2'), "newer edition"),
    "no version": (TEXT.replace('"version": 1,', ""), "damaged"),
    "notebook": ('{"cells": []}', "not a work file"),
    "list": ("[1]", "not a work file"),
    "empty": ("", "damaged"),
    "cut off": (TEXT[:300], "damaged"),
    "deep": ("[" * 100_000, "damaged"),
    "large": (TEXT + " " * 10**7, "over 10 MB"),
    "no time": (TEXT.replace("2026-12-27T10:01:00.000Z", "Sunday"), "damaged"),
    "end of time": (TEXT.replace("2026-12-27T10:01:00.000", "9999-12-31T23:59:59.999"), "damaged"),
    "word for true": (TEXT.replace("false", '"false"'), "damaged"),
    "no source": (TEXT.replace('"x = 1"', "null"), "damaged"),
    "no answer": (TEXT.replace('"answer"', '"reply"'), "damaged"),
    "wrong shape": (json.dumps(no_work() | {"exercises": []}), "damaged"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_explained_and_left_alone(tmp_path, kind):
    text, words = BAD_FILES[kind]
    path = tmp_path / "work.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=words):
        merge_into(path, with_solved(no_work(), "glu", "x"))
    assert path.read_text(encoding="utf-8") == text
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    path = tmp_path / "work.json"
    before = merge_into(path, read(VERSION_1))
    with pytest.raises(ValueError, match="past its limit"):
        merge_into(path, with_solved(no_work(), "glu", "x" * 10**7))
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        merge_into(path, with_solved(no_work(), "glu", "x"))
    assert read(path) == before
    assert list(tmp_path.iterdir()) == [path]


def test_saves_at_the_same_moment_all_last(tmp_path):
    path = tmp_path / "work.json"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: merge_into(path, with_solved(no_work(), n, "x")), "abcdefghijkl"))
    assert len(read(path)["exercises"]) == 12


def test_a_lock_left_by_a_crash_and_half_an_emoji_do_not_stop_a_save(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    (tmp_path / ".work.json.lock").touch()
    work = merge_into(tmp_path / "work.json", with_solved(no_work(), "glu", "# \ud83d"))
    assert read(tmp_path / "work.json") == work
    assert len(list(tmp_path.iterdir())) == 1


def test_a_new_answer_is_the_newest_even_after_one_from_a_fast_clock():
    work = json.loads(TEXT.replace("2026", "2999"))
    assert with_solved(work, "glu", "new")["exercises"]["glu"][-1]["source"] == "new"
