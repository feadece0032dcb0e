"""The refit, which carries on from the best epoch's weights with no rows held out."""

import math

from ..training.loop import Trainer, copy_weights
from ..training.objectives import NoisyPrediction
from ..training.rows import Rows, count_batches
from ..training.schedules import Schedule, one_cycle
from .settings import Settings

LENGTH, RATE = 0.3, 0.5  # as shares of the best epoch's number, and of the learning rate
UPDATES_TO_SETTLE = 40


def refit(trainer: Trainer, settings: Settings, rows: Rows, best_epoch: int, verbose: bool) -> None:
    """If it is cut short, the trainer has the ``mishap``, and the network is as it was before."""
    before = copy_weights(trainer.network)
    n_epochs, schedule = plan_refit(settings, len(rows), best_epoch)
    trainer.restart(schedule)
    if isinstance(trainer.objective, NoisyPrediction):
        # A small table is now pressed harder for sparse masks. To do so from the start would also
        # close the weak columns that were not yet put to use.
        trainer.objective.prepare_refit(settings.refit_pressure * min(100 / len(rows), 0.1))
    try:
        trainer.train(rows, None, n_epochs, patience=0, verbose=verbose)
    except (FloatingPointError, KeyboardInterrupt) as stop:  # in its first epoch
        trainer.mishap = stop
    if trainer.mishap:
        trainer.keep(before)


def plan_refit(settings: Settings, n_rows: int, best_epoch: int) -> tuple[int, Schedule]:
    """Its number of epochs, and its learning rates."""
    n_batches = count_batches(n_rows, settings.batch_size)
    # A few held-out rows can favour a very early epoch by chance, so such a fit gets more.
    enough = min(math.ceil(settings.fewest_updates / n_batches), settings.max_epochs)
    n_epochs = max(round(LENGTH * best_epoch), enough - best_epoch, 1)
    n_updates = n_epochs * n_batches
    # A few large updates would shake the weights, and leave them no time to settle.
    peak = RATE * settings.learning_rate * min(n_updates / UPDATES_TO_SETTLE, 1)
    return n_epochs, one_cycle(peak, n_updates)
