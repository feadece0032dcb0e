"""What a user waits for with the default recipe, beside CatBoost and the plain network.

Run it with nothing else running. It takes about 6 minutes. Each fit is the first in a process of
its own, so first-call costs count. Times are processor time on one thread.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any
from unittest.mock import patch

import torch

from tabnet_course import TabNetClassifier, TabNetRegressor
from tabnet_course.estimators import fitting, recipes
from tabnet_course.fast import entry, garbage

from .measuring import in_new_process, measure, typical_seconds
from .real_tables import SEEN, load_split
from .record import record
from .strong_rivals import fit_catboost, for_catboost

SEED = 0
FEWEST_ROWS, MOST_ROWS = 1_000, 3_500  # to train on
SCALED = [("Wages", 2_000), ("Wages", 20_000)]  # part of one table, and then ten times the rows
MODELS = ("default", "never light", "plain", "CatBoost")


def cases() -> list[tuple[str, int]]:
    """Every table of that size among those that settings are chosen on, and then ``SCALED``."""
    sizes = {name: len(load_split(name).X_train) for name in SEEN}
    return [(name, n) for name, n in sizes.items() if FEWEST_ROWS <= n <= MOST_ROWS] + SCALED


def costs(table: str, n_rows: int, model: str) -> dict[str, float]:
    torch.set_num_threads(1)
    rows = load_split(table)
    rows = rows._replace(X_train=rows.X_train[:n_rows], y_train=rows.y_train[:n_rows])
    kind = TabNetRegressor if rows.is_regression else TabNetClassifier
    ours = kind(device="cpu", random_state=SEED)
    fit, X = partial(ours.fit, rows.X_train, rows.y_train), rows.X_test
    if model == "CatBoost":
        fit, X = partial(fit_catboost, rows, SEED), for_catboost(X)
    if model == "never light":
        patch.object(recipes, "LIGHT_ROWS", range(0)).start()
    if model == "plain":
        patch.object(entry, "_can_stand_in_for", return_value=False).start()
        patch.object(garbage, "NEW_OBJECTS", 0).start()
        patch.object(fitting, "without_compiler", lambda kind: kind).start()
    start = time.process_time()
    fitted, _, megabytes = measure(fit)
    seconds = time.process_time() - start
    each_row = iter([X.iloc[[row]] for row in range(101)])
    first, later = (typical_seconds(lambda: fitted.predict(next(each_row)), n) for n in (1, 100))
    return {"seconds": seconds, "peak MB": megabytes, "first row": first, "one row": later}


def runs() -> Iterator[dict[str, Any]]:
    for (table, n_rows), model in product(cases(), MODELS):
        run = {"table": table, "rows": n_rows, "model": model}
        yield run | in_new_process(costs, table, n_rows, model)


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("default_speed", runs(), [SEED])
