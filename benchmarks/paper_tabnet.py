"""The paper's networks on the paper's tables. Name the tables to run: syn, small, poker or forest.

On one core, with the compiled mode, these take about 30, 10, 22 and 25 minutes. The groups
poker_modern and forest_modern, which have the default recipe, take about 1 and 30.
"""

import sys
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch

from tabnet_course import TabNetClassifier

from .paper_tables import SEEDS, SYN, load_parts, score
from .record import record

GROUPS = {"syn": SYN, "small": ["Adult", "Mushroom"], "poker": ["Poker"], "forest": ["Covertype"]}
# These tell whether a table is hard, or the paper's recipe is weak.
GROUPS |= {"poker_modern": ["Poker"], "forest_modern": ["Covertype"]}
MODERN: dict[str, dict[str, Any]] = {
    "Poker": {"max_epochs": 200},
    "Covertype": {"max_epochs": 60, "n_d": 96, "n_a": 32},  # each member is as wide as the paper's
}


class Setup(NamedTuple):
    width: int
    n_steps: int
    gamma: float
    lambda_sparse: float
    batch_size: int
    virtual_batch_size: int
    momentum: float  # 1 - m_B
    learning_rate: float
    decay_rate: float
    decay_every: int
    max_epochs: int
    patience: int
    optimizer: str = "adamw"
    weight_decay: float = 0.0
    score_gain: float | None = None


# The paper's settings, with its number of updates as the limit. Stopping early is our addition.
SETUPS = {
    "Syn1": Setup(16, 4, 2.0, 0.02, 3000, 100, 0.3, 0.02, 0.7, 200, 1333, 60),
    **dict.fromkeys(SYN[1:3], Setup(16, 4, 2.0, 0.01, 3000, 100, 0.3, 0.02, 0.7, 200, 1333, 60)),
    **dict.fromkeys(SYN[3:], Setup(16, 5, 1.5, 0.005, 3000, 100, 0.3, 0.02, 0.7, 200, 1333, 60)),
    "Adult": Setup(16, 5, 1.5, 1e-4, 4096, 128, 0.02, 0.02, 0.4, 2500, 1100, 60),
    "Mushroom": Setup(8, 3, 1.5, 1e-3, 2048, 128, 0.1, 0.01, 0.8, 400, 3333, 150),
    "Poker": Setup(16, 4, 1.5, 1e-6, 4096, 1024, 0.05, 0.01, 0.95, 500, 4166, 0),  # half as long
    # The paper's training would take days. This has smaller batches, Muon with weight decay, and
    # masks that start soft.
    "Covertype": Setup(64, 5, 1.5, 1e-4, 2048, 512, 0.05, 0.02, 0.9, 160, 45, 0, "muon", 0.05, 4),
}


def published_model(name: str) -> TabNetClassifier:
    settings = SETUPS[name]._asdict()
    settings["n_d"] = settings["n_a"] = settings.pop("width")
    return TabNetClassifier(recipe="paper", **settings)


def runs(names: list[str], is_modern: bool) -> Iterator[dict[str, Any]]:
    for name, seed in [(table, each) for table in names for each in SEEDS[table]]:
        train, validation, (X, y) = load_parts(name, seed)
        model = TabNetClassifier(**MODERN[name], patience=0) if is_modern else published_model(name)
        start = time.process_time()
        model.set_params(compiled=True, random_state=seed).fit(*train, eval_set=validation)
        seconds = time.process_time() - start
        top = int(model.feature_importances_.argmax())
        yield {
            "table": name,
            "model": "modern TabNet" if is_modern else "TabNet",
            "seed": seed,
            "score": score(name, y, model.predict_proba(X)),
            "seconds": seconds,
            "updates": model.n_updates_,
            "batch": model.settings_.batch_size,
            "top column": X.columns[top],
            "its importance": float(model.feature_importances_[top]),
        }


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in GROUPS:
        sys.exit(f"Name one of {list(GROUPS)}.")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    names, is_modern = GROUPS[sys.argv[1]], sys.argv[1].endswith("_modern")
    record(f"paper_{sys.argv[1]}", runs(names, is_modern), SEEDS[names[0]])
