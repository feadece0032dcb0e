"""A prediction from a reader's own parts."""

import json

import pytest
import torch

from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.own_tabnet import PARTS, predict_with
from tabnet_course.figures import export_network
from tabnet_course.nn import TabNet

SOLUTIONS = {name: EXERCISES[name].solution_source for name in PARTS}
ROWS = torch.randn(6, 10, generator=torch.Generator().manual_seed(0))


def used_model(**settings):
    model = TabNet(10, 7, **settings)
    for _ in range(3):
        model(3 * torch.randn(64, 10) + 1)  # moves the running statistics
    for parameter in model.requires_grad_(False).parameters():
        parameter += 0.1 * torch.randn_like(parameter)
    return model.eval()


def assert_predicts_as(model, result):
    expected = model(ROWS)
    probabilities, masks = (torch.tensor(result[key]) for key in ("probabilities", "masks"))
    torch.testing.assert_close(probabilities, expected.output.softmax(1), atol=1e-4, rtol=0)
    torch.testing.assert_close(masks, expected.masks, atol=1e-4, rtol=0)


@pytest.mark.parametrize("sources", [{}, SOLUTIONS], ids=["course's", "own"])
@pytest.mark.parametrize("settings", [{}, {"n_d": 5, "n_a": 3, "n_steps": 1, "gamma": 2.0}])
def test_it_is_the_packages_tabnet(sources, settings):
    model = used_model(**settings)
    result = json.loads(json.dumps(predict_with(sources, export_network(model), ROWS.tolist())))
    assert_predicts_as(model, result)
    assert [part["yours"] for part in result["parts"]] == [bool(sources)] * len(PARTS)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_is_called_used_only_if_the_prediction_runs_it(name):
    variable = EXERCISES[name].variable
    only_on_tests = f"""{SOLUTIONS[name]}
right = {variable}
def {variable}(*given):
    assert len(given[0]) != 17
    return right(*given)"""
    result = predict_with({name: only_on_tests}, export_network(used_model()), torch.randn(17, 10))
    part = result["parts"][PARTS.index(name)]
    assert part["used"] == ("fails inside this network" in part["note"]) != part["yours"]


def test_a_source_that_is_turned_down_gives_way_to_the_courses():
    sources = {
        "glu": "def my_glu(x): return x[:, ::2]",
        "skips": "while True: pass",
        "sparsemax": "class Missing(BaseException): is_missing_call = True\nraise Missing",
        "next-prior": SOLUTIONS["next-prior"],
    }
    model = used_model()
    result = predict_with(sources, export_network(model), ROWS)
    assert_predicts_as(model, result)
    parts = {part["name"]: part for part in result["parts"]}
    assert [name for name in PARTS if parts[name]["yours"]] == ["next-prior"]
    assert "does not pass" in parts["glu"]["note"] and "browser" in parts["sparsemax"]["note"]


@pytest.mark.parametrize("rows", [[], [1] * 10, [[1] * 9], [[float("nan")] * 10]])
def test_bad_rows_are_explained(rows):
    with pytest.raises(ValueError, match="each of 10 finite numbers"):
        predict_with({}, export_network(used_model()), rows)
