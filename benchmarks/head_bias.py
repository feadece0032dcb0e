"""What the head's bias is worth, on tables with a rare class. About 4 minutes on one core."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch

from tabnet_course.estimators.recipes import RECIPES

from .accuracy import fit_tabnet, predictions_of
from .real_tables import load_split
from .record import record
from .rivals import errors

SEEDS = range(3)
TABLES = ("Insurers", "Medicaid", "Caravan", "Default")


def runs() -> Iterator[dict[str, Any]]:
    for table, recipe, has_bias, seed in product(TABLES, RECIPES, (False, True), SEEDS):
        rows = load_split(table)
        model = fit_tabnet(rows, seed, recipe, head_bias=has_bias)
        found = errors(rows, predictions_of(model, rows))
        yield {"table": table, "recipe": recipe, "bias": has_bias, "seed": seed} | found


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("head_bias", runs(), SEEDS)
