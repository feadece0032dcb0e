"""Note down the kernels that PyTorch runs. This rests on names that it has not made public."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
MOST_BYTES = 20e6  # a recording keeps every result, so this bounds the memory that it adds
NOTHING_TO_REPEAT = {
    aten._unsafe_view,
    aten.empty,
    aten.empty_like,
    aten.new_empty,
    aten.promote_types,
}
ARITHMETIC = {
    f"aten::{name}{end}.Tensor" for name in ("add", "sub", "mul", "div") for end in ("", "_")
}
# If these are gone, fail here and not in the middle of an update.
_PRIVATE_NAMES = aten.add.Tensor._op, aten.add.Tensor._schema


class Recording(TorchDispatchMode):
    """The kernels that run inside ``with``, each bound to the tensors that it read and wrote.

    Those tensors stay where they are, so the views of them stay valid and need no repeating.
    """

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Callable[[], Any]] = []
        self.n_bytes, self.is_complete, self.is_paused = 0, True, False

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        result = op(*args, **kwargs)
        is_noted = self.is_complete and not self.is_paused
        if is_noted and not (op.is_view or op.overloadpacket in NOTHING_TO_REPEAT):
            self._note(op, args, kwargs, result if isinstance(result, tuple | list) else [result])
        return result

    def _note(self, op: Any, args: Any, kwargs: dict[str, Any], results: Sequence[Any]) -> None:
        if op.name() in ARITHMETIC and not isinstance(args[1], Tensor):
            args = (args[0], torch.tensor(args[1], dtype=results[0].dtype))  # convert it only once
        # A value read into Python may steer what runs next, and reshaping in place cannot repeat.
        can_repeat = torch.Tag.inplace_view not in op.tags and all(
            each is None or isinstance(each, Tensor) for each in results
        )
        if can_repeat and not op._schema.is_mutable:
            self.n_bytes += sum(each.nbytes for each in results if each is not None)
        if not can_repeat or self.n_bytes > MOST_BYTES:
            self.calls, self.is_complete = [], False
        elif op._schema.is_mutable:
            self.calls.append(partial(op._op, *args, **kwargs))
        elif len(results) == 1 and (writing := _writing_form(op)):
            self.calls.append(partial(writing[0]._op, *args, **kwargs, **{writing[1]: results[0]}))
        else:
            self.calls.append(partial(_call_and_copy, partial(op._op, *args, **kwargs), results))

    def note_whole(self, call: Callable[[], None]) -> None:
        """Make a call, and note the call itself in place of its kernels."""
        self.is_paused = True
        call()
        self.is_paused = False
        if self.is_complete:
            self.calls.append(call)

    @torch.inference_mode()
    def replay(self) -> None:
        for call in self.calls:
            call()


@cache
def _writing_form(op: Any) -> tuple[Any, str] | None:
    """The overload that writes into a given tensor, and its name for that tensor."""
    wanted = [(each.name, each.type) for each in op._schema.arguments]
    for name in op.overloadpacket.overloads():
        other = getattr(op.overloadpacket, name)
        *inputs, last = other._schema.arguments or [None]
        if last and last.is_out and [(each.name, each.type) for each in inputs] == wanted:
            return other, last.name
    return None


def _call_and_copy(call: Callable[[], Any], results: Sequence[Tensor | None]) -> None:
    found = call()
    for kept, new in zip(results, [found] if isinstance(found, Tensor) else found, strict=True):
        if kept is not None:
            kept.copy_(new)
