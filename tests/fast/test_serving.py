"""Replayed rows and chunks get the usual answers, whatever happens between the calls."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from tabnet_course import TabNetClassifier, TabNetRegressor
from tabnet_course.estimators import base, running
from tabnet_course.fast import encode_block, masks
from tabnet_course.fast.row_encoding import RowEncoder
from tabnet_course.tables.encoding import TableEncoding
from tests.estimators.helpers import TINY, mixed

N_ROWS = 9  # enough for the last few to be replayed


def one_by_one(call, X):
    return np.concatenate([call(X.iloc[[row]]) for row in range(N_ROWS)])


@pytest.fixture
def warm():
    X, y = mixed(80)
    model = TabNetRegressor(**TINY, device="cpu").fit(X, y.factorize()[0])
    one_by_one(model.predict, X)
    return model, X


each_kind_of_network = pytest.mark.parametrize(
    "settings",
    [
        {"recipe": "paper"},
        {"recipe": "modern"},
        {"mask_type": "softmax"},
        {"mask_type": "entmax"},
        pytest.param({"compiled": True}, marks=pytest.mark.needs_compiler),
    ],
    ids=str,
)


@each_kind_of_network
@pytest.mark.parametrize("few_pairs", [0, 10**6])
def test_replayed_chunks_get_exactly_the_answers_of_fresh_ones(
    settings, few_pairs, replays, monkeypatch
):
    X, y = mixed(430)
    model = TabNetClassifier(**TINY | settings, max_epochs=2, device="cpu").fit(X, y)
    monkeypatch.setattr(running, "BLOCK_ROWS", 40)
    monkeypatch.setattr(masks, "FEW_PAIRS", few_pairs)

    def answers():
        explained = model.explain(X)
        return model.predict_proba(X), explained.importance, explained.masks

    first, second = answers(), answers()
    assert len(replays) >= 20
    monkeypatch.setattr(base, "server_for", lambda *_: None)
    for found in (first, second):
        for ours, expected in zip(found, answers(), strict=True):
            assert_array_equal(ours, expected)


@each_kind_of_network
def test_replayed_rows_get_the_whole_tables_answers(settings, replays):
    X, y = mixed(80)
    model = TabNetClassifier(**TINY | settings, device="cpu").fit(X, y)
    for call in (
        model.predict_proba,
        lambda rows: model.explain(rows).importance.to_numpy(),
        lambda rows: model.explain(rows).masks.transpose(1, 0, 2),
    ):
        first = one_by_one(call, X)
        assert_allclose(first, call(X[:N_ROWS]), atol=1e-5)
        assert_array_equal(one_by_one(call, X), first)
    assert len(replays) > 4 * N_ROWS


def block(network):
    return network.body.encoder.transformers[1].blocks[0]


CHANGES = {
    "through data": lambda net: block(net).linear.weight.data.mul_(-3),
    "through NumPy": lambda net: block(net).norm.running_mean.numpy().fill(1),
    "new storage": lambda net: setattr(block(net).norm.bias, "data", block(net).norm.bias + 1),
    "new parameter": lambda net: setattr(
        block(net).norm, "bias", torch.nn.Parameter(block(net).norm.bias + 1)
    ),
    "a setting": lambda net: setattr(block(net).norm, "eps", 5.0),
    "a hook": lambda net: block(net).register_forward_hook(lambda layer, x, output: output + 1),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_to_the_network_is_seen_at_once(warm, change):
    model, X = warm
    before = model.predict(X[:N_ROWS])
    CHANGES[change](model.network_)
    after = model.predict(X[:N_ROWS])
    assert np.abs(after - before).max() > 1e-4
    assert_allclose(one_by_one(model.predict, X), after, atol=1e-5)


@pytest.mark.parametrize("change", CHANGES)
def test_replayed_chunks_see_a_change_too(warm, change, monkeypatch):
    model, X = warm
    monkeypatch.setattr(running, "BLOCK_ROWS", 4)
    model.predict(X)
    CHANGES[change](model.network_)
    assert_allclose(model.predict(X)[:3], model.predict(X[:3]), atol=1e-5)


def test_threads_do_not_get_each_others_answers(warm):
    model, X = warm
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(model.predict, [X.iloc[[row]] for row in range(len(X))]))
    assert_allclose(np.concatenate(found), model.predict(X), atol=1e-5)


def test_a_served_model_can_be_pickled_and_its_network_freed(warm):
    model, X = warm
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X[:1]), model.predict(X[:1]))
    network = weakref.ref(model.network_)
    del model.network_
    gc.collect()
    assert network() is None


CELLS = [
    *(0, 1, 2, -7, 1.5, 2**53 + 1, 10**40, 1e30, -1e30, np.inf, -np.inf),
    *(np.float32(0.1), np.float16(2), np.uint8(2), True),
    *(None, np.nan, pd.NA, pd.NaT, "", " ", "red", " RED", "new", "1", "1.50", "nan"),
    *("2024-03-01", pd.Timestamp("2024-03-01"), pd.Timedelta("1h"), ("a", "b"), ["a"]),
]
COLUMNS = {
    "number": np.linspace(0, 3, 600),
    "fee": [0.0] * 450 + [1.0, 1.5, 2.0] * 50,
    "text": ["red", "1.5", "nan", None] * 150,
    "flag": [True, False] * 300,
    "id": pd.Categorical([2**53, 2**53 + 1, 1] * 200),
    "date": pd.date_range("2024-01-01", periods=600),
    "wait": pd.to_timedelta(np.arange(600), "m"),
    "constant": [1] * 600,
}


def outcome(encode, row):
    try:
        return encode(row).tobytes().hex()
    except (ValueError, TypeError, OverflowError) as error:
        return str(error)


@pytest.mark.parametrize("scaling", ["standard", "quantile"])
@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("n_rows", [1, 3])
def test_any_cell_gets_the_tables_inputs_or_its_error(name, scaling, n_rows):
    table = pd.DataFrame({name: COLUMNS[name], "other": COLUMNS["number"]})
    options = {"scaling": scaling, "categories": [], "by_name": True, "with_repeats": True}
    encoding = TableEncoding.fit(table, **options, with_distances=True)
    quick = RowEncoder(encoding) if n_rows == 1 else partial(encode_block, encoding)
    for cell in CELLS:
        rows = pd.DataFrame({name: [cell] * n_rows, "other": [0.5, np.nan, -1e9][:n_rows]})
        for form in (rows, rows.astype(object)):
            assert outcome(quick, form) == outcome(encoding.encode_in_order, form), repr(cell)


def test_predictions_keep_their_rows_together_in_memory_and_masks_their_columns():
    X, y = mixed(80)
    model = TabNetClassifier(**TINY, max_epochs=1, device="cpu").fit(X, y)
    assert model.predict_proba(X).flags.c_contiguous
    assert model.explain(X).importance.to_numpy().flags.f_contiguous


def test_a_block_gets_the_same_inputs_without_pandas_private_method(monkeypatch):
    X, _ = mixed(80)
    encoding = TableEncoding.fit(X, scaling="quantile", categories=[], by_name=True)
    expected = encode_block(encoding, X)
    monkeypatch.delattr(pd.DataFrame, "_iter_column_arrays")
    assert_array_equal(encode_block(encoding, X), expected)
