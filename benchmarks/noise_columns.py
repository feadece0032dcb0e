"""Real tables with a shuffled copy of each column added: do the masks close the copies?

Five are among the tables set aside. Attrition was the hardest of those that we tuned on. It takes
about 3 minutes on one core.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import torch

from .accuracy import predictions_of
from .real_tables import NOISE, SEEN, UNSEEN, load_split, split, with_noise
from .recipe_steps import CHANGES, fit_with
from .record import record
from .rivals import errors

SEEDS = range(3)
TABLES = ("Sacramento", "Plebiscite", "Wells", "Doctor visits", "Telephones", "Attrition")


def runs() -> Iterator[dict[str, Any]]:
    for table, selects, seed in product(TABLES, (False, True), SEEDS):
        changes = [name for name in CHANGES if selects or name != "selection"]
        clean = load_split(table)
        noisy = split(*with_noise((SEEN | UNSEEN)[table]()), 0.3, seed=0)  # the same rows
        clean_error = errors(clean, predictions_of(fit_with(changes, clean, seed), clean))["error"]
        model = fit_with(changes, noisy, seed)
        explanation = model.explain(noisy.X_test)
        is_copy = noisy.X_test.columns.str.endswith(NOISE)
        yield {
            "table": table,
            "rows": len(noisy.X_train),
            "selection": selects,
            "seed": seed,
            "clean error": clean_error,
            "error": errors(noisy, predictions_of(model, noisy))["error"],
            "importance": float(np.asarray(explanation.importance)[:, is_copy].sum(axis=1).mean()),
            "zeros": float((explanation.masks[..., is_copy] == 0).mean()),
        }


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("noise_columns", runs(), SEEDS)
