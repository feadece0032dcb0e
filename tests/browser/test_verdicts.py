"""With the stand-in as ``torch``, the course does what it does with PyTorch."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser import verdicts


def test_every_answer_gets_the_same_verdict_and_tabnet_learns_alike(stand_in_folder):
    with subprocess.Popen(
        [sys.executable, "-m", verdicts.__name__],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONPATH": str(stand_in_folder)},
        stdout=subprocess.PIPE,
    ) as process:
        expected = verdicts.everything()
        found = json.load(process.stdout)
    assert found["version"] == "stand-in"
    assert found["catalogue"] == expected["catalogue"]
    assert found["learners"] == expected["learners"] == dict.fromkeys(found["learners"], "solved")
    assert found["training"] == pytest.approx(expected["training"], rel=1e-4)
