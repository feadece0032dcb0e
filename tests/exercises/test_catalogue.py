"""What must hold for every exercise."""

import pytest

from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.exercise import Stage
from tabnet_course.exercises.sources import grade_source
from tests.exercises.other_answers import OTHER_ANSWERS

each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
MISTAKES = [
    pytest.param(exercise, mistake, id=f"{name}-{number}")
    for name, exercise in EXERCISES.items()
    for number, mistake in enumerate(exercise.mistakes)
]


@each_exercise
def test_the_solution_passes_as_it_is_printed(exercise):
    assert grade_source(exercise.name, exercise.solution_source).stage == Stage.SOLVED


@each_exercise
def test_a_differently_written_answer_passes(exercise):
    report = exercise.grade(OTHER_ANSWERS[exercise.name])
    assert report.stage == Stage.SOLVED, report


@each_exercise
def test_the_stub_is_not_attempted(exercise):
    assert grade_source(exercise.name, exercise.stub_source).stage == Stage.NOT_ATTEMPTED


@pytest.mark.parametrize(("exercise", "mistake"), MISTAKES)
def test_each_known_mistake_gets_its_own_diagnosis(exercise, mistake):
    report = exercise.grade(mistake.answer)
    assert report.diagnosis == mistake.diagnosis, report


@each_exercise
@pytest.mark.parametrize(
    "nonsense",
    ["text", {"a": 1}, [[1], [1, 2]], float("nan"), print, lambda *_: "text", lambda *_: 1 / 0],
)
def test_nonsense_gets_a_report_and_no_made_up_diagnosis(exercise, nonsense):
    report = exercise.grade(nonsense)
    assert report.stage in (Stage.SHAPE, Stage.ERROR)
    assert report.diagnosis not in [mistake.diagnosis for mistake in exercise.mistakes]
