"""The default beside CatBoost on many splits of the smallest later tables.

One split of such a table has so few test rows that a few mistakes decide the ratio of the two
errors. The models are set up as in ``later_tables``. It takes about 6 minutes on one core.
"""

from collections.abc import Iterator
from typing import Any

import torch

from .accuracy import fit_tabnet, predictions_of
from .later_tables import FRESH, STUDIED
from .real_tables import split
from .record import record
from .rivals import errors
from .strong_rivals import catboost_predictions

SEEDS = range(1, 21)  # later_tables has the split of seed 0
MOST_ROWS = 600  # to train on


def runs() -> Iterator[dict[str, Any]]:
    for table, load in (FRESH | STUDIED).items():
        X, y = load()
        for seed in SEEDS:
            rows = split(X, y, 0.3, seed)
            if len(rows.X_train) > MOST_ROWS:
                break
            predicted = {
                "TabNet": predictions_of(fit_tabnet(rows, seed), rows),
                "CatBoost": catboost_predictions(rows, seed),
            }
            run = {"table": table, "rows": len(rows.X_train), "seed": seed}
            for model, predictions in predicted.items():
                yield run | {"model": model, "error": errors(rows, predictions)["error"]}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("resplits", runs(), SEEDS)
