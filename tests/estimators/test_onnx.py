"""The ONNX file gives what ``predict`` gives, in a Python that has only onnxruntime and NumPy."""

import contextlib
import json
import os
import pickle
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper
from sklearn.exceptions import NotFittedError

from tabnet_course import TabNetClassifier, TabNetRegressor
from tabnet_course.estimators.exporting.columns import encode, input_type
from tabnet_course.estimators.exporting.graph import Graph
from tabnet_course.practice import onnx_inputs
from tabnet_course.tables.columns import EPOCH, fit_column
from tests.estimators.helpers import TINY, UNTRAINED, mixed, numbers
from tools.chapters import ROOT

RUN = """
import importlib.util, pickle, sys, onnxruntime
assert not any(map(importlib.util.find_spec, ["torch", "tabnet_course", "pandas", "onnx"]))
session = onnxruntime.InferenceSession(sys.argv[1])
names = [output.name for output in session.get_outputs()]
results = [dict(zip(names, session.run(None, feed))) for feed in pickle.load(sys.stdin.buffer)]
pickle.dump(results, sys.stdout.buffer)
"""
SERVER = ROOT / "examples" / "serve_onnx.py"
SERVING_PYTHON = ROOT / "_build" / "serving" / "bin" / "python"

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The command for a Python that has onnxruntime, and neither PyTorch nor this package."""
    if SERVING_PYTHON.exists() or os.environ.get("CI"):  # the Makefile builds it
        return [SERVING_PYTHON, "-I"]
    # Without make, hide every package of this environment but two.
    folder, installed = tmp_path_factory.mktemp("bare"), Path(np.__file__).parents[1]
    for name in ("numpy", "numpy.libs", "onnxruntime"):
        (folder / name).symlink_to(installed / name)
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-S", "-P"]


def raw(cells, is_text):
    """A column as the documentation says to give it."""
    if is_text:
        return np.array(["" if pd.isna(cell) else str(cell) for cell in cells], dtype=object)
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    if cells.dtype.kind == "M":
        cells = cells - EPOCH.tz_localize("UTC" if cells.dt.tz else None)
    cells = cells.dt.total_seconds() if cells.dtype.kind == "m" else cells
    return cells.to_numpy(np.float64, na_value=np.nan)


def feed(path, X):
    inputs = onnxruntime.InferenceSession(path).get_inputs()
    assert [each.name for each in inputs] == [str(name) for name in X]
    columns = zip(inputs, X.items(), strict=True)
    return {each.name: raw(cells, "string" in each.type) for each, (_, cells) in columns}


def run_bare(bare, path, tables):
    command, feeds = [*bare, "-c", RUN, path], [feed(path, X) for X in tables]
    return pickle.loads(subprocess.check_output(command, input=pickle.dumps(feeds)))


def table(n_rows, seed):
    X, y = mixed(n_rows, seed)
    rng = np.random.default_rng(seed)
    X["fee"] = rng.choice([0, 0, 0, 0, 0, 0.1, 7, 25], n_rows)  # gets a code for each value
    X["zoned"] += pd.to_timedelta(rng.integers(0, 86_400, n_rows), unit="s")
    return X, y


def strange_table():
    """Unseen categories, values out of range, and gaps in every column."""
    X, _ = table(3000, seed=1)
    X.loc[::7, "colour"], X.loc[::11, "size"], X.loc[::13, "fee"] = "mauve", 40.0, 3.0
    X.loc[::5, "day"] += pd.Timedelta(days=9000)
    return X.astype({"flag": "boolean"}).mask(np.random.default_rng(0).random(X.shape) < 0.05)


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    path = tmp_path_factory.mktemp("classifier") / "model.onnx"
    model = TabNetClassifier(max_epochs=3, random_state=0).fit(*table(600, seed=0))
    model.export_onnx(path)
    return model, path


def test_the_default_classifier_at_any_batch_size(classifier, bare):
    (model, path), X = classifier, strange_table()
    assert model.encoding_.columns[-1].repeats
    tables = [X[:1], X[1:3], X[:17], X]
    nothing, *results = run_bare(bare, path, [X[:0], *tables])
    assert nothing["probabilities"].shape == (0, 2)
    for rows, found in zip(tables, results, strict=True):
        assert list(found) == ["probabilities", "label", "importance"]
        assert_allclose(found["probabilities"], model.predict_proba(rows), atol=1e-4)
        assert_array_equal(found["label"], model.predict(rows))
        assert_allclose(found["importance"], model.explain(rows).importance, atol=1e-4)
    about = onnxruntime.InferenceSession(path).get_modelmeta().custom_metadata_map
    assert json.loads(about["classes"]) == ["no", "yes"]
    assert str(ROOT).encode() not in path.read_bytes()


@pytest.mark.parametrize(
    ("settings", "n_targets"),
    [
        ({"loss": "squared_error", "recipe": "paper", "n_members": 1}, 2),
        ({"loss": "absolute_error", "mask_type": "softmax"}, 1),
        ({"loss": "poisson", "recipe": "paper", "mask_type": "entmax"}, 2),
        ({"loss": "quantile", "quantile": 0.9, "score_gain": 16}, 1),
    ],
    ids=str,
)
def test_a_regressor_with_each_loss(settings, n_targets, bare, tmp_path):
    (X, labels), rows = table(600, seed=0), strange_table()
    y = pd.DataFrame({"a": X["fee"], "b": 1e6 + (labels == "yes")}).iloc[:, :n_targets].squeeze()
    model = TabNetRegressor(**TINY | {"n_steps": 1, "max_epochs": 2} | settings).fit(X, y)
    model.export_onnx(tmp_path / "model.onnx")
    (found,) = run_bare(bare, tmp_path / "model.onnx", [rows])
    assert list(found) == ["prediction", "importance"]
    assert_allclose(found["prediction"], model.predict(rows), rtol=1e-4, atol=1e-3, strict=True)


def test_the_chapters_helper_gives_the_documented_inputs(classifier):
    (_, path), X = classifier, strange_table()
    found = onnx_inputs(onnxruntime.InferenceSession(path), X.iloc[:, ::-1].assign(extra=1))
    pd.testing.assert_frame_equal(pd.DataFrame(found), pd.DataFrame(feed(path, X)), rtol=1e-12)


def test_numbered_columns_and_classes_and_a_column_with_an_outputs_name(bare, tmp_path):
    X, y = numbers(100)
    X.columns = pd.Index([0, "label", "高 度", "inputs"])
    model = TabNetClassifier(**UNTRAINED | {"n_steps": 1}).fit(X, 10 * y + (X[0] > 1))
    with pytest.warns(UserWarning, match="that output is 'label_'"):
        model.export_onnx(tmp_path / "model.onnx")
    (found,) = run_bare(bare, tmp_path / "model.onnx", [X])
    assert_array_equal(found["label_"], model.predict(X), strict=True)


def encoded_by_onnx(column, values):
    graph, declare = Graph(), helper.make_tensor_value_info
    outputs = [declare(each, TensorProto.FLOAT, ["n"]) for each in encode(graph, column, "x")]
    inputs = [declare("x", input_type(column), ["n"])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "column", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 3)],
        ir_version=10,
    )
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": values})


@pytest.mark.parametrize("zone", [None, "UTC", "+05:45", "America/New_York", "Australia/Lord_Howe"])
def test_times_on_both_sides_of_every_change_of_hour_month_and_clock(zone):
    starts = pd.date_range("2023-12-31", "2025-01-02", freq="15min", tz=zone)
    far = pd.date_range("1901", "2199", periods=5000, tz=zone).floor("s", True, "shift_forward")
    cells = pd.Series(starts.append([starts - pd.Timedelta(seconds=1), far]))
    cells[::1000] = pd.NaT
    column = fit_column(cells, "quantile")
    assert_allclose(encoded_by_onnx(column, raw(cells, False)), column.encode(cells), atol=1e-6)


@pytest.mark.parametrize("scaling", ["standard", "quantile"])
@pytest.mark.parametrize(
    "fitted",
    [[5, np.nan], [0] * 400 + [0.1, 2, 3] * 9, 1e12 + np.arange(700), 1.3 ** np.arange(200)],
    ids=["one value", "repeats", "offset", "skewed"],
)
def test_numbers_at_between_and_beyond_the_fitted_ones(fitted, scaling):
    column = fit_column(pd.Series(fitted), scaling, with_repeats=True, with_distances=True)
    values = np.concatenate([fitted, np.add(fitted, 0.25), [np.nan, -0.0, -1e30, 1e30]])
    assert_allclose(encoded_by_onnx(column, values), column.encode(pd.Series(values)), atol=1e-3)


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        (["red", "Red", "高级", None], ["red", "Red", "RED", "高级", "blue", None, np.nan, pd.NA]),
        (["None", "a", None], ["None", np.nan]),
        (["NONE", "a", None], ["NONE", None]),
        (["", "a"], ["", "a", None]),
        ([True, False], [True, False, "true", "FALSE", 1, 0.0, None]),
        ([3011, 1.5, 2**62 + 1], [3011, 3011.0, "3011", 1.5, 2**62 + 1, 2**62, np.nan]),
        (["007", " x "], ["007", 7, " x ", "x"]),
    ],
    ids=str,
)
def test_categories_as_onnxruntime_turns_them_into_text(fitted, given):
    column = fit_column(pd.Series(fitted * 3, dtype=object), "standard", is_category=True)
    cells = pd.Series(given, dtype=object)
    assert_array_equal(encoded_by_onnx(column, cells.to_numpy()), column.encode(cells))


def test_what_cannot_be_exported_is_named(tmp_path, monkeypatch):
    (X, y), path = numbers(20), tmp_path / "model.onnx"
    with pytest.raises(NotFittedError):
        TabNetClassifier().export_onnx(path)
    with pytest.raises(ValueError, match="No column varied"):
        TabNetClassifier(**UNTRAINED).fit(0 * X, y).export_onnx(path)
    model = TabNetClassifier(**UNTRAINED).fit(X.set_axis([1, "1", 2, 3], axis=1), y)
    with pytest.raises(ValueError, match="'1' is not one"):
        model.export_onnx(path)
    monkeypatch.delitem(sys.modules, "tabnet_course.estimators.exporting")
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    with pytest.raises(ImportError, match="pip install onnxscript"):
        model.export_onnx(path)
    assert not list(tmp_path.iterdir())


def test_the_example_serves_the_file(classifier, bare):
    (model, path), X = classifier, strange_table()[:20]
    rows = json.loads(pd.DataFrame(feed(path, X)).replace("", None).to_json(orient="records"))
    command = [*bare, SERVER, path, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline().rpartition(":")[2])

            def post(body, **headers):
                with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=60)) as client:
                    client.request("POST", "/", body, headers)
                    reply = client.getresponse()
                    return reply.status, json.load(reply)

            for body, message in [
                ("{", "Expecting property name"),
                ("[]", "Send one JSON object"),
                ('{"size": 1}', "A row lacks 'colour'"),
                (json.dumps(rows[0] | {"day": "today"}), "'day' must be a number"),
            ]:
                status, reply = post(body)
                assert (status, message in reply["error"]) == (400, True)
            assert "up to 1,000,000" in post(None, **{"Content-Length": "2000000"})[1]["error"]
            status, reply = post(json.dumps(rows))
            assert status == 200
            assert_allclose(reply["probabilities"], model.predict_proba(X), atol=1e-4)
            assert post(json.dumps(rows[3]))[1]["label"] == [model.predict(X)[3]]
        finally:
            server.terminate()
