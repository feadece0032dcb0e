"""A default fit on Adult beside the faster peer's, and the time to that peer's best accuracy.

Run it with nothing else running. It takes about 5 minutes on two cores. Both stop early on the
same tenth of the rows, and accuracies are on those. The peer gets the encoding that it asks for,
untimed. Ours is not compiled.
"""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tabnet_course import TabNetClassifier

from .measuring import in_new_process
from .paper_tables import load_parts
from .peers import PEERS, peer_classifier
from .record import record

SEEDS = range(6)
OURS, PEER = "tabnet_course", PEERS[1]


def peer_run(seed: int) -> dict[str, float]:
    warnings.simplefilter("ignore")
    (X, y), (X_held, y_held), _ = load_parts("Adult", seed)
    arrays, n_codes = [np.empty(each.shape, np.float32) for each in (X, X_held)], {}
    for place, (name, cells) in enumerate(X.items()):
        for array, frame in zip(arrays, (X, X_held), strict=True):
            if cells.dtype.kind == "i":
                array[:, place] = (frame[name] - cells.mean()) / cells.std()
            else:
                known = cells.value_counts().index
                array[:, place], n_codes[place] = (
                    known.get_indexer(pd.Index(frame[name])) + 1,
                    len(known) + 1,
                )
    categories = {"cat_idxs": list(n_codes), "cat_dims": list(n_codes.values())}
    model = peer_classifier(PEER)(**categories, seed=seed, verbose=0, device_name="cpu")
    held_out = {"eval_set": [(arrays[1], y_held.to_numpy())], "eval_metric": ["accuracy"]}
    model.fit(arrays[0][:2048], y.to_numpy()[:2048], max_epochs=1, compute_importance=False)
    model = peer_classifier(PEER)(**categories, seed=seed, verbose=0, device_name="cpu")
    start = time.perf_counter()
    model.fit(arrays[0], y.to_numpy(), **held_out, compute_importance=False)
    seconds = time.perf_counter() - start
    share_to_best = (model.best_epoch + 1) / len(model.history["loss"])
    return {
        "seconds": seconds,
        "accuracy": model.best_cost,
        "to peer's best": seconds * share_to_best,
    }


def our_run(seed: int, goal: float) -> dict[str, float | None]:
    """The time to the goal is that of the shortest whole fit, of 1 to 5 epochs, that reaches it."""
    (X, y), held_out, _ = load_parts("Adult", seed)
    TabNetClassifier(max_epochs=1, device="cpu").fit(X[:2048], y[:2048])

    def timed(max_epochs: int | None) -> tuple[float, float]:
        model = TabNetClassifier(max_epochs=max_epochs, device="cpu", random_state=seed)
        start = time.perf_counter()
        model.fit(X, y, eval_set=held_out)
        return time.perf_counter() - start, model.score(*held_out)

    seconds, accuracy = timed(None)
    to_goal = next((took for took, reached in map(timed, range(1, 6)) if reached >= goal), None)
    return {"seconds": seconds, "accuracy": accuracy, "to peer's best": to_goal}


def runs() -> Iterator[dict[str, Any]]:
    for seed in SEEDS:
        theirs = in_new_process(peer_run, seed)
        yield {"library": PEER, "seed": seed} | theirs
        yield {"library": OURS, "seed": seed} | in_new_process(our_run, seed, theirs["accuracy"])


if __name__ == "__main__":
    record("race", runs(), SEEDS)
