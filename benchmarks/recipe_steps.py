"""From the paper's recipe to the default one, a change at a time, and the default less each change.

Each table is cut to at most 4,000 training rows. It takes about 15 minutes on one core.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import torch

from tabnet_course.estimators.recipes import RECIPES

from .accuracy import fit_tabnet, predictions_of, share_of_zeros
from .real_tables import Split, load_split
from .record import record
from .rivals import errors, xgboost_predictions

SEEDS = range(3)
TABLES, MOST_ROWS = ("Concrete", "California", "Covertype"), 4_000
# The settings behind each change. The first is all that the others leave.
CHANGES = {
    "basics": (),
    "quantiles": ("scaling", "embeds_distances"),
    "embeddings": ("embedding_width", "n_bins", "curve_rate", "embeds_repeats"),
    "soft masks": ("attention_scale", "score_gain"),
    "selection": ("selective", "mask_noise", "fading_sparsity", "screening"),
    "members": ("n_members",),
    "averaging": ("averaged_share",),
    "Muon": ("optimizer",),
    "refit": ("refit",),
}


def selections() -> list[list[str]]:
    names = list(CHANGES)
    ladder = [names[:count] for count in range(len(names) + 1)]
    return ladder + [[name for name in names if name != left_out] for left_out in names[1:-1]]


def fit_with(changes: Sequence[str], rows: Split, seed: int) -> Any:
    undone = [setting for name in CHANGES if name not in changes for setting in CHANGES[name]]
    as_in_paper = {name: getattr(RECIPES["paper"], name) for name in undone}
    return fit_tabnet(rows, seed, "modern" if changes else "paper", **as_in_paper)


def runs() -> Iterator[dict[str, Any]]:
    for table, seed in product(TABLES, SEEDS):
        rows = load_split(table)
        rows = rows._replace(X_train=rows.X_train[:MOST_ROWS], y_train=rows.y_train[:MOST_ROWS])
        run = {"table": table, "rows": len(rows.X_train), "seed": seed}
        yield run | {"model": "XGBoost"} | errors(rows, xgboost_predictions(rows, seed))
        for changes in selections():
            start = time.process_time()
            model = fit_with(changes, rows, seed)
            costs = {"seconds": time.process_time() - start, "zeros": share_of_zeros(model, rows)}
            found = errors(rows, predictions_of(model, rows))
            yield run | {"model": "TabNet", "changes": changes} | found | costs


if __name__ == "__main__":
    torch.set_num_threads(1)
    record("recipe_steps", runs(), SEEDS)
