"""Note down the kernels that PyTorch runs. This rests on names that it has not made public."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from .binding import bind
from .memory import address, share_memory

aten = torch.ops.aten
MOST_BYTES = 64e6  # every result is kept until the recording ends, so this bounds its memory
NOTHING_TO_REPEAT = {
    aten._unsafe_view,
    aten.empty,
    aten.empty_like,
    aten.new_empty,
    aten.promote_types,
}
READ_ONLY_A_SHAPE = {aten.new_ones, aten.new_zeros, aten.ones_like, aten.zeros_like}
# If these are gone, fail here and not in the middle of an update.
_PRIVATE_NAMES = aten.add.Tensor._op, aten.add.Tensor._schema


class Call(NamedTuple):
    """A kernel, its tensors, and the addresses of the memory that it reads and writes."""

    run: Callable[[], Any]
    tensors: list[Tensor]
    reads: set[int]
    writes: set[int]
    is_random: bool = False


class Recording(TorchDispatchMode):
    """The kernels that run inside ``with``, each bound to the tensors that it read and wrote.

    Those tensors stay where they are, so the views of them stay valid and need no repeating.
    """

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self.made: set[int] = set()  # memory that nothing outside the recording can see
        self.n_bytes, self.is_complete, self.is_paused = 0, True, False

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or the first recording would import PyTorch's compiler, which takes seconds

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        result = op(*args, **kwargs)
        is_noted = self.is_complete and not self.is_paused and op.namespace != "profiler"
        if is_noted and not (op.is_view or op.overloadpacket in NOTHING_TO_REPEAT):
            self._note(op, args, kwargs, result if isinstance(result, tuple | list) else [result])
        return result

    def _note(self, op: Any, args: Any, kwargs: dict[str, Any], results: Sequence[Any]) -> None:
        # A value read into Python may steer what runs next, and reshaping in place cannot repeat.
        can_repeat = torch.Tag.inplace_view not in op.tags and all(
            each is None or isinstance(each, Tensor) for each in results
        )
        if can_repeat and not op._schema.is_mutable:
            self.n_bytes += sum(each.nbytes for each in results if each is not None)
            self.made |= addresses(results)
        if not can_repeat or self.n_bytes > MOST_BYTES:
            self.calls, self.is_complete = [], False
            return
        given = dict(zip((each.name for each in op._schema.arguments), args, strict=False)) | kwargs
        changed = [given.get(each.name) for each in op._schema.arguments if each.is_write]
        reads, writes = addresses([*given.values()]), addresses([results, changed])
        if op.overloadpacket in READ_ONLY_A_SHAPE:
            reads = set()
        is_random = torch.Tag.nondeterministic_seeded in op.tags
        tensors = list(_tensors([*given.values(), results]))
        self.calls.append(Call(bind(op, args, kwargs, results), tensors, reads, writes, is_random))

    def note_whole(self, call: Callable[[], None], arguments: Sequence[Any]) -> None:
        """Make a call, and note the call itself in place of its kernels."""
        self.is_paused = True
        call()
        self.is_paused = False
        if self.is_complete:
            used = addresses(arguments)
            self.calls.append(Call(call, list(_tensors(arguments)), used, used))

    def drop_unused(self, results: Sequence[Tensor]) -> None:
        """Drop the kernels whose work reaches neither ``results`` nor any older tensor."""
        needed, kept = addresses(results), []
        for call in reversed(self.calls):
            if call.writes & needed or call.writes - self.made or call.is_random:
                needed |= call.reads
                kept.append(call)
        self.calls = kept[::-1]

    def drop_constant(self, inputs: Sequence[Tensor]) -> None:
        """Drop the kernels that ``inputs`` do not reach. Their results stay as they now are."""
        varying, n_before = addresses(inputs), 0
        # A kernel that fills a tensor must stay if a later one adds to it. So go round again.
        while len(varying) > n_before:
            n_before = len(varying)
            for call in self.calls:
                if (call.reads | call.writes) & varying or call.is_random:
                    varying |= call.writes
        self.calls = [call for call in self.calls if call.writes & varying]
        self.made &= varying

    def reuse_memory(self, results: Sequence[Tensor]) -> None:
        """Keep only ``results`` apart. This comes last, since it changes the addresses."""
        share_memory([call.tensors for call in self.calls], self.made - addresses(results))

    @torch.inference_mode()
    def replay(self) -> None:
        for call in self.calls:
            call.run()


def addresses(values: Any) -> set[int]:
    """Of the tensors in nested lists."""
    return set(map(address, _tensors(values)))


def _tensors(values: Any) -> Iterator[Tensor]:
    for each in values:
        if isinstance(each, Tensor):
            yield each
        elif isinstance(each, list | tuple):
            yield from _tensors(each)
