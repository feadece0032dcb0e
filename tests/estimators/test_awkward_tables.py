"""Tables that trip up other TabNets."""

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.nn.embedding import ColumnEmbedding
from tabnet_course.tables.encoding import TableEncoding
from tabnet_course.training.objectives import Objective
from tests.estimators.helpers import TINY, UNTRAINED, mixed, numbers

both_recipes = pytest.mark.parametrize("recipe", ["modern", "paper"])


@pytest.fixture(scope="module")
def fitted():
    return TabNetClassifier(**TINY).fit(*mixed(400))


@both_recipes
def test_256_rows_at_default_settings_are_learned(recipe):
    model = TabNetClassifier(recipe=recipe, random_state=0).fit(*numbers(256))
    assert model.score(*numbers(1000, seed=1)) > 0.85


@pytest.mark.parametrize(
    ("rows", "batch", "ghost"), [(2, 64, 32), (3, 2, 2), (65, 64, 64), (993, 1024, 32), (99, 7, 3)]
)
@pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor, TabNetPretrainer])
def test_any_row_count_works(kind, rows, batch, ghost):
    model = kind(**UNTRAINED, batch_size=batch, virtual_batch_size=ghost, validation_fraction=0)
    model.fit(numbers(rows)[0], np.arange(rows) % 2)
    assert np.isfinite(model.history_["train_loss"]).all()


@both_recipes
@pytest.mark.parametrize(("factor", "offset"), [(1, 1000), (1, 1e9), (1e-12, 0), (1e30, 0)])
def test_the_units_of_features_do_not_matter(recipe, factor, offset):
    X, y = numbers(200)
    plain, moved = (
        TabNetClassifier(**UNTRAINED, recipe=recipe).fit(table, y).predict_proba(table)
        for table in (X, X * factor + offset)
    )
    assert_allclose(moved, plain, atol=0.02)  # rounding, magnified by a few updates


@both_recipes
@pytest.mark.parametrize("offset", [3e5, 1e12])
def test_a_large_target_is_scaled_and_scaled_back(recipe, offset):
    X, _ = numbers(400)
    model = TabNetRegressor(**TINY, recipe=recipe, max_epochs=20).fit(X, offset + 50 * X.a)
    assert model.predict(X).shape == (400,)
    assert model.score(X, offset + 50 * X.a) > 0.9


def test_several_targets_of_different_sizes_are_each_learned():
    X, _ = numbers(400)
    y = pd.DataFrame({"small": 1e-4 * X.a, "large": 1e6 * X.b})
    model = TabNetRegressor(**TINY).fit(X, y, eval_set=(X, y[["large", "small"]]))
    assert model.predict(X).shape == (400, 2)
    assert model.score(X, y) > 0.9
    assert TabNetRegressor(**UNTRAINED).fit(X, y[["small"]]).predict(X).shape == (400, 1)


def test_every_type_of_column_works_and_has_one_mask_entry(fitted):
    X, y = mixed(100, seed=1)
    assert fitted.score(X, y) > 0.95
    assert list(fitted.feature_names_in_) == list(X) == list(fitted.explain(X).importance)
    assert X.equals(mixed(100, seed=1)[0])


def test_the_weekday_of_a_date_is_learned():
    days = pd.DataFrame({"day": pd.date_range("2022-01-01", periods=600)})
    weekend = days["day"].dt.day_of_week >= 5
    model = TabNetClassifier(**TINY).fit(days[:500], weekend[:500])
    assert model.score(days[500:].astype(str), weekend[500:]) > 0.95


def test_columns_are_matched_by_name(fitted):
    X, _ = mixed(20)
    shuffled = X[X.columns[::-1]].assign(extra=[{}] * 20)
    assert_array_equal(fitted.predict_proba(shuffled), fitted.predict_proba(X))
    with pytest.raises(ValueError, match="X lacks 'colour'"):
        fitted.predict(X.drop(columns="colour"))
    with pytest.warns(UserWarning, match="matched by position"):
        assert_array_equal(fitted.predict_proba(X.to_numpy()), fitted.predict_proba(X))


def test_a_value_means_the_same_in_whatever_type_it_comes(fitted):
    X, _ = mixed(30)
    retyped = X.astype({"grade": float, "flag": int, "count": float, "colour": "category"})
    for table in (retyped, X.astype(object), pd.DataFrame(X.to_dict("records"))):
        assert_array_equal(fitted.predict_proba(table), fitted.predict_proba(X))


@both_recipes
def test_an_unseen_category_gets_a_slot_that_was_trained(recipe):
    X = pd.DataFrame({"colour": np.repeat(["red", "green", "blue", "pink"], 1000)})
    model = TabNetClassifier(**TINY, recipe=recipe, max_epochs=30, validation_fraction=0)
    model.fit(X, X["colour"].isin(["red", "green"]))
    chances = model.predict_proba(pd.DataFrame({"colour": ["red", "blue", "new", None]}))[:, 1]
    assert_allclose(chances, [1, 0, 0.5, 0.5], atol=0.3)


