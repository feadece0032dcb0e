"""The set-up cell's decisions. `make colab` runs it with the real pip."""

import importlib.metadata
import importlib.util
import subprocess
from types import SimpleNamespace

import pytest

from tools.notebooks import SET_UP


@pytest.fixture
def pip(monkeypatch):
    pip = SimpleNamespace(calls=[], returncode=0, stderr="No such repository")
    monkeypatch.setattr(subprocess, "run", lambda line, **_: pip.calls.append(line[4:]) or pip)
    return pip


@pytest.fixture
def without_the_package(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)


def run_cell(source):
    exec(SET_UP.format(source=repr(source)), {})


def test_it_does_nothing_where_the_package_is_installed(pip):
    run_cell("somewhere")
    assert pip.calls == []


def test_it_leaves_installed_libraries_alone_and_adds_missing_required_ones(
    pip, without_the_package, monkeypatch
):
    needs = [*importlib.metadata.requires("tabnet-course"), "numpy>=99", "not-here>=1"]
    needs += ['optional>=1; extra == "workbooks"']
    monkeypatch.setattr(importlib.metadata, "requires", lambda name: needs)
    run_cell("somewhere")
    assert pip.calls == [["--no-deps", "somewhere"], ["not-here>=1"]]


def test_with_no_address_it_says_what_to_do(pip, without_the_package):
    with pytest.raises(RuntimeError, match="set SOURCE to"):
        run_cell("")
    assert pip.calls == []


def test_it_passes_on_what_pip_said(pip, without_the_package):
    pip.returncode = 1
    with pytest.raises(RuntimeError, match="could not install somewhere:\nNo such repository"):
        run_cell("somewhere")
