"""Run a fitted network over many rows."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from ..fast import accelerate, collecting_seldom, two_at_a_time
from ..functional import softmax
from ..nn.table_network import TableNetwork

BLOCK_ROWS = 2**14
CHUNK_CELLS = 2**18  # in the widest layer


def outputs_of(network: TableNetwork, inputs: Tensor) -> list[Tensor]:
    return [network(inputs).output]


def probabilities_of(network: TableNetwork, inputs: Tensor) -> list[Tensor]:
    return [softmax(network(inputs).output)]


def explanations_of(network: TableNetwork, inputs: Tensor) -> list[Tensor]:
    """The importance, the masks and the contributions, each with the rows first."""
    steps = network.encode(inputs)
    return [steps.importance, steps.masks.transpose(0, 1), steps.contributions.T]


@collecting_seldom()
def run_in_chunks(
    network: TableNetwork,
    compute: Callable[..., Sequence[Tensor]],
    n_rows: int,
    fetch: Callable[[slice], Sequence[Any]],
    compiled: bool = False,
    server: Any = None,
) -> list[np.ndarray]:
    """Call ``compute`` with the network and what ``fetch`` gives for each range of rows.

    Memory then holds the results and little else, however many rows there are. Rows are fetched
    in blocks, which suit pandas, and computed in smaller chunks, which suit the processor's cache.
    A ``server`` replays the chunks of full size.
    """
    if network.training:
        network.eval()
    weights = next(network.parameters())
    linears = (each for each in network.modules() if isinstance(each, torch.nn.Linear))
    widest = max(max(each.weight.shape) for each in linears)
    size = min(max(64, CHUNK_CELLS // widest), BLOCK_ROWS)
    quick = server.twin if server else accelerate(network, compiled=compiled)
    gathered: list[np.ndarray] = []
    # Masks are made a column at a time, and pandas keeps them so. To turn them over is slow.
    make_room = partial(_room_for, n_rows, order="F" if compute is explanations_of else "C")
    in_turn = threading.Lock()  # two threads may run blocks, and pandas is not made for that

    @torch.inference_mode()
    def run_block(rows: slice) -> None:
        with in_turn:
            block = fetch(rows)
        for start in range(0, len(block[0]), size):
            chunk = [
                torch.asarray(array[start : start + size], copy=True).to(weights) for array in block
            ]
            if server and len(chunk[0]) == size:
                parts = server.answer(compute, *chunk)
            else:
                parts = [part.cpu().numpy() for part in compute(quick, *chunk)]
            if not gathered:
                with in_turn:
                    gathered[:] = gathered or [make_room(part) for part in parts]
            for whole, part in zip(gathered, parts, strict=True):
                whole[rows][start : start + size] = part

    blocks = [slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS)]
    two_at_a_time(run_block, blocks, is_safe=quick is not network)
    return gathered


def _room_for(n_rows: int, part: np.ndarray, order: Literal["C", "F"]) -> np.ndarray:
    return np.empty((n_rows, *part.shape[1:]), part.dtype, order)
