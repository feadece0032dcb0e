"""Take a large batch forward and back a few ghosts at a time.

After the input norm, no ghost meets another until their losses are added. So each *tile* of ghosts
can go through the network and back on its own. Memory then holds the results of a tile and not of
a batch, and two threads can work without waiting for each other.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..nn.modern import apply_by_member
from ..nn.table_network import TableNetwork
from ..training.loop import Update
from ..training.objectives import Prediction
from ..training.rows import Batch
from .layers import normalise, tile_sizes
from .steps import suits
from .threads import two_at_a_time

TILE_CELLS = 2**19  # in the widest layer
FEWEST_TILES = 4


def tiled_if_large(update: Update, otherwise: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Use tiles for the batches that are large enough, if the objective allows it."""
    if type(update.objective) is not Prediction or type(update.network) is not TableNetwork:
        return otherwise
    tiled = TiledUpdate(**vars(update))
    return lambda *batch: (tiled if tiled.suits(batch[0]) else otherwise)(*batch)


class Tile(NamedTuple):
    n_ghosts: int
    f: Tensor  # (features, rows), after the input norm
    grad_f: Tensor  # to be filled in
    targets: Tensor
    weights: Tensor


class Worker:
    """Adds up some tiles' shares of a batch's loss, gradients and statistics."""

    def __init__(self, update: Any) -> None:
        self.row_loss, self.entropy = update.objective.row_loss, update.entropy
        self.lambda_sparse, body = update.lambda_sparse, update.network.body
        # The parameters are shared. The norms are its own, and keep only the latest statistics.
        self.body = copy.deepcopy(body, memo={id(each): each for each in body.parameters()})
        for norm in _ghost_norms(self.body):
            norm.momentum = 1.0
        self.latest = _statistics(_ghost_norms(self.body))
        self.totals: list[Tensor] = []

    @torch.enable_grad()
    def add_up(
        self, tiles: Sequence[Tile], parameters: Sequence[Tensor], n_rows: int, n_ghosts: int
    ) -> None:
        sums = [tiles[0].f.new_zeros(()), *map(torch.zeros_like, parameters)]
        statistics = list(map(torch.zeros_like, self.latest))
        for tile in tiles:
            f, share = tile.f.contiguous().requires_grad_(), len(tile.targets) / n_rows
            steps = self.body.encoder.decide(f)
            outputs = apply_by_member(self.body.head, steps.output)
            loss = share * (self.row_loss(outputs, tile.targets) * tile.weights).mean()
            whole = loss + share * self.lambda_sparse * self.entropy(steps.masks)
            grad_f, *grads = torch.autograd.grad(whole, [f, *parameters], materialize_grads=True)
            tile.grad_f.copy_(grad_f)
            torch._foreach_add_(sums, [loss.detach(), *grads])
            torch._foreach_add_(statistics, self.latest, alpha=tile.n_ghosts / n_ghosts)
        self.totals = sums + statistics


@dataclass
class TiledUpdate(Update):
    """For the twin of a ``TableNetwork``, with ``Prediction`` as its objective."""

    network: Any
    n_threads: int = field(default_factory=torch.get_num_threads)  # before a trainer spares any

    @cached_property
    def norms(self) -> list[Any]:
        return _ghost_norms(self.network.body)

    @cached_property
    def tile_rows(self) -> int:
        return TILE_CELLS // max(norm.num_features for norm in self.norms)

    @cached_property
    def workers(self) -> list[Worker]:
        return [Worker(self), Worker(self)]

    def suits(self, inputs: Tensor) -> bool:
        encoder, ghost_size = self.network.body.encoder, self.norms[0].ghost_size or len(inputs)
        is_large = len(inputs) >= FEWEST_TILES * max(self.tile_rows, ghost_size)
        return is_large and encoder.input_norm.weight.requires_grad and suits(encoder, inputs)

    def loss_and_gradients(
        self, batch: Batch, parameters: Sequence[Tensor]
    ) -> tuple[Tensor, Sequence[Tensor]]:
        embedding = self.network.embedding
        x = embedding(self.objective.blanked(batch.inputs, embedding, self.generator))
        f = normalise(self.network.body.encoder.input_norm, x.T.contiguous())
        counts, lengths = tile_sizes(len(x), self.norms[0].ghost_size, self.tile_rows)
        grad_f = torch.empty_like(f)
        cut = [each.split(lengths, dim=1) for each in (f.detach(), grad_f)]
        cut += [each.split(lengths) for each in (batch.targets, batch.weights)]
        tiles, workers = list(map(Tile, counts, *cut)), self.workers

        def work(turn: int) -> None:  # fixed shares, so that no sum depends on the clock
            workers[turn].add_up(tiles[turn::2], parameters, len(x), sum(counts))

        two_at_a_time(work, range(2), is_safe=True, n_threads=self.n_threads)
        loss, *totals = torch._foreach_add(workers[0].totals, workers[1].totals)
        grads, statistics = totals[: len(parameters)], totals[len(parameters) :]
        torch._foreach_lerp_(_statistics(self.norms), statistics, self.norms[0].momentum)
        before_tiles = torch.autograd.grad(f, parameters, grad_f, materialize_grads=True)
        return loss, torch._foreach_add(grads, before_tiles)


def _ghost_norms(body: Any) -> list[Any]:
    norms = (layer for layer in body.modules() if isinstance(layer, nn.BatchNorm1d))
    return [norm for norm in norms if norm is not body.encoder.input_norm]


def _statistics(norms: list[Any]) -> list[Tensor]:
    return [each for norm in norms for each in (norm.running_mean, norm.running_var)]
