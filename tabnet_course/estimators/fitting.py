"""Train a new network as its settings say."""

import warnings
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from torch import Tensor

from ..fast import accelerate, collecting_seldom, without_compiler
from ..nn.table_network import TableNetwork
from ..tables.encoding import TableEncoding
from ..training.loop import Trainer
from ..training.objectives import NoisyPrediction, Objective, Prediction, Reconstruction, RowLoss
from ..training.optimizers import make_optimizers
from ..training.rows import Rows, count_batches
from ..training.schedules import Schedule, one_cycle, staircase_decay
from ..training.screening import evidence_by_input
from .refitting import refit
from .settings import Settings

HIGHEST_BLANK_RATE, BLANKS_IN_AN_EPOCH = 0.005, 15
ENOUGH_UNKNOWN_ROWS = 10
IMPORTANCE_ROWS = 4096
MOST_WARM_UP = 15  # updates
NEARLY_EXACT = 0.1  # of the loss of a constant prediction


def objective_for(
    encoding: TableEncoding, settings: Settings, row_loss: RowLoss, constant: np.ndarray, rows: Rows
) -> Prediction:
    """``constant`` is the output that does best without reading a row."""
    plain = Prediction(blank_rates(encoding, settings, len(rows)), row_loss)
    # With one column that varies there is nothing to select, and noise would only blur it.
    if not settings.mask_noise or len(set(encoding.owners)) < 2:
        return plain
    _, targets, weights = rows.table
    output = torch.tensor(constant).to(weights)
    # In parts, since a score for every row and class could fill the memory.
    losses = [row_loss(output.expand(len(part), 1, -1), part) for part in targets.split(4096)]
    constant_loss = (torch.cat(losses) * weights).mean().item()
    return NoisyPrediction(plain, constant_loss, settings.mask_noise, settings.fading_sparsity)


def screen_columns(network: TableNetwork, encoding: TableEncoding, training: Rows) -> None:
    """Give each column that is evidently related to the target a floor in the first mask.

    With few rows, the masks would otherwise settle on a few of many good columns.
    """
    floor = network.get_buffer("body.encoder.attentions.0.floor")
    inputs, targets, _ = next(training.batches(len(training), torch.device("cpu")))
    evidence = np.zeros(len(floor))
    by_input = evidence_by_input(inputs.numpy(), targets.numpy(), encoding.n_codes)
    np.maximum.at(evidence, encoding.owners, by_input)  # a date has several inputs
    floor.copy_(torch.from_numpy(evidence / len(floor)))


@collecting_seldom()
def train_network(
    network: TableNetwork,
    objective: Objective,
    settings: Settings,
    training: Rows,
    validation: Rows | None,
    rng: np.random.Generator,
    parameters: Mapping[str, Any],
    score: Callable[[torch.nn.Module], float] | None = None,
) -> dict[str, Any]:
    """Find the best epoch. With ``refit``, then train on from there, on the whole table.

    Returns what the estimator keeps, under the names of its attributes.
    """
    rates = _rates(network, settings, is_pretraining=isinstance(objective, Reconstruction))
    weight_decay, muon_rounds = settings.weight_decay, settings.muon_rounds
    trainer = Trainer(
        network,
        objective,
        make_optimizers(
            network, weight_decay, settings.optimizer, rates, without_compiler, muon_rounds
        ),
        _schedule(settings, len(training)),
        settings.batch_size,
        settings.lambda_sparse,
        rng,
        equal_batches=settings.equal_batches,
        averaged_share=settings.averaged_share,
        score=score,
        least_patience=settings.least_patience,
        flat_epochs=settings.flat_epochs,
    )
    accelerate(trainer, compiled=parameters["compiled"], cuda_graphs=parameters["cuda_graphs"])
    if settings.selective:
        trainer.start_statistics(training)
    verbose = parameters["verbose"]
    best_epoch = trainer.train(
        training, validation, settings.max_epochs, settings.patience, verbose
    )
    history, n_updates = trainer.history, trainer.n_updates
    if settings.refit and trainer.mishap is None:
        refit(trainer, settings, Rows.of(training.table), best_epoch, verbose)
        n_updates += trainer.n_updates
    elif validation is not None and trainer.average and _is_nearly_exact(objective):
        trainer.settle_statistics(training, validation, best_epoch)
    if mishap := trainer.mishap:
        cause = str(mishap) or "Training was interrupted."
        message = f"{cause} The model keeps its best weights, from epoch {best_epoch}."
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    return set_aside(training, rng) | {
        "network_": network,
        "settings_": settings,
        "best_epoch_": best_epoch,
        "n_updates_": n_updates,
        "_history": history,
    }


def _is_nearly_exact(objective: Objective) -> bool:
    """Only where little error is left do slightly wrong statistics add much to it."""
    return isinstance(objective, NoisyPrediction) and objective.unexplained.item() < NEARLY_EXACT


def _rates(network: TableNetwork, settings: Settings, is_pretraining: bool) -> dict[Tensor, float]:
    """Each parameter's multiple of the learning rate. The last pattern that fits it counts."""
    rates = {
        "*": 1.0,
        "embedding.*": settings.embedding_rate,
        "*.encoder.transformers.*": settings.transformer_rate,
        "*.attentions.*": settings.attention_rate,
    }
    if settings.selective:
        rates["*.attentions.*.bias"] = 0.0  # the preference does its job
        if not is_pretraining:  # which cannot know what columns the labels will need
            rates["*.preference"] = settings.preference_rate
    return {
        parameter: rate
        for name, parameter in network.named_parameters()
        for pattern, rate in rates.items()
        if fnmatchcase(name, pattern)
    }


def _schedule(settings: Settings, n_rows: int) -> Schedule:
    if settings.decay_rate is None:
        n_updates = settings.max_epochs * count_batches(n_rows, settings.batch_size)
        return one_cycle(settings.learning_rate, n_updates, min(0.1, MOST_WARM_UP / n_updates))
    return staircase_decay(settings.learning_rate, settings.decay_rate, settings.decay_every)


def set_aside(rows: Rows, rng: np.random.Generator) -> dict[str, Any]:
    """Rows for ``feature_importances_``, which is computed only when asked for."""
    sample = next(rows.batches(IMPORTANCE_ROWS, torch.device("cpu"), rng))
    return {"_sample": sample.inputs[:IMPORTANCE_ROWS].numpy(), "_importances": None}


def make_rng(random_state: Any) -> np.random.Generator:
    """A generator of our own, so that global random state is neither read nor changed."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            f"random_state must be None or a whole number of at least 0, not {random_state!r}."
        ) from None


def blank_rates(encoding: TableEncoding, settings: Settings, n_rows: int) -> list[float]:
    """Blank a few cells of each input whose unknown slot the data would leave untrained."""
    rate = min(HIGHEST_BLANK_RATE, BLANKS_IN_AN_EPOCH / n_rows)
    return [
        rate * (each.n_unknown < ENOUGH_UNKNOWN_ROWS)
        if each.n_codes or settings.blank_numbers
        else 0.0
        for each in encoding.inputs
    ]
