"""Describe a recording's tensors without keeping them, and lay them out again in little memory."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, UntypedStorage


@dataclass(eq=False, slots=True)
class Block:
    """The memory behind a tensor and its views."""

    n_bytes: int
    kept: UntypedStorage | None  # set if something outside the recording can see it


Memory = dict[Block, UntypedStorage]


@dataclass(slots=True)
class Place:
    """Where a tensor lies in its block."""

    block: Block
    dtype: torch.dtype
    layout: tuple[int, Sequence[int], Sequence[int]]  # the offset, the shape and the strides

    def tensor_in(self, memory: Memory) -> Tensor:
        storage = memory[self.block] if self.block.kept is None else self.block.kept
        return torch.empty(0, dtype=self.dtype, device="cpu").set_(storage, *self.layout)


def allot(uses: Sequence[Collection[Block]], lasting: Collection[Block]) -> Memory:
    """Give each block the memory of an earlier one that is no longer needed, if there is one.

    ``uses`` has the blocks of each kernel in turn. The ``lasting`` ones share with no other.
    """
    memory = {block: _fresh(block) for block in lasting if block.kept is None}
    last_use = {block: turn for turn, blocks in enumerate(uses) for block in blocks}
    free: dict[int, list[UntypedStorage]] = defaultdict(list)  # by size, the latest used last
    for turn, blocks in enumerate(uses):
        passing = [block for block in blocks if block.kept is None and block not in lasting]
        for block in passing:
            if block not in memory:
                spare = free[block.n_bytes]
                memory[block] = spare.pop() if spare else _fresh(block)
        for block in passing:
            if last_use[block] == turn:
                free[block.n_bytes].append(memory[block])
    return memory


def _fresh(block: Block) -> UntypedStorage:
    return UntypedStorage(block.n_bytes, device="cpu")
