"""The default beside XGBoost and CatBoost, on 12 tables first opened after its settings were fixed.

The models are set up as in ``accuracy`` and ``strong_rivals``. It takes about 3 minutes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch

from .accuracy import SEEDS, fit_tabnet, predictions_of
from .real_tables import Table, from_r, in_logs, split
from .record import record
from .rivals import errors, xgboost_predictions
from .strong_rivals import catboost_predictions

TABLES: dict[str, Callable[[], Table]] = {
    "Houses": lambda: in_logs(from_r("AER", "HousePrices", "price")),
    "Biopsies": lambda: from_r("MASS", "biopsy", "class", "ID"),
    "Swiss jobs": lambda: from_r("AER", "SwissLabor", "participation"),
    "Crime": lambda: in_logs(from_r("AER", "Guns", "violent", "murder", "robbery")),
    "Voters": lambda: from_r("carData", "BEPS", "vote"),
    "Dengue": lambda: from_r("DAAG", "dengue", "NoYes"),
    "Schooling": lambda: from_r("Ecdat", "Schooling", "lwage76", "wage76"),
    "Crackers": lambda: from_r("Ecdat", "Cracker", "choice", "id"),
    "Arrests": lambda: from_r("carData", "Arrests", "released"),
    "Trains": lambda: from_r("modeldata", "Chicago", "ridership", "date"),
    "Health cover": lambda: from_r("AER", "HealthInsurance", "insurance"),
    "Check times": lambda: in_logs(from_r("modeldata", "check_times", "check_time", "package")),
}


def runs() -> Iterator[dict[str, Any]]:
    for table, load in TABLES.items():
        rows = split(*load(), 0.3, seed=0)
        for seed in SEEDS:
            predicted = {
                "TabNet": predictions_of(fit_tabnet(rows, seed), rows),
                "XGBoost": xgboost_predictions(rows, seed),
            }
            if seed == 0:
                predicted["CatBoost"] = catboost_predictions(rows, seed)
            for model, predictions in predicted.items():
                run = {"table": table, "rows": len(rows.X_train), "seed": seed, "model": model}
                yield run | {"error": errors(rows, predictions)["error"]}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("later_tables", runs(), SEEDS)
