"""Answer one row after another, or one chunk after another, without starting afresh each time.

One row's arithmetic takes microseconds. The rest is pandas, walking the layers and folding the
weights, and a chunk also pays for fresh memory. So the kernels that depend on the rows are recorded
once, and replayed for as long as the network stays as it was.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from ..tables.encoding import TableEncoding
from .entry import accelerate
from .replay import Replayed
from .row_encoding import RowEncoder
from .snapshot import Snapshot

Compute = Callable[[Any, Tensor], Sequence[Tensor]]
ROWS_BEFORE_RECORDING = 3  # a recording costs as much as several rows, or one chunk
MOST_WEIGHTS = 2_000_000  # checking more for changes would take longer than it saves


class Server:
    """All that can be kept from one call to the next, for one state of a network."""

    def __init__(self, network: nn.Module, encoding: TableEncoding, compiled: bool) -> None:
        self.twin = accelerate(network, compiled=compiled)
        self.encoding, self.compiled, self.snapshot = encoding, compiled, Snapshot(network)
        self.dtype = next(network.parameters()).dtype
        self.replays: dict[tuple[Compute, int], tuple[Replayed, list[Replayed]]] = {}

    @cached_property
    def encode_row(self) -> RowEncoder:
        return RowEncoder(self.encoding)

    def answer_row(self, compute: Compute, frame: pd.DataFrame) -> list[np.ndarray]:
        return self.answer(compute, torch.from_numpy(self.encode_row(frame)).to(self.dtype))

    def answer(self, compute: Compute, inputs: Tensor) -> list[np.ndarray]:
        """Each ``compute`` and each number of rows gets a recording, so keep to a few."""
        if (key := (compute, len(inputs))) not in self.replays:
            after = ROWS_BEFORE_RECORDING if len(inputs) == 1 else 0
            original = Replayed(partial(compute, self.twin), after, frozen=True)
            self.replays.setdefault(key, (original, []))  # another thread may have been quicker
        original, idle = self.replays[key]
        try:
            replay = idle.pop()  # it has one set of tensors, so it serves one thread at a time
        except IndexError:
            replay = replace(original)
        # Inference mode would hide from a recording that some reshapes are copies.
        with torch.inference_mode(False), torch.no_grad():
            results = [each.numpy().copy("K") for each in replay(inputs)]
        idle.append(replay)
        return results


_servers: WeakKeyDictionary[nn.Module, Server] = WeakKeyDictionary()


def server_for(network: nn.Module, encoding: TableEncoding, compiled: bool) -> Server | None:
    """The server of the network as it now is, or ``None`` if it cannot have one."""
    if network.training or torch.is_autocast_enabled("cpu"):
        return None
    server = _servers.get(network)
    is_for_these = server and server.encoding is encoding and server.compiled == compiled
    if not (server and is_for_these and server.snapshot.is_current()):
        _servers.pop(network, None)
        if not _suits(network):
            return None
        server = _servers[network] = Server(network, encoding, compiled)
    return server


def _suits(network: nn.Module) -> bool:
    weights = list(network.parameters())
    return (
        weights[0].dtype in (torch.float32, torch.float64)
        and sum(each.numel() for each in weights) <= MOST_WEIGHTS
        and not any(layer.training for layer in network.modules())
        and accelerate(network) is not network
    )
