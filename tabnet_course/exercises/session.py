"""The calls that a reader makes, and the memory of what they have solved since the kernel began."""

import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

from .catalogue import CHAPTERS, find, number_of
from .exercise import Stage

_stages: dict[str, Stage] = {}
_right_answers: dict[str, Any] = {}
_hints_given: Counter[str] = Counter()


def check(name: str, answer: Any) -> None:
    """Test an answer, and report the first thing that is wrong with it."""
    report = find(name).grade(answer)
    _stages[name] = report.stage
    if report.stage == Stage.SOLVED:
        _right_answers[name] = answer
    else:
        _right_answers.pop(name, None)
    _show(report)


def hint(name: str) -> None:
    """Show one more hint than last time: the idea, then the equation, then an outline."""
    hints = find(name).hints
    _hints_given[name] += 1
    given = hints[: _hints_given[name]]
    lines = [f"**Hint {n} of {len(hints)}.** {text}" for n, text in enumerate(given, start=1)]
    is_last = len(given) == len(hints)
    ending = f'After this comes `solution("{name}")`.' if is_last else "Run this again for more."
    _show(_Markdown("\n\n".join([*lines, ending])))


def solution(name: str) -> None:
    """Show a solution, and why it works."""
    _show(_Markdown(find(name).explained_solution))


def progress(chapter: int | None = None) -> None:
    """List a chapter's exercises with how far each has got. By default, the chapters begun."""
    if chapter is not None and chapter not in CHAPTERS:
        raise ValueError(f"The chapters with exercises are {list(CHAPTERS)}, not {chapter!r}.")
    begun = [n for n, found in CHAPTERS.items() if any(each.name in _stages for each in found)]
    chosen = (begun or list(CHAPTERS)) if chapter is None else [chapter]
    exercises = [exercise for number in chosen for exercise in CHAPTERS[number]]
    lines = ["| Exercise | Name | State |", "|:--|:--|:--|"]
    for each in exercises:
        stage = _stages.get(each.name, Stage.NOT_ATTEMPTED)
        state = {Stage.SOLVED: "**solved**", Stage.NOT_ATTEMPTED: stage}.get(stage, "not yet right")
        lines.append(f"| {number_of(each)} {each.title} | `{each.name}` | {state} |")
    n_solved = sum(each.name in _right_answers for each in exercises)
    _show(_Markdown("\n".join([*lines, "", f"{n_solved} of {len(exercises)} solved."])))


def working_answer(name: str) -> Any:
    """Return your answer if it passed its last ``check``, and otherwise the course's solution."""
    exercise = find(name)
    if name in _right_answers:
        print(f"Using your {exercise.variable}.")
    elif _stages.get(name, Stage.NOT_ATTEMPTED) != Stage.NOT_ATTEMPTED:
        print(f"Your {exercise.variable} has not passed its check yet, so this uses the course's.")
    return _right_answers.get(name, exercise.solution)


@dataclass(repr=False)
class _Markdown:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def _show(message: object) -> None:
    ipython = sys.modules.get("IPython")  # a notebook has imported it already
    (ipython.display.display if ipython and ipython.get_ipython() else print)(message)
