"""Exercises whose answer is a function: write one, or repair one."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from .advice import advice_for
from .comparing import agree, shapes_of, side_by_side, to_array, wrong_form
from .deferred import Deferred, Tensor, torch
from .exercise import Exercise, Report, Stage
from .runaway import EndlessLoop
from .running import Outcome, describe, quote_error, run

Arguments = Mapping[str, Any]


class Property(NamedTuple):
    """Something true of every right result, and what to say when it is not."""

    holds: Callable[[Any], Any]
    otherwise: str


class Trial(NamedTuple):
    """One input, with the reader's outcome and the right result."""

    stage: Stage
    about: str
    arguments: Arguments
    outcome: Outcome
    expected: Any


@dataclass(frozen=True, kw_only=True)
class FunctionExercise(Exercise):
    """The stub is the solution's signature and docstring, or else the ``planted`` bug.

    Arguments that hold tensors stand behind a ``lambda:``, so that PyTorch is not imported early.

    Attributes:
        example: The arguments of the hand example.
        inputs: Further arguments, with dimensions that differ from each other.
        edge_cases: Awkward arguments, each under words such as "when scores tie".
        properties: Tested on each result before its values are.
        by_row: Whether each row of the result depends on that row of the input alone.
        differentiable: Whether autograd must give the solution's gradient for the first argument.
    """

    example: Deferred[Arguments] = Deferred()  # noqa: RUF009
    inputs: Deferred[Sequence[Arguments]] = Deferred()  # noqa: RUF009
    edge_cases: Deferred[Mapping[str, Arguments]] = Deferred()  # noqa: RUF009
    properties: Sequence[Property] = ()
    planted: Callable[..., Any] | None = None
    by_row: bool = False
    differentiable: bool = False

    @property
    def variable(self) -> str:
        return self.solution.__name__

    @property
    def solution_source(self) -> str:
        return inspect.getsource(self.solution).strip()

    @property
    def stub_source(self) -> str:
        if self.planted:
            source = inspect.getsource(self.planted).strip()
            return source.replace(self.planted.__name__, self.variable, 1)
        (definition,) = ast.parse(self.solution_source).body
        assert isinstance(definition, ast.FunctionDef)
        heading = self.solution_source.splitlines()[: definition.body[0].end_lineno]
        return "\n".join([*heading, "    raise NotImplementedError  # replace this with your code"])

    def grade(self, answer: Any) -> Report:
        if not callable(answer):
            advice = f"pass the function itself, with no brackets after it: {self.variable}."
            return Report(self.name, Stage.SHAPE, advice)
        trials = _try(answer, self._solved_trials())
        if isinstance(trials[0].outcome.error, NotImplementedError):
            return Report(
                self.name, Stage.NOT_ATTEMPTED, "not attempted yet.", _with_printed("", trials[0])
            )
        if self.planted and all(_same_outcomes(trials, _try(self.planted, trials))):
            place, _, summary, evidence = next(self._faults(trials))
            evidence = _with_printed(evidence, trials[place])
            return Report(
                self.name, Stage.NOT_ATTEMPTED, f"not repaired yet: {summary}", evidence, self.nudge
            )
        for place, stage, summary, evidence in self._faults(trials):
            evidence = _with_printed(evidence, trials[place])
            return Report(self.name, stage, summary, evidence, self._diagnose(trials, place))
        summary = f"right, on all {len(trials)} tests."
        return Report(self.name, Stage.SOLVED, summary, _with_printed("", trials[0]))

    def _solved_trials(self) -> list[Trial]:
        cases = [(Stage.EXAMPLE, "on a small example", self.example)]
        cases += [(Stage.GENERAL, "on a random input", arguments) for arguments in self.inputs]
        cases += [(Stage.EDGE, about, arguments) for about, arguments in self.edge_cases.items()]
        if self.differentiable:
            cases += [(Stage.GRADIENT, "when PyTorch takes its derivative", self.example)]
        trials = _try(self.solution, [Trial(*case, Outcome(), None) for case in cases])
        return [trial._replace(expected=trial.outcome.value) for trial in trials]

    def _faults(self, trials: list[Trial]) -> Iterator[tuple[int, Stage, str, str]]:
        """Yield what is wrong in the order of the stages, each with the place of its trial."""
        ordinary = [t for t in trials if t.stage in (Stage.EXAMPLE, Stage.GENERAL)]
        for place, trial in enumerate(ordinary):
            if fault := _crash(trial):
                yield place, Stage.ERROR, *fault
        for place, trial in enumerate(ordinary):
            if fault := _misshapen(trial):
                yield place, Stage.SHAPE, *fault
        for place, trial in enumerate(trials):
            if fault := _crash(trial) or _misshapen(trial) or self._wrong_values(trial):
                yield place, trial.stage, *fault

    def _wrong_values(self, trial: Trial) -> tuple[str, str] | None:
        actual = trial.outcome.value
        if agree(actual, trial.expected):
            return None
        by_row = self.by_row and trial.stage != Stage.EDGE  # there, the other rows may be the point
        evidence = side_by_side(trial.arguments, actual, trial.expected, by_row=by_row)
        if trial.stage == Stage.GRADIENT:
            return "the values are right, but autograd finds a different gradient.", evidence
        broken = (each.otherwise for each in self.properties if not each.holds(to_array(actual)))
        fault = next(broken, "the values differ")
        if trial.stage == Stage.EXAMPLE and getattr(trial.expected, "shape", None) == ():
            return "it gives the wrong number.", evidence
        if trial.stage == Stage.EXAMPLE:
            return f"the shape is right, but {fault}.", evidence
        passed = "a small example is" if trial.stage == Stage.GENERAL else "ordinary inputs are"
        return f"{passed} right, but {trial.about} {fault}.", evidence

    def _diagnose(self, trials: list[Trial], failed: int) -> str:
        """Name the known mistake that fails in the same way, and behaves most like the answer."""
        # Very different code can raise the same error, so an error must match on every input.
        needed = len(trials) if trials[failed].outcome.error else len(trials) // 2 + 1
        outcome = trials[failed].outcome
        diagnosis = advice_for(outcome.error or outcome.value)
        best, diagnosis = needed - 1, diagnosis or self.nudge
        for mistake in self.mistakes:
            if not all(_same_outcomes([trials[failed]], _try(mistake.answer, [trials[failed]]))):
                continue
            matches = _same_outcomes(trials, _try(mistake.answer, trials))
            if sum(matches) > best:
                best, diagnosis = sum(matches), mistake.diagnosis
        return diagnosis


