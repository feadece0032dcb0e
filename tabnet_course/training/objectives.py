"""What the loop minimises. An objective gives a batch's loss, and the masks behind it."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import torch
from torch import Generator, Tensor, nn

from ..functional import reconstruction_loss
from ..nn.embedding import ColumnEmbedding
from ..nn.selecting import noisy_masks
from ..nn.table_network import TableNetwork
from ..tables.targets import LARGEST_LOG
from .rows import Batch

RowLoss = Callable[[Tensor, Tensor], Tensor]
MIN_SCALE = 0.25  # of a scaled column; a rare flag would otherwise drown out the rest


def cross_entropy_by_row(scores: Tensor, labels: Tensor) -> Tensor:
    """Of scores ``(rows, members, classes)``, averaged over the members."""
    by_class = scores.permute(1, 2, 0).log_softmax(dim=1)
    return -by_class.gather(1, labels.expand(len(by_class), 1, -1)).mean(dim=(0, 1))


def squared_error_by_row(predictions: Tensor, values: Tensor) -> Tensor:
    """Of predictions ``(rows, members, targets)``."""
    return (predictions - values.unsqueeze(1)).square().mean(dim=(1, 2))


def absolute_error_by_row(predictions: Tensor, values: Tensor) -> Tensor:
    """It is lowest at the median, where the squared error is lowest at the mean."""
    return (predictions - values.unsqueeze(1)).abs().mean(dim=(1, 2))


def pinball_loss_by_row(predictions: Tensor, values: Tensor, quantile: float) -> Tensor:
    """Each unit too low costs ``quantile``, and each unit too high costs ``1 - quantile``."""
    shortfall = values.unsqueeze(1) - predictions
    return (quantile * shortfall + torch.relu(-shortfall)).mean(dim=(1, 2))


def poisson_deviance_by_row(logarithms: Tensor, values: Tensor) -> Tensor:
    """For counts. The network gives the logarithm of its prediction, which is so never negative."""
    logarithms, values = logarithms.clamp_max(LARGEST_LOG), values.unsqueeze(1)
    halves = torch.xlogy(values, values) - values * logarithms - values + logarithms.exp()
    return 2 * halves.mean(dim=(1, 2))


class Objective(nn.Module):
    """The part that objectives share.

    ``blank_rates`` is the share of each input's cells to make unknown in training. It teaches the
    network what to do with a missing value or a new category that the data never showed it.
    """

    blank_rates: Tensor

    def __init__(self, blank_rates: Sequence[float]) -> None:
        super().__init__()
        self.blanks_any = any(blank_rates)
        self.register_buffer("blank_rates", torch.tensor(blank_rates))

    def blanked(self, inputs: Tensor, embedding: ColumnEmbedding, generator: Generator) -> Tensor:
        if not (self.training and self.blanks_any):
            return inputs
        # One draw for each cell, since a missing cell takes all of its column's inputs with it.
        shape = (len(inputs), embedding.n_columns)
        chance = torch.rand(shape, generator=generator, device=inputs.device)
        by_input = chance.index_select(1, embedding.owners)
        return inputs.masked_fill(by_input < self.blank_rates, torch.nan)

    def sparsity_weight(self, lambda_sparse: float) -> Tensor | float:
        return lambda_sparse

    def note_validation(self, loss: float) -> None:
        """Hear the validation loss of the network's present weights."""


class Prediction(Objective):
    """Predict the targets."""

    def __init__(self, blank_rates: Sequence[float], row_loss: RowLoss) -> None:
        super().__init__(blank_rates)
        self.row_loss = row_loss

    def forward(
        self, network: TableNetwork, batch: Batch, generator: Generator
    ) -> tuple[Tensor, Tensor]:
        inputs = self.blanked(batch.inputs, network.embedding, generator)
        # The members learn apart, and are judged by the prediction that they make together.
        result = network.by_member(inputs) if self.training else network(inputs)
        outputs = result.output if self.training else result.output.unsqueeze(1)
        return (self.row_loss(outputs, batch.targets) * batch.weights).mean(), result.masks


