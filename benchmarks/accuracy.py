"""The default model beside XGBoost, on the test rows of 42 tables.

It takes about half an hour on one core. To choose settings, add the word ``validation``. That reads
no test row and no unseen table, and only prints.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from tabnet_course import TabNetClassifier, TabNetRegressor
from tabnet_course.estimators.recipes import RECIPES

from .real_tables import SEEN, UNSEEN, Split, load_split, load_validation_split
from .record import record
from .rivals import errors, xgboost_predictions

SEEDS = range(3)


def fit_tabnet(rows: Split, seed: int, recipe: str = "modern", **changed: Any) -> Any:
    """``changed`` alters the recipe. The compiled mode changes only the rounding and the wait."""
    kind = TabNetRegressor if rows.is_regression else TabNetClassifier
    model = kind(recipe=recipe, compiled=True, random_state=seed)
    with patch.dict(RECIPES, {recipe: replace(RECIPES[recipe], **changed)}):
        return model.fit(rows.X_train, rows.y_train)


def predictions_of(model: Any, rows: Split) -> np.ndarray:
    return model.predict(rows.X_test) if rows.is_regression else model.predict_proba(rows.X_test)


def share_of_zeros(model: Any, rows: Split) -> float:
    return float((model.explain(rows.X_test.head(1000)).masks == 0).mean())


def runs(*, on_validation: bool) -> Iterator[dict[str, Any]]:
    for table, seed in product(SEEN if on_validation else SEEN | UNSEEN, SEEDS):
        rows = load_validation_split(table, seed) if on_validation else load_split(table)
        run = {"table": table, "rows": len(rows.X_train), "unseen": table in UNSEEN, "seed": seed}
        model = fit_tabnet(rows, seed)
        found = errors(rows, predictions_of(model, rows))
        yield run | {"model": "TabNet"} | found | {"zeros": share_of_zeros(model, rows)}
        # Where TabNet refits, the trees get the same chance, as a rival of their own.
        for refit in sorted({False, model.settings_.refit}):
            found = errors(rows, xgboost_predictions(rows, seed, refit=refit))
            name = "XGBoost, refitted" if refit else "XGBoost"
            yield run | {"model": name} | found


if __name__ == "__main__":
    torch.set_num_threads(1)
    if sys.argv[1:] == ["validation"]:
        for each in runs(on_validation=True):
            print(each, flush=True)
    elif sys.argv[1:]:
        sys.exit("The only argument is the word validation.")
    else:
        record("accuracy", runs(on_validation=False), SEEDS)
