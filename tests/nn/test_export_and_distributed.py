import subprocess
import sys

import pytest
import torch
from torch.testing import assert_close

from tabnet_course import TabNetClassifier
from tabnet_course.functional import entmax15, sparsemax
from tabnet_course.nn import TabNet
from tests.estimators.helpers import UNTRAINED, mixed

NAMED_ROWS = torch.export.Dim("rows")  # the stricter form: it must hold for every number of rows


def exported(network, example, rows=NAMED_ROWS):
    return torch.export.export(network, (example,), dynamic_shapes=({0: rows},))


@pytest.mark.parametrize("normaliser", [sparsemax, entmax15])
def test_the_network_exports_with_a_dynamic_batch_and_reloads(normaliser, tmp_path):
    network = TabNet(6, 3, n_steps=2, n_shared=1, n_independent=1, normaliser=normaliser).eval()
    torch.export.save(exported(network, torch.randn(8, 6)), tmp_path / "tabnet.pt2")
    program = torch.export.load(tmp_path / "tabnet.pt2").module()
    for rows in (1, 300):
        x = torch.randn(rows, 6)
        assert_close(vars(program(x)), vars(network(x)))


@pytest.mark.parametrize("rows", [NAMED_ROWS, torch.export.Dim.DYNAMIC], ids=["named", "dynamic"])
def test_an_estimators_network_exports_too(rows):
    if rows is NAMED_ROWS and torch.__version__ < "2.12":
        pytest.xfail("A limit of PyTorch 2.11, which docs/estimators.md states.")
    X, y = mixed(50)
    model = TabNetClassifier(**UNTRAINED, device="cpu").fit(X, y)
    inputs = torch.from_numpy(model.encoding_.encode(X))
    scores = exported(model.network_, inputs[:8], rows).module()(inputs).output
    assert_close(scores.softmax(-1), torch.from_numpy(model.predict_proba(X)))


def test_a_saved_program_runs_with_pytorch_alone(tmp_path):
    X, y = mixed(50)
    model = TabNetClassifier(**UNTRAINED).fit(X, y)
    inputs = torch.from_numpy(model.encoding_.encode(X))
    program = exported(model.network_, inputs[:8], torch.export.Dim.DYNAMIC)
    torch.export.save(program, tmp_path / "network.pt2")
    torch.save(inputs, tmp_path / "inputs.pt")
    code = """
import sys, torch
sys.modules["tabnet_course"] = None
program = torch.export.load("network.pt2").module()
output, masks, priors, contributions = program(torch.load("inputs.pt"))
torch.save(output, "output.pt")
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    scores = torch.load(tmp_path / "output.pt")
    assert_close(scores.softmax(-1), torch.from_numpy(model.predict_proba(X)))


def test_two_processes_learn_one_model():
    command = [sys.executable, "-m", "examples.two_processes"]
    printed = subprocess.run(
        command, capture_output=True, text=True, timeout=200, check=True
    ).stdout
    (_, *first), (_, *second) = (line.split(", ") for line in printed.splitlines())
    assert first[0] == second[0]  # the sums of their parameters
    assert float(first[1].split()[-1]) > 0.9