class NoisyPrediction(Prediction):
    """Predict the targets, with noise behind the masks.

    The better the table can be predicted, the more a weak column is worth keeping. So the noise
    follows the share of the loss that is still unexplained, and so may the sparsity loss.
    ``constant_loss`` is the loss of the best prediction that reads no row.

    That share is measured on the validation rows, once there is a loss for them. The training loss
    also falls when the network memorises, which is just when the noise should stay.
    """

    noise: Tensor
    pressure: Tensor
    unexplained: Tensor
    pace: Tensor

    def __init__(
        self, plain: Prediction, constant_loss: float, noise: float, fading_sparsity: bool
    ) -> None:
        super().__init__(plain.blank_rates.tolist(), plain.row_loss)
        self.constant_loss = max(constant_loss, 1e-6)
        self.fading_sparsity = fading_sparsity
        self.register_buffer("noise", torch.tensor(noise))
        self.register_buffer("pressure", torch.tensor(0.0))  # the least weight, before it fades
        self.register_buffer("unexplained", torch.tensor(1.0))
        self.register_buffer("pace", torch.tensor(0.2))  # at which it follows the training loss

    def forward(
        self, network: TableNetwork, batch: Batch, generator: Generator
    ) -> tuple[Tensor, Tensor]:
        if not self.training:
            return super().forward(network, batch, generator)
        with noisy_masks(network.body.encoder, self.noise * self.unexplained.sqrt(), generator):
            loss, masks = super().forward(network, batch, generator)
        latest = (loss.detach() / self.constant_loss).clamp(0, 1)
        self.unexplained.lerp_(latest.to(self.unexplained), self.pace)
        return loss, masks

    def sparsity_weight(self, lambda_sparse: float) -> Tensor | float:
        if not self.fading_sparsity:
            return lambda_sparse
        return self.pressure.clamp_min(lambda_sparse) * self.unexplained

    def note_validation(self, loss: float) -> None:
        self.unexplained.fill_(min(loss / self.constant_loss, 1))
        self.pace.zero_()

    def prepare_refit(self, pressure: float) -> None:
        """The columns are chosen by now, and noise blurs a nearly exact fit most."""
        self.noise.mul_(self.unexplained**0.25)
        self.pressure.fill_(pressure)


class Reconstruction(Objective):
    """Hide cells at random, and rebuild them from the rest of their row.

    Numbers get the paper's scaled squared error. Categories get cross-entropy: aiming at their
    learned embeddings would let the network win by making those all equal.
    """

    scales: Tensor
    number_outputs: Tensor

    def __init__(
        self,
        blank_rates: Sequence[float],
        n_codes: Sequence[int],
        scales: Tensor,
        hidden_share: float,
    ) -> None:
        super().__init__(blank_rates)
        self.hidden_share = hidden_share
        spans = list(zip(n_codes, output_spans(n_codes), strict=True))
        self.category_spans = {place: span for place, (n, span) in enumerate(spans) if n}
        starts = [span.start for n, span in spans if not n]
        self.register_buffer("number_outputs", torch.tensor(starts, dtype=torch.long))
        self.register_buffer("scales", scales)  # (inputs,)

    def forward(
        self, network: TableNetwork, batch: Batch, generator: Generator
    ) -> tuple[Tensor, Tensor]:
        inputs, embedding = batch.inputs, network.embedding
        shape = (len(inputs), embedding.n_columns)
        hidden = torch.rand(shape, generator=generator, device=inputs.device) < self.hidden_share
        result = network(self.blanked(inputs, embedding, generator), hidden)
        scored = hidden[:, embedding.owners] & ~inputs.isnan()  # (rows, inputs)

        numbers = embedding.number_inputs
        rebuilt = result.output[:, self.number_outputs]
        loss = reconstruction_loss(
            rebuilt, inputs[:, numbers], scored[:, numbers], self.scales[numbers], MIN_SCALE
        )
        for place, span in self.category_spans.items():
            codes = inputs[:, place].nan_to_num().long()
            surprise = cross_entropy_by_row(result.output[:, None, span], codes)
            loss = loss + (surprise * scored[:, place]).mean()
        return loss, result.masks


def output_spans(n_codes: Sequence[int]) -> list[slice]:
    """Where the decoder puts each input: one value for a number, one score for each code."""
    ends = accumulate((count or 1 for count in n_codes), initial=0)
    return [slice(start, stop) for start, stop in pairwise(ends)]
