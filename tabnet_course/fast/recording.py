"""Note down the kernels that PyTorch runs. This rests on names that it has not made public."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, UntypedStorage
from torch.utils._python_dispatch import TorchDispatchMode

from .binding import bind
from .memory import Block, Place
from .script import Call, Script

aten = torch.ops.aten
ONLY_ALLOCATE = {aten.empty, aten.empty_like, aten.new_empty}
READ_ONLY_A_SHAPE = {aten.new_ones, aten.new_zeros, aten.ones_like, aten.zeros_like}
NOTHING_TO_REPEAT = {aten._unsafe_view, aten.promote_types}
# If these are gone, fail here and not in the middle of an update.
_PRIVATE_NAMES = aten.add.Tensor._op, aten.add.Tensor._schema


class Recording(TorchDispatchMode):
    """The kernels that run inside ``with``, and the places that each one read and wrote.

    A view is only another place in its block, so making one needs no repeating. No result is kept,
    so a recorded call takes no more memory than any other.
    """

    def __init__(self, inputs: Sequence[Tensor]) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self.blocks: WeakKeyDictionary[UntypedStorage, Block] = WeakKeyDictionary()
        self.inputs = self._places(inputs, [], are_new=True)
        self.is_complete, self.is_paused = True, False

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or the first recording would import PyTorch's compiler, which takes seconds

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        result = op._op(*args, **kwargs)
        if self.is_complete and not self.is_paused and (kernel := _describe(op)):
            results = result if isinstance(result, tuple | list) else [result]
            # A value read into Python may steer what runs next.
            gives_tensors = all(each is None or isinstance(each, Tensor) for each in results)
            self.is_complete = gives_tensors and kernel.can_repeat
            self._note(op, kernel, args, kwargs, results)
        return result

    def _note(self, op: Any, kernel: "Kernel", args: Any, kwargs: Any, results: Any) -> None:
        reads: list[Block] = []
        writes: list[Block] = []
        args = self._places(args, reads)
        kwargs = dict(zip(kwargs, self._places(kwargs.values(), reads), strict=True))
        results = self._places(results, writes, are_new=True)
        if kernel.changes:
            given = dict(zip(kernel.names, args, strict=False)) | kwargs
            self._places([given.get(name) for name in kernel.changes], writes)
        if op.overloadpacket not in ONLY_ALLOCATE:
            if op.overloadpacket in READ_ONLY_A_SHAPE:
                reads, args = [], [None, *args[1:]]
            values = args, kwargs, results
            self.calls.append(Call(partial(bind, op), values, reads, writes, kernel.is_random))

    def note_whole(self, function: Callable[..., None], arguments: Sequence[Any]) -> None:
        """Make a call, and note the call itself in place of its kernels."""
        self.is_paused = True
        function(*arguments)
        self.is_paused = False
        used: list[Block] = []
        places = self._places(arguments, used)
        self.calls.append(Call(partial(partial, function), places, used, used))

    def script(self, results: Sequence[Tensor]) -> Script | None:
        """What was recorded, or ``None`` if it cannot be repeated."""
        given = [place.block for place in self.inputs]
        script = Script(self.calls, self.inputs, self._places(results, given))
        for storage, block in self.blocks.items():  # those that are still in use, as gradients are
            if block not in given:
                block.kept = storage
        return script if self.is_complete else None

    def _places(self, values: Any, found: list[Block], *, are_new: bool = False) -> list[Any]:
        """Nested lists, with a place for each tensor. Their blocks are added to ``found``."""
        described = []
        for each in values:
            if isinstance(each, Tensor):
                storage = each.untyped_storage()
                if (block := self.blocks.get(storage)) is None:
                    block = Block(storage.nbytes(), None if are_new else storage)
                    self.blocks[storage] = block
                layout = int(each.storage_offset()), each.shape, each.stride()
                each = Place(block, each.dtype, layout)
            elif isinstance(each, list | tuple):
                each = self._places(each, found, are_new=are_new)
            if isinstance(each, Place):
                found.append(each.block)
            described.append(each)
        return described


class Kernel(NamedTuple):
    names: list[str]  # of its arguments
    changes: list[str]  # the arguments that it writes into
    is_random: bool
    can_repeat: bool


@cache
def _describe(op: Any) -> Kernel | None:
    """``None`` if a replay can do without the kernel."""
    if op.is_view or op.namespace == "profiler" or op.overloadpacket in NOTHING_TO_REPEAT:
        return None
    arguments = op._schema.arguments
    return Kernel(
        names=[each.name for each in arguments],
        changes=[each.name for each in arguments if each.is_write],
        is_random=torch.Tag.nondeterministic_seeded in op.tags,
        can_repeat=torch.Tag.inplace_view not in op.tags,  # reshaping in place cannot
    )