@both_recipes
def test_being_missing_is_learned_from(recipe):
    X, _ = numbers(600)
    y = np.arange(600) % 2
    X.loc[y == 1, "c"] = np.nan
    assert TabNetClassifier(**TINY, recipe=recipe, max_epochs=40).fit(X, y).score(X, y) > 0.9


def test_a_number_first_missing_at_prediction_makes_the_model_unsure():
    X, _ = numbers(4000)
    model = TabNetClassifier(**TINY, max_epochs=20, validation_fraction=0).fit(X, X.a > -0.5)
    assert model.predict_proba(X.assign(a=0.0))[:, 1].mean() > 0.95
    assert 0.4 < model.predict_proba(X.assign(a=np.nan))[:, 1].mean() < 0.9


def test_training_blanks_all_the_inputs_of_a_cell_together():
    embedding = ColumnEmbedding(3, owners=[0, 0, 0, 2], n_codes=[0, 0, 4, 0])
    blanked = Objective([0.3] * 4).blanked(torch.ones(500, 4), embedding, torch.Generator())
    rank, distance, code, other = blanked.isnan().T
    assert rank.equal(distance) and rank.equal(code) and not rank.equal(other)
    assert 100 < rank.sum() < 200


@pytest.mark.parametrize("value", [np.inf, -np.inf, 1e39])
def test_an_impossible_number_is_named_with_its_column_and_row(value):
    X, y = numbers(20)
    model = TabNetRegressor(**UNTRAINED).fit(X, y)
    broken = X.set_axis(range(100, 120))
    broken.loc[107, "c"] = value
    for call in (lambda: model.fit(broken, y), lambda: model.predict(broken)):
        with pytest.raises(ValueError, match="Column 'c' has .* in row 107.*NaN"):
            call()
    with pytest.raises(ValueError, match="Column 'c' has .* in row 107"):
        model.fit(X, broken["c"])


@both_recipes
def test_a_wild_value_at_prediction_gives_a_finite_answer(recipe):
    X, y = numbers(50)
    model = TabNetClassifier(**UNTRAINED, recipe=recipe).fit(X * 1e-9, y)
    assert np.isfinite(model.predict_proba(X * 1e37)).all()


@both_recipes
def test_constant_empty_and_rare_columns_give_a_sane_pretraining_loss(recipe):
    X = numbers(1000)[0].assign(constant=7, empty=np.nan, rare=np.arange(1000) == 3)
    X["rare number"] = X["rare"].astype(int)
    losses = TabNetPretrainer(**TINY, recipe=recipe, max_epochs=3).fit(X).history_.iloc[:, :2]
    assert ((losses >= 0) & (losses < 50)).all(axis=None)


def test_a_table_that_never_varies_gives_finite_probabilities():
    X = pd.DataFrame({"a": [1] * 40, "b": "x"})
    assert np.isfinite(TabNetClassifier(**UNTRAINED).fit(X, [0, 1] * 20).predict_proba(X)).all()


def test_a_class_with_one_row_or_absent_from_validation_works():
    X, y = numbers(200)
    y[0] = 2
    for eval_set in (None, (X[1:], y[1:]), [(X[1:], y[1:])]):
        model = TabNetClassifier(**UNTRAINED).fit(X, y, eval_set=eval_set)
        assert model.predict_proba(X).shape == (200, 3)
        assert np.isfinite(model.history_["validation_loss"]).all()


@pytest.mark.parametrize(
    "labels",
    [
        [False, True],
        [-3.0, 7.0],
        [1, "other"],
        pd.Categorical(["a", "b"], categories=["b", "a", "unused"]),
        pd.array([1, 2], dtype="Int64"),
        pd.to_datetime(["2024-01-01", "2025-01-01"]),
        pd.cut([0.2, 0.7], [0, 0.5, 1]),
    ],
    ids=lambda labels: repr(labels[1]),
)
def test_labels_of_any_type_come_back(labels):
    X, y = numbers(200)
    y = pd.Series(labels).iloc[y].reset_index(drop=True)
    model = TabNetClassifier(**TINY, max_epochs=10).fit(X, y)
    assert set(pd.Series(model.predict(X))) == set(y)
    assert model.score(X, y) > 0.8


