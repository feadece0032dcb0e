"""The one training loop, for the classifier, the regressor and the pretrainer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..functional import sparsity_loss
from .averaging import WeightAverage
from .objectives import Objective
from .progress import progress_bar
from .rows import Batch, Rows
from .schedules import Schedule
from .statistics import measure_statistics

BATCHES_TO_SETTLE = 100
FLAT = 1.005  # the highest loss of a flat stretch, over its lowest


class Epoch(NamedTuple):
    """One line of the history. Neither loss includes the sparsity term."""

    train_loss: float
    validation_loss: float  # NaN if there are no validation rows
    learning_rate: float
    validation_score: float = math.nan  # if the trainer has a ``score``

    @property
    def badness(self) -> tuple[float, float]:
        """The best epoch has the highest score. The loss decides if there is none, or a tie."""
        score = 0.0 if math.isnan(self.validation_score) else self.validation_score
        return -score, self.validation_loss


@dataclass
class Update:
    """Learn from one batch, and return its loss."""

    network: nn.Module
    objective: Objective
    optimizers: Sequence[torch.optim.Optimizer]
    generator: torch.Generator
    lambda_sparse: float
    largest_gradient: float | None
    entropy: Callable[[Tensor], Tensor] = sparsity_loss

    def __call__(self, *batch: Tensor) -> Tensor:
        parameters = [each for each in self.network.parameters() if each.requires_grad]
        loss, gradients = self.loss_and_gradients(Batch(*batch), parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient.contiguous()  # as the fused optimiser needs it
        if self.largest_gradient:
            nn.utils.clip_grad_norm_(parameters, self.largest_gradient)
        for optimizer in self.optimizers:
            optimizer.step()
        return loss.detach()

    def loss_and_gradients(
        self, batch: Batch, parameters: Sequence[Tensor]
    ) -> tuple[Tensor, Sequence[Tensor]]:
        """The gradients include those of the sparsity term, and the loss does not."""
        loss, masks = self.objective(self.network, batch, self.generator)
        whole = loss
        if self.lambda_sparse:
            whole = loss + self.objective.sparsity_weight(self.lambda_sparse) * self.entropy(masks)
        return loss, torch.autograd.grad(whole, parameters, materialize_grads=True)


@dataclass
class Trainer:
    """A network, what it should minimise, and the state of its optimisation."""

    network: nn.Module
    objective: Objective
    optimizers: Sequence[torch.optim.Optimizer]
    schedule: Schedule
    batch_size: int
    lambda_sparse: float
    rng: np.random.Generator
    freeze_statistics: bool = False  # for batches too small to normalise by their own
    averaged_share: float = 0.0  # of the latest updates, whose mean weights are judged and kept
    largest_gradient: float | None = None  # a longer one is scaled down to this norm
    score: Callable[[nn.Module], float] | None = None  # of the validation rows; higher is better
    least_patience: int = 0  # an early best epoch shortens the wait, to so many; 0 never does
    flat_epochs: int = 0  # stop once the validation loss has been flat for so many; 0 never does
    equal_batches: bool = False
    n_updates: int = 0
    history: list[Epoch] = field(default_factory=list)
    mishap: BaseException | None = None  # what cut training short, once it had weights to keep

    def __post_init__(self) -> None:
        self.device = next(self.network.parameters()).device
        self.objective.to(self.device)
        self.generator = torch.Generator("cpu" if self.device.type == "meta" else self.device)
        share = self.averaged_share
        self.average = WeightAverage(self.network, share) if share else None
        self.judged = self.average.network if self.average else self.network
        self.update: Any = Update(
            self.network,
            self.objective,
            self.optimizers,
            self.generator,
            self.lambda_sparse,
            self.largest_gradient,
        )

    def train(
        self, training: Rows, validation: Rows | None, max_epochs: int, patience: int, verbose: bool
    ) -> int:
        """Train, leave the network with its best weights, and return the number of their epoch.

        Without validation rows, the best weights are the latest. ``patience=0`` never stops early.
        """
        least_badness, best_epoch, best_weights = (math.inf, math.inf), 0, {}
        with progress_bar(max_epochs, verbose) as report:
            try:
                for number in range(1, max_epochs + 1):
                    epoch = self._checked_epoch(training, validation)
                    if validation is None or epoch.badness < least_badness:
                        best_weights = copy_weights(self.judged)
                        least_badness, best_epoch = epoch.badness, number
                    report(epoch.train_loss, epoch.validation_loss)
                    if self._has_waited(number, best_epoch, patience) or self._is_flat():
                        break
            except (FloatingPointError, KeyboardInterrupt) as stop:
                if not best_epoch:
                    raise
                self.mishap = stop
        self.keep(best_weights)
        if validation is not None:
            self.objective.note_validation(self.history[best_epoch - 1].validation_loss)
        return best_epoch

    def keep(self, weights: dict[str, Tensor]) -> None:
        """Leave the network with these weights, ready to predict."""
        self.network.load_state_dict(weights)
        self.network.zero_grad()
        self.network.eval()

    def restart(self, schedule: Schedule) -> None:
        """Forget all that training has left behind, except the network's weights."""
        self.schedule, self.n_updates, self.history = schedule, 0, []
        if self.average:
            self.average.n_updates = 0
        for optimizer in self.optimizers:
            for state in optimizer.state.values():
                for memory in state.values():  # such as the momentum
                    memory.zero_()

    def _checked_epoch(self, training: Rows, validation: Rows | None) -> Epoch:
        train_loss = self.run_epoch(training).item()  # the loop waits for the device only here
        held_out_loss = 0.0 if validation is None else self.evaluate(validation).item()
        weights = torch.cat([each.flatten() for each in self.judged.state_dict().values()])
        if not math.isfinite(train_loss + held_out_loss + weights.abs().max().item()):
            raise FloatingPointError(
                f"Training diverged in epoch {len(self.history) + 1}: the loss or the weights "
                "are no longer finite. Lower learning_rate."
            )
        rate = self.schedule(self.n_updates - 1)
        if validation is None:
            epoch = Epoch(train_loss, math.nan, rate)
        else:
            epoch = Epoch(train_loss, held_out_loss, rate, self._validation_score())
            self.objective.note_validation(held_out_loss)
        self.history.append(epoch)
        return epoch

    def _has_waited(self, number: int, best_epoch: int, patience: int) -> bool:
        """A loss that is lowest very early seldom falls again, so it may get less patience."""
        if self.least_patience:
            patience = min(patience, max(math.ceil(best_epoch / 2), self.least_patience))
        return 0 < patience <= number - best_epoch

    def _is_flat(self) -> bool:
        """On a flat stretch, chance still gives new best epochs, so patience may never run out."""
        losses = [epoch.validation_loss for epoch in self.history[-self.flat_epochs - 1 :]]
        is_judged = 0 < self.flat_epochs < len(losses) and self.score is None
        return is_judged and max(losses) < FLAT * min(losses)

    def _validation_score(self) -> float:
        return self.score(self.judged) if self.score else math.nan

    @torch.enable_grad()
    def run_epoch(self, rows: Rows) -> Tensor:
        """Make one update for each batch, and return the mean loss."""
        self.network.train(not self.freeze_statistics)
        self.objective.train()
        self.generator.manual_seed(int(self.rng.integers(2**62)))
        total, n_rows = torch.zeros((), device=self.device), 0
        for batch in rows.batches(self.batch_size, self.device, self.rng, equal=self.equal_batches):
            for optimizer in self.optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = self.schedule(self.n_updates) * group.get("rate", 1)
            total.add_(self.update(*batch), alpha=len(batch.inputs))
            n_rows += len(batch.inputs)
            if self.average:
                self.average.update()
            self.n_updates += 1
        return total / n_rows

    def start_statistics(self, rows: Rows) -> None:
        """Set the running statistics from one batch. They start at 0 and 1, which is far off."""
        run = partial(self.objective.train(), self.network, generator=self.generator)
        batches = rows.batches(self.batch_size, self.device, self.rng)
        measure_statistics(self.network, run, islice(batches, 1))

    def settle_statistics(self, training: Rows, validation: Rows, best_epoch: int) -> None:
        """Measure the statistics for the kept weights, and use them if validation improves.

        A mean of several networks' statistics is not quite the statistics of their mean weights.
        """
        self.judged.load_state_dict(self.network.state_dict())
        run = partial(self.objective.eval(), self.judged, generator=self.generator)
        batches = training.batches(self.batch_size, self.device, self.rng)
        measure_statistics(self.judged, run, islice(batches, BATCHES_TO_SETTLE))
        before = self.history[best_epoch - 1]
        after = before._replace(
            validation_loss=self.evaluate(validation).item(),
            validation_score=self._validation_score(),
        )
        if after.badness < before.badness:
            self.history[best_epoch - 1] = after
            self.network.load_state_dict(self.judged.state_dict())

    @torch.no_grad()
    def evaluate(self, rows: Rows) -> Tensor:
        """The mean loss on rows that are not trained on."""
        self.judged.eval()
        self.objective.eval()
        self.generator.manual_seed(0)  # pretraining hides the same cells every time
        total = torch.zeros((), device=self.device)
        for batch in rows.batches(max(self.batch_size, 1024), self.device):
            total += self.objective(self.judged, batch, self.generator)[0] * len(batch.inputs)
        return total / len(rows)


def copy_weights(network: nn.Module) -> dict[str, Tensor]:
    """A snapshot of the parameters and running statistics."""
    return {name: tensor.clone() for name, tensor in network.state_dict().items()}
