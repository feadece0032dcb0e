"""Whatever an answer does, returns or raises, it gets a verdict, and a short one."""

import builtins
import sys

import pytest

from tabnet_course.exercises import runaway
from tabnet_course.exercises.exercise import Stage
from tabnet_course.exercises.sources import grade_source

SPIN = "def spin(*given):\n    while True: pass\n"
LOOPS = {
    "one line": SPIN + "answer = spin",
    "helper": SPIN + "def answer(x): return spin()",
    "decorator": SPIN + "answer = np.errstate(all='ignore')(spin)",
    "partial": SPIN + "import functools\nanswer = functools.partial(spin, 1)",
    "object": SPIN + "answer = type('Spinner', (), {'__call__': spin})()",
    "generator": "def ones():\n    while True: yield 1\nanswer = lambda x: sum(ones())",
    "comprehension": "import itertools\nanswer = lambda x: [n for n in itertools.count()]",
    "driven from outside": "answer = lambda x: all(iter(lambda: 1, 0))",
    "branching": "def f(n): return n and f(n - 1) + f(n - 1)\nanswer = lambda x: f(99)",
    "bare except": "def answer(x):\n    while True:\n        try: x = 1\n        except: pass",
    "caught and retried": SPIN + "def answer(x):\n while 1:\n  try: spin()\n  except: continue",
    "finally": SPIN + "def answer(x):\n    try: spin()\n    finally: spin()",
    "printing": "def answer(x):\n    while True: print('again')",
    "at the top": "while True:\n    try:\n        while True: pass\n    except: pass",
    "torch decorator": SPIN + "answer = torch.no_grad()(spin)",
    "torch module": SPIN + "class Net(nn.Module):\n    forward = spin\nanswer = Net()",
}
BROKEN = "def fail(*given, **more): raise SystemExit\n"
ERRORS = {
    "recursion": ("answer = lambda x: answer(x)", "keeps calling itself"),
    "exit": ("import sys\nanswer = lambda x: sys.exit(1)", "use return"),
    "input": ("answer = lambda x: input('Well?')", "nobody to ask"),
    "memory": ("answer = lambda x: np.ones(2**50)", "too"),
    "base": ("def answer(x): raise GeneratorExit", "GeneratorExit"),
    "long": ("def answer(x): raise ValueError('1' * 10**5)", "[...]"),
    "tall": ("def answer(x): raise ValueError('no\\n' * 10**6)", "[...]"),
    "half an emoji": ("def answer(x): raise ValueError('\\ud83d')", "ud83d"),
    "mute": (BROKEN + "def answer(x): raise type('E', (Exception,), {'__str__': fail})", "E"),
    "endless message": (
        SPIN + "def answer(x): raise type('E', (OSError,), {'__str__': spin})",
        "E",
    ),
}
RESULTS = {
    "huge": "np.broadcast_to(1.0, (10**4, 10**5))",
    "huge part": "(np.broadcast_to(1.0, (10**4, 10**5)), 1)",
    "long list": "[0.5] * 10**6",
    "range": "range(10**12)",
    "huge number": "10**5000",
    "ragged": "[[1], [1, 2]]",
    "objects": "np.array([None, [1], print], dtype=object)",
    "holds itself": "(lambda a: a.extend([a, a]) or a)([])",
    "complex": "np.array([2 + 1j, -3])",
    "dates": "np.zeros(3, 'datetime64[s]')",
    "masked": "np.ma.masked_all(3)",
    "generator": "(n for n in iter(int, 1))",
    "touchy": "type('T' * 9999, (), dict.fromkeys(['__repr__', '__array__', '__len__'], fail))()",
    "torch huge": "torch.zeros(1).expand(10**6, 10**6)",
    "torch meta": "torch.zeros(3, device='meta')",
    "torch sparse": "torch.ones(3).to_sparse()",
    "torch complex": "torch.ones(3) * 1j",
    "torch nested": "torch.nested.nested_tensor([torch.ones(1), torch.ones(2)])",
    "torch half": "torch.ones(3).bfloat16()",
}


def short_verdict(source, name="softmax", variable="softmax"):
    before = sys.gettrace(), sys.stdout, sys.stdin, builtins.input
    report = grade_source(name, f"{source}\n{variable} = answer")
    assert len(repr(report).encode()) < 2000 and repr(report).count("\n") < 40
    assert before == (sys.gettrace(), sys.stdout, sys.stdin, builtins.input)
    return report


@pytest.mark.parametrize("kind", LOOPS)
def test_an_endless_loop_is_stopped(kind):
    report = short_verdict(LOOPS[kind])
    assert "a loop does not seem to end" in report.summary
    assert report.evidence.startswith("  line ")


@pytest.mark.parametrize(("limit", "value"), [("MOST_SECONDS", -1), ("MOST_BYTES", -1)])
def test_a_slow_or_greedy_loop_is_stopped_sooner(monkeypatch, limit, value):
    monkeypatch.setattr(runaway, limit, value)
    report = short_verdict("for turn in range(9): print(turn)")
    assert "does not seem to end" in report.summary and "2" not in report.printed


def test_a_stopped_loop_leaves_torch_taking_gradients():
    short_verdict("def answer(x):\n    with torch.no_grad():\n        while True: x = x + 0")
    assert sys.modules["torch"].is_grad_enabled()


@pytest.mark.parametrize("kind", ERRORS)
def test_any_error_is_reported(kind):
    source, words = ERRORS[kind]
    report = short_verdict(source)
    assert report.stage == Stage.ERROR and words in repr(report)


@pytest.mark.parametrize("kind", RESULTS)
def test_any_result_is_judged(kind):
    for name, variable, form in [
        ("softmax", "softmax", "lambda *given: {}"),
        ("parameter-gradients", "parameter_gradients", "lambda *given: [{}] * 2"),
        ("glu-by-hand", "gated", "{}"),
    ]:
        report = short_verdict(f"{BROKEN}answer = {form.format(RESULTS[kind])}", name, variable)
        assert report.stage in (Stage.SHAPE, Stage.EXAMPLE), report


def test_the_reader_can_still_interrupt():
    tracer = sys.gettrace()
    with pytest.raises(KeyboardInterrupt):
        short_verdict("import signal\nanswer = lambda x: signal.raise_signal(signal.SIGINT)")
    assert sys.gettrace() is tracer