X20, Y20 = numbers(20)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (X20, 0 * Y20, "only one class, 0"),
        (X20[:0], Y20[:0], "no rows"),
        (X20, X20.a, "continuous.*TabNetRegressor"),
        (X20, Y20.where(Y20.index != 4).rename("churn"), "'churn' has nan in row 4"),
        (X20, Y20[:5], "20 rows, but y has shape"),
        (X20, "churn", r"not a name. Pass table\['churn'\]"),
        (X20, np.eye(2)[Y20], "2 columns"),
        (X20.a, Y20, "Reshape your data"),
        ("table.csv", Y20, "read_table"),
        (X20.set_axis(list("aabc"), axis=1), Y20, "More than one column is named 'a'"),
        (X20.assign(b=[[1, 2]] * 20), Y20, r"'b' has \[1, 2\] in row 0"),
        (np.zeros((20, 50_001)), Y20, "the limit is 50,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_leaves_the_fitted_model_as_it_was(X, y, message):
    model = TabNetClassifier(**UNTRAINED).fit(X20, Y20)
    before = dict(vars(model))
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(X, y)
    assert all(value is before[name] for name, value in vars(model).items())


def test_text_where_a_number_or_a_date_belongs_is_named(fitted):
    X, y = mixed(20)
    with pytest.raises(ValueError, match="'size' has 'large' in row 0, where a number"):
        fitted.predict(X.assign(size="large"))
    with pytest.raises(ValueError, match="'day' has '01/02/2024' in row 0, where a date"):
        fitted.predict(X.assign(day="01/02/2024"))
    with pytest.raises(ValueError, match="TabNetClassifier"):
        TabNetRegressor().fit(X, y)
    with pytest.warns(UserWarning, match="'a' has '\\?' in row 3 among its numbers"):
        TabNetClassifier(**UNTRAINED).fit(
            pd.DataFrame({"a": [*"123?456789", "10", "11"] * 2}), [0, 1] * 12
        )


def test_unique_ids_share_a_slot_and_are_named():
    X, y = numbers(300)
    X["customer"] = [f"C{row}" for row in range(290)] + ["walk-in"] * 10
    with pytest.warns(UserWarning, match="column 'customer', 97% of rows"):
        model = TabNetClassifier(**UNTRAINED).fit(X, y)
    assert len(model.network_.embedding.categories.vectors) == 2


def test_numbers_can_be_declared_categories():
    X = np.arange(60).reshape(20, 3) % 4
    encoding = TabNetClassifier(**UNTRAINED, categorical_features=[1]).fit(X, Y20).encoding_
    assert dict(zip(encoding.owners, encoding.n_codes, strict=True)) == {0: 0, 1: 5, 2: 0}
    with pytest.raises(ValueError, match="categorical_features names 'zip'"):
        TabNetClassifier(categorical_features="zip").fit(X20, Y20)


def test_a_network_grows_linearly_with_columns():
    def size(n_columns):
        X = np.random.default_rng(0).normal(size=(20, n_columns))
        network = TabNetClassifier(**UNTRAINED).fit(X, Y20).network_
        return sum(tensor.numel() for tensor in [*network.parameters(), *network.buffers()])

    assert size(1000) <= 10 * size(100)


def test_a_heavily_tied_column_keeps_its_few_other_values_apart():
    gains = pd.DataFrame({"gain": [0] * 9_700 + list(range(1, 301))})
    encoding = TableEncoding.fit(gains, scaling="quantile", categories=[], by_name=True)
    scores = encoding.encode(gains)[9_699:, 0]
    assert abs(scores[0]) < 0.1
    assert (np.diff(scores) > 0).all()


def test_a_category_is_known_after_a_trip_through_a_file():
    X = pd.DataFrame({"k": ["1.50", "02", "other", "02"] * 5, "flag": [True, False] * 10})
    model = TabNetClassifier(**UNTRAINED).fit(X, Y20)
    retyped = pd.DataFrame({"k": [1.5, 2, "OTHER "], "flag": ["TRUE", "false", "1.0"]})
    assert_array_equal(model.predict_proba(retyped), model.predict_proba(X[:3]))


@pytest.mark.parametrize("name", ["colour", "constant", "empty"])
def test_a_column_of_values_that_the_model_cannot_use_is_named(fitted, name):
    with pytest.warns(UserWarning, match=f"Most values in column '{name}' are new"):
        fitted.predict(mixed(20)[0].assign(**{name: "mauve"}))


def test_durations_and_numbers_are_not_mixed_up(fitted):
    X, _ = mixed(20)
    with pytest.raises(ValueError, match="'wait' has 90 in row 0.*pd.to_timedelta"):
        fitted.predict(X.assign(wait=90))
    with pytest.raises(ValueError, match="'size' has .*a plain number"):
        fitted.predict(X.assign(size=X["wait"]))
    assert len(fitted.predict(X.assign(wait=np.nan))) == 20


def test_a_target_in_another_order_is_pointed_out():
    with pytest.warns(UserWarning, match="another order"):
        TabNetClassifier(**UNTRAINED).fit(X20, Y20.sort_values())
