"""Run a plain layer quickly, by reading its weights. Inputs and results are (channels, rows)."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from ..functional import sparsemax
from ..nn.modern import Scaled
from ..nn.selecting import PreferringAttention
from ..nn.sizes import even_ghosts
from . import products
from .blocks import GatedBlocks, folded_blocks
from .compiled.kernels import CompiledBlocks, compiled_evaluation
from .masks import QuickSparsemax
from .single import for_each_ghost, joined, mean_of_ghosts

TILE_CELLS = 3 * 2**18
WIDEST_COMPILED = 64  # n_d + n_a; in a wider transformer, oneDNN's products gain more than C++


def transform(transformer: Any, x: Tensor, compiled: bool) -> Tensor:
    """A feature transformer."""
    norms = [block.norm for block in transformer.blocks]
    linears = [block.linear for block in transformer.blocks]
    weights, n_members = [each.weight for each in linears], getattr(linears[0], "n_members", 1)
    if products.USES_ONEDNN and len(weights[0]) > 2 * n_members * WIDEST_COMPILED:
        compiled = False
    if not norms[0].training:
        evaluate = compiled_evaluation if compiled else folded_blocks
        return evaluate(x, weights, *_gains_and_biases(norms), n_members)
    scales, shifts = _stacked(norms, "weight", "bias")
    blocks: Any = CompiledBlocks if compiled else GatedBlocks
    # Ghosts do not mix, so a few at a time can go through all the blocks while they are in cache.
    # The compiled kernels do that themselves.
    most_rows = x.shape[1] if compiled else TILE_CELLS // scales.shape[1]
    tiles = [
        (*blocks.apply(tile, scales, shifts, n_ghosts, n_members, norms[0].eps, *weights), n_ghosts)
        for tile, n_ghosts in _tiles(x, norms[0].ghost_size, most_rows)
    ]
    return _join_and_track(tiles, norms)


def attend(attention: Any, a: Tensor, prior: Tensor, compiled: bool) -> Tensor:
    """An attentive transformer."""
    if isinstance(attention, PreferringAttention):
        scores = attention.column_scores()[:, None]
        if attention.reads_row:
            by_row = normalise(attention.norm, attention.linear.weight @ a)
            scores = scores.add(by_row, alpha=attention.gain)
    else:
        scores = normalise(attention.norm, attention.linear.weight @ a)
    scores, normaliser = prior * scores, attention.normaliser
    if isinstance(normaliser, Scaled):
        scores, normaliser = normaliser.factor * scores, normaliser.normalise
    if normaliser is sparsemax:
        return QuickSparsemax.apply(scores, compiled)
    return normaliser(scores.T).T


def normalise(norm: Any, x: Tensor) -> Tensor:
    """A ghost batch norm. Each channel of each ghost is one group, so one call does them all."""
    if not norm.training:
        gain = norm.weight * (norm.running_var + norm.eps).rsqrt()
        # Not addcmul, which is not vectorised when two of its arguments are broadcast.
        return (x - norm.running_mean[:, None]).mul_(gain[:, None]).add_(norm.bias[:, None])
    tiles = []
    for tile, n_ghosts in _tiles(x, norm.ghost_size, x.shape[1]):
        n_groups, size = len(x) * n_ghosts, tile.shape[1] // n_ghosts
        weight, bias = (for_each_ghost(each, n_ghosts) for each in (norm.weight, norm.bias))
        groups = tile.contiguous().view(1, n_groups, size)
        output, *statistics = torch.native_group_norm(
            groups, weight, bias, 1, n_groups, size, n_groups, norm.eps
        )
        means, rstds = (each.detach().view(1, -1, n_ghosts) for each in statistics)
        tiles.append((output.view_as(tile), means, rstds, n_ghosts))
    return _join_and_track(tiles, [norm])


def tile_sizes(n_rows: int, ghost_size: int | None, most_rows: int) -> tuple[list[int], list[int]]:
    """Cut a batch into runs of equal ghosts. Return how many ghosts and rows each has."""
    counts, lengths = [], []
    for n_ghosts, size in even_ghosts(n_rows, ghost_size):
        most = max(1, most_rows // size)
        for start in range(0, n_ghosts, most):
            counts.append(min(most, n_ghosts - start))
            lengths.append(counts[-1] * size)
    return counts, lengths


def _tiles(x: Tensor, ghost_size: int | None, most_rows: int) -> Iterator[tuple[Tensor, int]]:
    counts, lengths = tile_sizes(x.shape[1], ghost_size, most_rows)
    return zip(x.split(lengths, dim=1) if len(lengths) > 1 else [x], counts, strict=True)


def _join_and_track(tiles: Sequence[tuple[Any, ...]], norms: list[Any]) -> Tensor:
    """Put the tiles' outputs together, and move the norms' running statistics."""
    outputs, statistics = [], []
    for output, means, rstds, n_ghosts in tiles:  # the statistics are (norms, channels, ghosts)
        size = output.shape[1] // n_ghosts
        variances = (rstds.pow(-2) - norms[0].eps).clamp_min(0) * (size / (size - 1))
        outputs.append(output)
        statistics.append(torch.cat([means, variances]))
    output, latest = joined(outputs, -1), joined(statistics, -1)
    running = [norm.running_mean for norm in norms] + [norm.running_var for norm in norms]
    torch._foreach_lerp_(running, mean_of_ghosts(latest).unbind(), norms[0].momentum)
    return output


def _gains_and_biases(norms: list[Any]) -> tuple[Tensor, Tensor]:
    scales, shifts, means, variances = _stacked(
        norms, "weight", "bias", "running_mean", "running_var"
    )
    gains = scales * (variances + norms[0].eps).rsqrt()
    return gains, shifts - gains * means


def _stacked(norms: list[Any], *names: str) -> list[Tensor]:
    return [torch.stack([getattr(norm, name) for norm in norms]) for name in names]
