"""The checker needs NumPy alone, and the package's names still load when they are asked for."""

import subprocess
import sys

import pytest

import tabnet_course

ONLY_NUMPY = """
import sys

class OnlyNumPy:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "tabnet_course"}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumPy())

from tabnet_course.exercises import check, hint, progress, solution
from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.sources import grade_source

progress()
for name, each in EXERCISES.items():
    hint(name), solution(name)
    if not each.needs_torch:
        assert grade_source(name, each.stub_source).stage == "not attempted", name
        assert grade_source(name, each.solution_source).stage == "solved", name
        for mistake in each.mistakes:
            assert each.grade(mistake.answer).diagnosis == mistake.diagnosis, name
        check(name, each.solution)
progress()
"""


def output_of(code):
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_value_and_numpy_exercises_need_numpy_alone():
    n_solved = int(output_of(ONLY_NUMPY).splitlines()[-1].split()[0])
    assert n_solved >= 54


def test_modules_can_be_reached_from_the_bare_package():
    paths = "t.training.loop, t.tables.reading, t.nn.TabNet, t.functional.glu, t.estimators.load"
    assert "TabNet" in output_of(f"import tabnet_course as t; print({paths})")


def test_the_package_lists_its_names_and_refuses_others():
    assert {*tabnet_course.__all__, "nn", "estimators"} <= set(dir(tabnet_course))
    assert all(callable(getattr(tabnet_course, name)) for name in tabnet_course.__all__)
    with pytest.raises(AttributeError, match="TabNetClasifier"):
        _ = tabnet_course.TabNetClasifier