def _try(function: Callable[..., Any], trials: Sequence[Trial]) -> list[Trial]:
    """The same trials, with this function's outcomes. An endless loop ends them."""
    tried = []
    for trial in trials:
        call = partial(_gradient, function) if trial.stage == Stage.GRADIENT else function
        tried.append(trial._replace(outcome=run(call, trial.arguments)))
        if isinstance(tried[-1].outcome.error, EndlessLoop):
            break
    return tried


def _with_printed(evidence: str, trial: Trial) -> str:
    printed = trial.outcome.printed and f"Your function printed:\n{trial.outcome.printed}"
    return "\n\n".join(filter(None, [evidence, printed]))


def _crash(trial: Trial) -> tuple[str, str] | None:
    error = trial.outcome.error
    if error is None:
        return None
    what = "a loop does not seem to end" if isinstance(error, EndlessLoop) else "it raised an error"
    evidence = "\n".join(filter(None, [quote_error(error), shapes_of(trial.arguments)]))
    return f"{trial.about}, {what}.", evidence


def _misshapen(trial: Trial) -> tuple[str, str] | None:
    if fault := wrong_form(trial.outcome.value, trial.expected):
        return fault, shapes_of(trial.arguments)
    if name := trial.outcome.changed_argument:
        advice = "Operations such as -= work in place, so the caller's data changes too."
        return f"it changed its argument {name}. {advice} Build a new array.", ""
    return None


def _same_outcomes(ours: list[Trial], theirs: list[Trial]) -> list[bool]:
    def same(a: Outcome, b: Outcome) -> bool:
        if a.error or b.error:
            return _gist(a.error) == _gist(b.error)
        return a.changed_argument == b.changed_argument and agree(a.value, b.value)

    matches = [same(a.outcome, b.outcome) for a, b in zip(ours, theirs, strict=False)]
    return matches + [False] * (len(ours) - len(matches))


def _gist(error: BaseException | None) -> tuple[type, list[str]]:
    """An error's type and the sizes that it names, in whatever order the operands came."""
    return type(error), sorted(re.findall(r"\d+", describe(error) if error else ""))


def _gradient(function: Callable[..., Any], first: Tensor, *rest: Any) -> Tensor:
    """The gradient of 1 * output[0] + 2 * output[1] + ..., or zeros if autograd lost the thread."""
    with torch.enable_grad():
        leaf = first.detach().requires_grad_()
        output = function(leaf, *rest)
        if isinstance(output, tuple | list):
            output = torch.cat([part.flatten() for part in output])
        if not getattr(output, "requires_grad", False):
            return torch.zeros_like(leaf)
        upstream = torch.arange(1, output.numel() + 1).view_as(output).to(output)
        return torch.autograd.grad(output, leaf, upstream, materialize_grads=True)[0]
