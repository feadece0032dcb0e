"""Carry on training a network on rows as they arrive."""

import copy
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from ..fast import accelerate, without_compiler
from ..training.loop import Trainer
from ..training.objectives import Prediction, RowLoss
from ..training.optimizers import make_optimizers
from ..training.rows import Rows
from .examples import Examples
from .fitting import blank_rates, set_aside
from .recipes import resolve_settings

RATE_SHARE = 0.1  # of the highest learning rate: a stream has no end to wind down towards
WARM_UP_UPDATES = 10  # Adam's first steps are at full size, whatever the gradient
FEWEST_ROWS_FOR_STATISTICS = 32
UPDATES_TO_SETTLE = 100
LARGEST_GRADIENT = 1.0  # Adam would remember a huge one, and take tiny steps for long after
WILD_SCORE = 30  # standard deviations
ONE_PASS_AT_A_TIME = threading.RLock()  # or two threads would each train a copy, and one be lost


def fresh_state(rng: np.random.Generator) -> dict[str, Any]:
    """What one pass hands to the next, before there has been any."""
    return {"seed": int(rng.integers(2**62)), "n_updates": 0, "optimizer": {}}


def continue_training(
    model: Any, examples: Examples, parameters: Mapping[str, Any], row_loss: RowLoss
) -> dict[str, Any]:
    """Make one pass over the examples, and return the estimator's attributes as they then are.

    A copy of the network is trained, so a failure changes nothing, and other threads can go on
    predicting with the original.
    """
    rows, earlier = Rows.of(examples.encoded(model.encoding_, model._weight_unit)), model.settings_
    kept = {"batch_size": model.batch_size or earlier.batch_size}
    kept |= {"head_bias": earlier.head_bias, "doubt": earlier.doubt}
    settings = resolve_settings({**parameters, **kept}, len(rows), fixed=earlier)
    objective = Prediction(blank_rates(model.encoding_, settings, len(rows)), row_loss)
    network, state = copy.deepcopy(model.network_), model._online
    (optimizer,) = make_optimizers(network, settings.weight_decay, adapt=without_compiler)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": copy.deepcopy(state["optimizer"])})

    def schedule(update: int) -> float:
        warmth = min(1, (state["n_updates"] + update + 1) / WARM_UP_UPDATES)
        return RATE_SHARE * settings.learning_rate * warmth

    # A day's rows may be few, all alike or wild, and would ruin batch norm's running statistics.
    freeze = len(rows) < FEWEST_ROWS_FOR_STATISTICS or model.n_updates_ >= UPDATES_TO_SETTLE
    freeze = freeze or _has_a_wild_number(rows, model.encoding_.n_codes)
    rng = np.random.default_rng([state["seed"], state["n_updates"]])
    trainer = Trainer(
        network,
        objective,
        [optimizer],
        schedule,
        settings.batch_size,
        settings.lambda_sparse,
        rng,
        freeze_statistics=freeze,
        largest_gradient=LARGEST_GRADIENT,
    )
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


def _has_a_wild_number(rows: Rows, n_codes: Sequence[int]) -> bool:
    """Whether a number lies so many standard deviations out that it would skew a batch's mean."""
    is_number = torch.tensor(n_codes) == 0  # the other inputs are the codes of categories
    # A flag that is set in one row of n lies sqrt(n) deviations out, and is no mistake.
    limit = max(WILD_SCORE, len(rows) ** 0.5)
    for batch in rows.batches(1024, torch.device("cpu")):  # a sparse table is never dense whole
        deviations = batch.inputs[:, is_number].abs()  # the encoding has scaled them already
        if (deviations > limit).any():
            return True
    return False
