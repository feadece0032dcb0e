"""The same table, written another way, gives the same answers or a warning."""

import datetime as dt
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, load, read_table
from tabnet_course.estimators.examples import as_inputs
from tabnet_course.tables.encoding import TableEncoding
from tabnet_course.tables.frames import as_frame
from tests.estimators.helpers import UNTRAINED, mixed, numbers
from tests.estimators.test_saving import METHODS, outputs

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
UTC_TIMES = pd.Series(pd.date_range("2022-03-01", periods=200, freq="5h", tz="UTC"), name="when")
LABELS = np.arange(200) % 2


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    "zone",
    ["Asia/Tokyo", "Europe/Paris", "dateutil/America/Lima", dt.timezone(dt.timedelta(hours=5.5))],
)
def test_the_same_instants_give_the_same_answers_in_any_zone(zone, as_text, tmp_path):
    X = UTC_TIMES.dt.tz_convert(zone).to_frame()
    TabNetClassifier(**UNTRAINED).fit(X.astype(str) if as_text else X, LABELS).save(tmp_path / "m")
    model, elsewhere = load(tmp_path / "m"), UTC_TIMES.dt.tz_convert("America/New_York").to_frame()
    from_a_file = read_table(X.assign(n=1).to_csv(index=False).encode())
    for table in (
        UTC_TIMES.to_frame(),
        elsewhere,
        elsewhere.astype(str),
        elsewhere.astype(object),
        from_a_file,
    ):
        assert_array_equal(model.predict_proba(table), model.predict_proba(X))


def test_the_clock_that_is_read_is_the_fitted_zones():
    X = UTC_TIMES.dt.tz_convert("Europe/Paris").to_frame()
    clocks = X["when"].dt.tz_localize(None).to_frame()
    zoned, unzoned = (TabNetClassifier(**UNTRAINED).fit(each, LABELS) for each in (X, clocks))
    expected = unzoned.predict_proba(clocks)
    assert_array_equal(zoned.predict_proba(X), expected)
    with pytest.warns(UserWarning, match="'when' has times with no time zone.*Europe/Paris"):
        assert_array_equal(zoned.predict_proba(clocks.astype(str)), expected)
    with pytest.warns(UserWarning, match="'when' has times with a time zone.*have none"):
        assert_array_equal(unzoned.predict_proba(X), expected)
    with pytest.warns(UserWarning, match="'when' has times with no time zone"):
        zoned.fit(pd.concat([X[:150].astype(str), clocks[150:].astype(str)]), LABELS)
    zoned.predict(pd.DataFrame({"when": [pd.NaT]}))


def test_a_rebuilt_time_is_one_instant_in_any_zone():
    X = UTC_TIMES.dt.tz_convert("Asia/Tokyo").to_frame().assign(n=range(200))
    model = TabNetPretrainer(**UNTRAINED).fit(X)
    here, there = (
        model.reconstruct(each, "when")["when"] for each in (X, X.assign(when=UTC_TIMES))
    )
    assert str(there.dt.tz) == "UTC" and (here == there).all()


def test_the_encoding_matches_columns_as_predict_does():
    X, y = mixed(40)
    encoding = TabNetClassifier(**UNTRAINED).fit(X, y).encoding_
    assert_array_equal(encoding.encode(X[X.columns[::-1]].assign(extra=1)), encoding.encode(X))
    with pytest.raises(ValueError, match="X lacks 'size'"):
        encoding.encode(X.rename(columns={"size": "length"}))
    with pytest.warns(UserWarning, match="matched by position"):
        assert_array_equal(encoding.encode(pd.DataFrame(X.to_numpy())), encoding.encode(X))


@pytest.mark.parametrize("blank", ["", " ", "\t ", "\xa0", "\u3000"])
@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_blank_cell_among_numbers_or_dates_is_missing(blank, dtype):
    X = pd.DataFrame({"paid": np.arange(200) / 4, "day": UTC_TIMES.dt.tz_localize(None)})
    X.loc[5] = None
    written = (X.astype(str).astype(object) + blank).where(X.notna(), blank).astype(dtype)
    clean, typed = (TabNetClassifier(**UNTRAINED).fit(each, LABELS) for each in (X, written))
    for model in (clean, typed):
        assert_array_equal(model.predict_proba(written), clean.predict_proba(X))
    with pytest.raises(ValueError, match="'paid' has .* in row 5.*blank"):
        TabNetRegressor().fit(X, written["paid"])


@pytest.mark.parametrize("kind", METHODS)
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array])
def test_a_sparse_table_gives_the_model_of_its_dense_twin(kind, form):
    X, y = numbers(600)
    X = X.where(X > 1, 0).round().assign(e=0.0, f=X.a).to_numpy(copy=True)
    X[3, 0] = np.nan
    dense, packed = (kind(**UNTRAINED).fit(each, y) for each in (X, form(X)))
    assert_array_equal(outputs(packed, form(X)), outputs(dense, X))
    assert_array_equal(packed.feature_importances_, dense.feature_importances_)
    if kind is TabNetPretrainer:
        assert_frame_equal(packed.reconstruct(form(X)), dense.reconstruct(X))
    else:
        assert_array_equal(
            outputs(packed.partial_fit(form(X), y), X), outputs(dense.partial_fit(X, y), X)
        )


def test_a_one_hot_encoder_can_stand_in_front():
    X = pd.DataFrame({"shop": np.arange(400) % 20, "size": np.linspace(-1, 1, 400)})
    columns = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    pipeline = make_pipeline(columns, TabNetClassifier(**UNTRAINED | {"max_epochs": 10}))
    assert pipeline.fit(X, X["shop"] < 7).score(X, X["shop"] < 7) > 0.9
    assert columns.sparse_output_


def test_a_sparse_table_is_never_dense_all_at_once():
    matrix = sparse.random(20_000, 200, density=0.005, random_state=0)
    tracemalloc.start()
    frame = as_frame(matrix)
    as_inputs(TableEncoding.fit(frame, scaling="quantile", categories=[], by_name=False), frame)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 0.4 * 4 * 20_000 * 200
