"""Answers that come as text."""

import pytest

from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.exercise import Stage
from tabnet_course.exercises.sources import grade_source

SOFTMAX = EXERCISES["softmax"].solution_source


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndef softmax(scores)\n    pass", "line 2: def softmax(scores)\n  SyntaxError"),
        ("def softmax(scores):\r\nreturn 1", "line 2: return 1\n  IndentationError"),
        ("\nreturn 1", "line 2: return 1\n  SyntaxError"),
        ("x = 1\n\ny = x / 0", "line 3: y = x / 0\n  ZeroDivisionError"),
        ("def helper(s):\n    return s[9]\nsoftmax = lambda s: helper(s)", "line 2: return s[9]"),
        ("# a form feed: \f\nnp.ones(2) @ np.ones(3)", "line 2: np.ones(2) @"),
        ("x = 0\nwhile True: pass", "a loop does not seem to end.\n  line 2"),
        ("import sys; sys.exit()", "use return"),
        ("x = '\0'", "cannot read"),
        ("x = '\ud83d'", "cannot read"),
        ("x = " + "-" * 50_000 + "1", "cannot read"),
        ("#" * 200_000, "too long"),
        ("def soft_max(scores): pass\ncheck('softmax', softmax)", "does not define softmax"),
    ],
    ids=range(13),
)
def test_a_fault_is_explained_at_the_readers_own_line(source, words):
    report = grade_source("softmax", source)
    assert report.stage == Stage.ERROR
    assert words in repr(report)


def test_an_empty_editor_is_not_attempted():
    assert grade_source("softmax", "# later\n").stage == Stage.NOT_ATTEMPTED


def test_lines_pasted_from_a_notebook_are_harmless():
    source = f'\ufeff{SOFTMAX}\n\ncheck("softmax", softmax)\nhint("softmax")\nif True: progress()'
    assert repr(grade_source("softmax", source)).startswith("softmax: right")


def test_prints_are_shown_for_a_right_answer_and_capped():
    source = f"{SOFTMAX}\nright = softmax\ndef softmax(s): return print('inside') or right(s)\n"
    report = grade_source("softmax", source + "print('outside'); print('x' * 10**6)")
    assert report.stage == Stage.SOLVED
    assert report.printed.startswith("outside\nxxx")
    assert "inside" in report.evidence
    assert len(repr(report)) < 1200


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("loss-by-hand", f"dog_loss = math.log(np.exp({EXERCISES['loss-by-hand'].solution}))"),
        ("sparsemax-by-hand", "cat_mask = torch.tensor([0.2, 0, 0.7, 0.1])"),
        ("softmax-rows", "def softmax_rows(O): return np.array([softmax(o) for o in O])"),
        ("cross-entropy", "def cross_entropy(O, Y): return -(Y * log_softmax(O)).sum(1).mean()"),
        ("descent-step", EXERCISES["descent-step"].solution_source),
        ("frozen-mask", "frozen_scores = sparsemax(Tensor([0, 2, 0]))"),
        ("glu", "my_glu = nn.GLU()"),
    ],
)
def test_what_the_notebook_has_ready_is_there(name, source):
    report = grade_source(name, source)
    assert report.stage == Stage.SOLVED, report


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sparsemax", "my_sparsemax = sparsemax"),
        ("softmax", "softmax = softmax"),
        ("softmax", "softmax = lambda o: softmax_rows(o[None])[0]"),
    ],
)
def test_the_answer_itself_and_later_ones_are_not(name, source):
    assert "NameError" in grade_source(name, source).evidence


def test_one_check_leaves_nothing_for_the_next():
    grade_source("glu-by-hand", "gated = [2, -3]")
    assert "does not define" in grade_source("glu-by-hand", "x = 1").summary


@pytest.mark.parametrize("base", ["BaseException", "AttributeError"])
@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("softmax", "lack()"),
        ("softmax", "softmax = lack"),
        ("glu-by-hand", "gated = type('Lazy', (), {'__array__': lack})()"),
    ],
)
def test_a_call_that_the_browser_lacks_passes_through(name, use, base):
    source = f"class Missing({base}): is_missing_call = True\ndef lack(*_, **__): raise Missing\n"
    with pytest.raises(BaseException) as caught:
        grade_source(name, source + use)
    assert caught.typename == "Missing"
