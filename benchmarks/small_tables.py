"""What small tables gain from screening, distances beside ranks, a hedged head and a light fit.

It reads no test row: each seed splits the training rows. It takes 25 to 40 minutes on one core.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from tabnet_course.estimators import recipes

from .accuracy import fit_tabnet, predictions_of, share_of_zeros
from .real_tables import SEEN, Split, load_split, load_validation_split
from .record import record
from .rivals import errors

SEEDS = range(20)
MOST_ROWS = 3_500  # to train on
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "unscreened": {"screening": False},
    "ranks alone": {"embeds_distances": False},
    "never light": {},
}


@torch.no_grad()
def unhedged_chances(model: Any, rows: Split) -> np.ndarray:
    inputs = torch.from_numpy(model.encoding_.encode(rows.X_test))
    scores = model.network_.by_member(inputs).output  # (rows, members, classes)
    return scores.mean(dim=1).softmax(dim=1).numpy()


def runs() -> Iterator[dict[str, Any]]:
    tables = [name for name in SEEN if len(load_split(name).X_train) <= MOST_ROWS]
    for table, seed, variant in product(tables, SEEDS, VARIANTS):
        rows = load_validation_split(table, seed)
        light_rows = range(0) if variant == "never light" else recipes.LIGHT_ROWS
        with patch.object(recipes, "LIGHT_ROWS", light_rows):
            model = fit_tabnet(rows, seed, **VARIANTS[variant])
        found = {"error": errors(rows, predictions_of(model, rows))["error"]}
        if not rows.is_regression:
            found["error, unhedged"] = errors(rows, unhedged_chances(model, rows))["error"]
        is_light = model.settings_.least_patience > 0
        run = {"table": table, "seed": seed, "variant": variant, "light": is_light}
        yield run | found | {"zeros": share_of_zeros(model, rows)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("small_tables", runs(), SEEDS)
