"""A recorded list of kernels: cut it down to those that matter, give it memory, and run it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .memory import Block, Memory, Place, allot


class Call(NamedTuple):
    """A kernel. ``bind`` takes its ``values``, with tensors for their places, and gives a call."""

    bind: Callable[..., Callable[[], Any]]
    values: Sequence[Any]
    reads: list[Block]
    writes: list[Block]
    is_random: bool = False

    def bound_to(self, memory: Memory) -> Callable[[], Any]:
        return self.bind(*_with_tensors(self.values, memory))


@dataclass
class Script:
    """It holds no results, so one script serves any number of replays."""

    calls: list[Call]
    inputs: list[Place]
    results: list[Place]

    def drop_unused(self) -> None:
        """Drop the kernels whose work reaches neither the results nor any older tensor."""
        needed, calls = {place.block for place in self.results}, []
        for call in reversed(self.calls):
            if call.is_random or any(b in needed or b.kept is not None for b in call.writes):
                needed.update(call.reads)
                calls.append(call)
        self.calls = calls[::-1]

    def settle_constants(self) -> None:
        """Run the kernels that the inputs do not reach, once and for all."""
        varying, n_before = {place.block for place in self.inputs}, 0
        # A kernel that fills a tensor must stay if a later one adds to it. So go round again.
        while len(varying) > n_before:
            n_before = len(varying)
            for call in self.calls:
                if call.is_random or not varying.isdisjoint(call.reads + call.writes):
                    varying.update(call.writes)
        constant = [call for call in self.calls if varying.isdisjoint(call.writes)]
        self.calls = [call for call in self.calls if not varying.isdisjoint(call.writes)]
        blocks = {block for call in constant for block in call.reads + call.writes}
        memory = allot([], lasting=blocks)
        for call in constant:
            call.bound_to(memory)()
        for block, storage in memory.items():
            block.kept = storage


class Replay:
    """A script with memory of its own, so it serves one thread at a time."""

    def __init__(self, script: Script) -> None:
        uses = [dict.fromkeys(call.reads + call.writes) for call in script.calls]
        memory = allot(uses, {place.block for place in script.inputs + script.results})
        self.calls = [call.bound_to(memory) for call in script.calls]
        self.inputs, self.results = _with_tensors([script.inputs, script.results], memory)

    @torch.inference_mode()
    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        for kept, new in zip(self.inputs, inputs, strict=True):
            kept.copy_(new)
        for call in self.calls:
            call()
        return self.results


def _with_tensors(value: Any, memory: Memory) -> Any:
    if isinstance(value, Place):
        return value.tensor_in(memory)
    if isinstance(value, list | tuple):
        return [_with_tensors(each, memory) for each in value]
    if isinstance(value, dict):
        return {name: _with_tensors(each, memory) for name, each in value.items()}
    return value
