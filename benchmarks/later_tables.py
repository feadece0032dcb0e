"""The default beside XGBoost and CatBoost, on tables that were added after the first 42.

The ``FRESH`` ones played no part in choosing the default's settings. The ``STUDIED`` ones were
scored before they were fixed, and the training rows of some helped to choose them. The models are
set up as in ``accuracy`` and ``strong_rivals``. It takes about 20 minutes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch

from .accuracy import SEEDS, fit_tabnet, predictions_of
from .real_tables import Table, from_r, in_floats, in_logs, split
from .record import record
from .rivals import errors, xgboost_predictions
from .strong_rivals import catboost_predictions

STUDIED: dict[str, Callable[[], Table]] = {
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
    "Fuels": lambda: from_r("modeldata", "biomass", "HHV", "sample", "dataset"),
    "Calculus": lambda: from_r("Ecdat", "Mathlevel", "mathlevel"),
    "Road deaths": lambda: in_logs(from_r("AER", "USSeatBelts", "fatalities")),
    "Journeys": lambda: from_r("AER", "TravelMode", "choice", "individual"),
    "Anglers": lambda: from_r("Ecdat", "Fishing", "mode", "price", "catch"),
    "Food budgets": lambda: from_r(
        "Ecdat", "BudgetUK", "wfood", "wfuel", "wcloth", "walc", "wtrans", "wother"
    ),
    "National park": lambda: from_r("Ecdat", "Kakadu", "answer", "lower", "upper"),
    "Leaves": lambda: from_r("modeldata", "leaf_id_flavia", "species"),
    "Yogurts": lambda: from_r("Ecdat", "Yogurt", "choice", "id"),
    "Salaries": lambda: from_r("ISLR", "Wage", "logwage", "wage"),
    "Migraines": lambda: from_r("carData", "KosteckiDillon", "headache", "id"),
    "Young men": lambda: from_r("Ecdat", "Males", "wage", "nr"),
    "Years of study": lambda: in_floats(from_r("AER", "CollegeDistance", "education")),
    "Benefits": lambda: from_r("Ecdat", "Benefits", "ui"),
}
FRESH: dict[str, Callable[[], Table]] = {
    "Athletes": lambda: from_r("DAAG", "ais", "sex"),
    "Frogs": lambda: from_r("DAAG", "frogs", "pres.abs"),
    "Meats": lambda: from_r("modeldata", "meats", "fat", "water", "protein"),
    "Diabetes": lambda: from_r("MASS", "Pima.te", "type"),
    "Petrol": lambda: from_r("Ecdat", "Gasoline", "lgaspcar"),
    "Counties": lambda: in_logs(from_r("Ecdat", "Crime", "crmrte")),
    "Wives' jobs": lambda: from_r("AER", "PSID1976", "participation", "hours", "wage", "repwage"),
    "Used cars": lambda: from_r("modeldata", "car_prices", "Price"),
    "Heating": lambda: from_r("Ecdat", "Heating", "depvar", "idcase"),
    "Pupils": lambda: in_floats(from_r("MASS", "nlschools", "lang")),
    "Ketchup": lambda: from_r("Ecdat", "Catsup", "choice", "id"),
    "Tickets": lambda: from_r("Ecdat", "Train", "choice", "id", "choiceid"),
    "Ontario pay": lambda: in_logs(from_r("carData", "SLID", "wages")),
    "Poverty": lambda: from_r("carData", "WVS", "poverty"),
}


def runs() -> Iterator[dict[str, Any]]:
    for table, load in (STUDIED | FRESH).items():
        rows = split(*load(), 0.3, seed=0)
        for seed in SEEDS:
            run = {"table": table, "rows": len(rows.X_train), "fresh": table in FRESH, "seed": seed}
            predicted = {
                "TabNet": predictions_of(fit_tabnet(rows, seed), rows),
                "ranks alone": predictions_of(fit_tabnet(rows, seed, embeds_distances=False), rows),
                "XGBoost": xgboost_predictions(rows, seed),
            }
            if seed == 0:
                predicted["CatBoost"] = catboost_predictions(rows, seed)
            for model, predictions in predicted.items():
                yield run | {"model": model, "error": errors(rows, predictions)["error"]}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("later_tables", runs(), SEEDS)
