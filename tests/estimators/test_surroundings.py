"""Fitting inside PyTorch's modes, beside other threads, and after a reload of the source."""

import copy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from numpy.testing import assert_array_equal

import tabnet_course
from tabnet_course import TabNetClassifier, TabNetPretrainer, load
from tests.estimators.helpers import TINY, UNTRAINED, numbers

X, Y = numbers(200)


@pytest.mark.parametrize("mode", [torch.inference_mode, torch.no_grad])
def test_everything_works_where_gradients_are_switched_off(mode, tmp_path):
    def whole_life():
        pretrainer = TabNetPretrainer(**UNTRAINED).fit(X)
        TabNetClassifier(**UNTRAINED, pretrained=pretrainer).fit(X, Y).save(tmp_path / "model")
        return load(tmp_path / "model").partial_fit(X, Y)

    with mode():
        inside = whole_life()
    outside = whole_life()
    assert_array_equal(*(each.partial_fit(X, Y).predict_proba(X) for each in (inside, outside)))


def test_a_model_can_learn_while_it_answers():
    alone = TabNetClassifier(**TINY, max_epochs=2).fit(X, Y)
    served, stages, answers = copy.deepcopy(alone), [alone.predict_proba(X[:1]).tolist()], []
    stages += [alone.partial_fit(X, Y).predict_proba(X[:1]).tolist() for _ in range(6)]
    with ThreadPoolExecutor(2) as pool:
        passes = [pool.submit(served.partial_fit, X, Y) for _ in range(6)]
        while not all(each.done() for each in passes):
            answers.append(served.predict_proba(X[:1]).tolist())
    assert answers and all(answer in stages for answer in answers)
    assert_array_equal(served.predict_proba(X), alone.predict_proba(X))


def test_every_file_of_the_network_can_be_reloaded_as_a_notebook_does():
    package = Path(tabnet_course.__file__).parent
    files = [file for name in ("functional", "nn") for file in (package / name).rglob("[a-z]*.py")]
    names = [".".join(file.relative_to(package.parent).with_suffix("").parts) for file in files]
    code = f"""
from importlib import import_module
from IPython.extensions.autoreload import superreload
from tests.estimators.helpers import TINY, numbers
from tabnet_course import TabNetClassifier
for name in {names}:
    superreload(import_module(name))
assert TabNetClassifier(**TINY, max_epochs=10).fit(*numbers(300)).score(*numbers(300, 1)) > 0.8
"""
    subprocess.run([sys.executable, "-c", code], check=True)
