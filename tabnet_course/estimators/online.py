"""Carry on training a network on rows as they arrive."""

import copy
from typing import Any

import numpy as np

from ..fast import accelerate
from ..training.loop import Trainer
from ..training.objectives import Objective
from ..training.optimizers import make_optimizers
from ..training.rows import Rows
from .fitting import set_aside
from .settings import Settings

RATE_SHARE = 0.1  # of the highest learning rate: a stream has no end to wind down towards
WARM_UP_UPDATES = 10  # Adam's first steps are at full size, whatever the gradient
FEWEST_ROWS_FOR_STATISTICS = 32
UPDATES_TO_SETTLE = 100


def fresh_state(rng: np.random.Generator) -> dict[str, Any]:
    """What one pass hands to the next, before there has been any."""
    return {"seed": int(rng.integers(2**62)), "n_updates": 0, "optimizer": {}}


def continue_training(
    model: Any, objective: Objective, settings: Settings, rows: Rows
) -> dict[str, Any]:
    """Make one pass over ``rows``, and return the estimator's attributes as they then are.

    A copy of the network is trained, so a failure changes nothing, and other threads can go on
    predicting with the original.
    """
    network, state = copy.deepcopy(model.network_), model._online
    (optimizer,) = make_optimizers(network, settings.weight_decay)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": copy.deepcopy(state["optimizer"])})

    def schedule(update: int) -> float:
        warmth = min(1, (state["n_updates"] + update + 1) / WARM_UP_UPDATES)
        return RATE_SHARE * settings.learning_rate * warmth

    # A day's rows may be few, or all alike, and would then ruin batch norm's running statistics.
    freeze = len(rows) < FEWEST_ROWS_FOR_STATISTICS or model.n_updates_ >= UPDATES_TO_SETTLE
    rng = np.random.default_rng([state["seed"], state["n_updates"]])
    size, lambda_sparse = settings.batch_size, settings.lambda_sparse
    trainer = Trainer(network, objective, [optimizer], schedule, size, lambda_sparse, rng, freeze)
    accelerate(trainer, compiled=model.compiled).train(rows, None, 1, patience=0, verbose=False)
    n_updates = state["n_updates"] + trainer.n_updates
    return set_aside(rows, rng) | {
        "network_": network,
        "settings_": settings,
        "best_epoch_": len(model._history) + 1,
        "n_updates_": model.n_updates_ + trainer.n_updates,
        "_history": model._history + trainer.history,
        "_online": state | {"n_updates": n_updates, "optimizer": optimizer.state_dict()["state"]},
    }
