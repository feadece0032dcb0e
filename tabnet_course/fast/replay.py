"""Record the kernels of one training update, and run them again on each later batch.

A small network spends most of an update outside its kernels: in Python, in autograd, and in making
views and tensors. Every batch of one shape runs the same kernels, so all that is needed only once.
This is to a CPU what a CUDA graph is to a GPU.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from torch import Tensor

from .script import Replay, Script

_recording: ContextVar[Any] = ContextVar("the recording in progress", default=None)


@dataclass
class Replayed:
    """A function of CPU tensors that is recorded ``after`` so many calls with given shapes.

    It must depend on nothing that changes but tensors, and if ``frozen``, on nothing that changes
    but its arguments. Each replay overwrites the last's results, so each thread needs a copy from
    ``dataclasses.replace``. Such copies share their recordings.
    """

    function: Callable[..., Sequence[Tensor]]
    after: int = 1
    frozen: bool = False
    n_calls: dict[Any, "count[int]"] = field(default_factory=lambda: defaultdict(count))
    scripts: dict[Any, Script] = field(default_factory=dict)
    replays: dict[Any, Replay] = field(default_factory=dict, init=False)

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        shapes = tuple(each.shape for each in inputs)
        if shapes in self.scripts:
            if shapes not in self.replays:
                self.replays[shapes] = Replay(self.scripts[shapes])
            return self.replays[shapes](*inputs)
        if next(self.n_calls[shapes]) != self.after:
            return self.function(*inputs)
        results, script = _record(self.function, [each.clone() for each in inputs])
        if script:
            script.drop_unused()
            if self.frozen:
                script.settle_constants()
            self.scripts[shapes] = script
        return results


def _record(
    function: Callable[..., Sequence[Tensor]], inputs: Sequence[Tensor]
) -> tuple[Sequence[Tensor], Script | None]:
    try:
        from .recording import Recording
    except (ImportError, AttributeError):
        return function(*inputs), None
    with Recording(inputs) as recording:
        token = _recording.set(recording)
        try:
            results = function(*inputs)
        finally:
            _recording.reset(token)
    return results, recording.script(results)


def as_one_call(function: Callable[..., None]) -> Callable[..., None]:
    """Have a replay call ``function`` itself, which must write its results into its arguments.

    That is for work that PyTorch does not see, and for a loop whose length depends on the batch.
    """

    def call(*arguments: Any) -> None:
        if recording := _recording.get():
            recording.note_whole(function, arguments)
        else:
            function(*arguments)

    return call
