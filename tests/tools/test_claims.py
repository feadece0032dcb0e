"""A hidden assertion that misses is a note to a reader, and a failure to the tests."""

import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest
from nbclient.exceptions import CellExecutionError

from tools import rehearse
from tools.chapters import ROOT, chapter_paths
from tools.notebooks import notebook_text

CHAPTER = """\
---
jupytext:
  text_representation: {extension: .md, format_name: myst}
---

```{code-cell} ipython3
:tags: [remove-cell]

assert CLAIM
```

```{code-cell} ipython3
print("The end")
```
"""


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """Write a chapter with one claim, where nothing has yet asked for strictness."""
    monkeypatch.delenv("TABNET_COURSE_STRICT")

    def write(claim):
        (tmp_path / "page.md").write_text(CHAPTER.replace("CLAIM", claim))
        return tmp_path / "page.md"

    return write


def code_of(chapter):
    cells = json.loads(notebook_text(chapter))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.mark.parametrize(("claim", "n_notes"), [("1 < 2", 0), ("1 > 2", 1), ("renamed > 2", 1)])
def test_a_reader_gets_a_note_and_runs_on(chapter, claim, n_notes, capsys):
    for source in code_of(chapter(claim)):
        exec(source, {})
    printed = capsys.readouterr().out
    assert printed.count("Note:") == n_notes and printed.endswith("The end\n")


def test_it_fails_under_nbval(chapter, tmp_path):
    (tmp_path / "page.ipynb").write_text(notebook_text(chapter("1 > 2")))
    shutil.copy(ROOT / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "page.ipynb"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "AssertionError" in run.stdout and "1 failed, 2 passed" in run.stdout


def test_it_fails_in_the_rehearsal(chapter, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", "")  # so that the rehearsal's change is undone
    rehearse.register_kernel(Path(sys.executable), tmp_path)
    with pytest.raises(CellExecutionError, match="AssertionError"):
        rehearse.run_alone(chapter("1 > 2"), source="")


@pytest.mark.parametrize("path", chapter_paths(), ids=lambda path: path.stem)
def test_the_notebook_guards_the_very_assertions_that_the_book_runs_bare(path):
    cells = jupytext.read(path, fmt="md:myst").cells
    bare = [cell.source for cell in cells if "remove-cell" in cell.metadata.get("tags", [])]
    guarded = [ast.parse(code).body[-1] for code in code_of(path) if "_STRICT" in code]
    assert bare
    assert [ast.unparse(each.body) for each in guarded] == [ast.unparse(ast.parse(b)) for b in bare]
