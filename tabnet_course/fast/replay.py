"""Record the kernels of one training update, and run them again on each later batch.

A small network spends most of an update outside its kernels: in Python, in autograd, and in making
views and tensors. Every batch of one shape runs the same kernels, so all that is needed only once.
This is to a CPU what a CUDA graph is to a GPU.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

from torch import Tensor

_recording: ContextVar[Any] = ContextVar("the recording in progress", default=None)


def replayed(
    function: Callable[..., Sequence[Tensor]], *, after: int = 1, frozen: bool = False
) -> Any:
    """A function of CPU tensors that is recorded ``after`` so many calls with given shapes.

    It must depend on nothing that changes but tensors, and if ``frozen``, on nothing that changes
    but its arguments. Each replay overwrites the last's results.
    """
    try:
        from .recording import Recording
    except (ImportError, AttributeError):
        return function
    n_calls: Counter[Any] = Counter()
    recorded: dict[Any, tuple[Recording, list[Tensor], Sequence[Tensor]] | None] = {}

    def call(*inputs: Tensor) -> Sequence[Tensor]:
        shapes = tuple(each.shape for each in inputs)
        if found := recorded.get(shapes):
            recording, kept_inputs, results = found
            for kept, new in zip(kept_inputs, inputs, strict=True):
                kept.copy_(new)
            recording.replay()
            return results
        n_calls[shapes] += 1
        if shapes in recorded or n_calls[shapes] <= after:
            return function(*inputs)
        kept_inputs = [each.clone() for each in inputs]
        with Recording() as recording:
            token = _recording.set(recording)
            try:
                results = function(*kept_inputs)
            finally:
                _recording.reset(token)
        recording.drop_unused(results)
        if frozen:
            recording.drop_constant(kept_inputs)
        recording.reuse_memory(results)
        recorded[shapes] = (recording, kept_inputs, results) if recording.is_complete else None
        return results

    return call


def as_one_call(function: Callable[..., None]) -> Callable[..., None]:
    """Have a replay call ``function`` itself, which must write its results into its arguments.

    That is for work that PyTorch does not see, and for a loop whose length depends on the batch.
    """

    def call(*arguments: Any) -> None:
        if recording := _recording.get():
            recording.note_whole(partial(function, *arguments), arguments)
        else:
            function(*arguments)

    return call
