import numpy as np
import pandas as pd
import pytest

from tabnet_course import TabNetClassifier, load
from tabnet_course.tables.repeats import RepeatedValues
from tests.estimators.helpers import UNTRAINED

FEES = np.repeat([0, 0.1, 9.99, 250, 7, np.nan], [800, 100, 60, 30, 2, 8])


def test_common_values_get_codes_in_either_precision_and_others_none():
    repeats = RepeatedValues.fit(FEES)
    numbers = np.array([0, 9.99, 250, 7, 251, -1, np.nan])
    for copy in (numbers, numbers.astype(np.float32).astype(float)):
        np.testing.assert_array_equal(repeats.codes(copy), [1, 3, 4, *[np.nan] * 4])
    assert repeats.n_other == 10


@pytest.mark.parametrize(
    "numbers",
    [np.arange(1000) % 5, np.arange(1000) % 2, np.maximum(np.arange(1000) - 900, 0)],
    ids=["evenly spread", "a flag", "too many"],
)
def test_other_columns_get_no_codes(numbers):
    assert RepeatedValues.fit(numbers.astype(float)) is None


def test_a_model_with_repeats_has_one_mask_entry_for_the_column_and_reloads(tmp_path):
    X = pd.DataFrame({"fee": FEES, "other": np.arange(1000)})
    model = TabNetClassifier(**UNTRAINED).fit(X, FEES == 9.99)
    assert model.encoding_.owners == [0, 0, 0, 1, 1]  # the fee has a rank, a distance and a code
    assert list(model.explain(X).importance) == ["fee", "other"]
    model.save(tmp_path / "model")
    np.testing.assert_array_equal(load(tmp_path / "model").predict_proba(X), model.predict_proba(X))
