"""Stop a reader's code that would never end, with no thread or signal, which a browser lacks."""

import dis
import sys
import time
import weakref
from functools import partial
from types import FrameType
from typing import Any

# Counting turns of loops gives the same verdict on a slow machine as on a fast one. The other two
# limits are for loops whose every turn is slow, or doubles an array.
MOST_TURNS = 30_000
MOST_SECONDS = 5
MOST_BYTES = 2**29

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "torch", "tabnet_course"}
_JUMPS_BACK = {code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name}
_RETURNS = {code for name, code in dis.opmap.items() if name.startswith("RETURN_")}


class EndlessLoop(BaseException):
    """Not an ``Exception``, so that the reader's own ``except Exception`` lets it through."""


def is_library(module: str, filename: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES or "-packages" in filename


def is_readers(frame: FrameType) -> bool:
    """Whether a frame runs the reader's own code."""
    return not is_library(str(frame.f_globals.get("__name__")), frame.f_code.co_filename)


class Budget:
    """Inside this context, the reader's code raises ``EndlessLoop`` once it has run too long.

    It watches instructions, since a loop on one line never starts a new line. A return counts as
    a turn too, for recursion and for loops that a library drives.
    """

    def __init__(self, turns: int) -> None:
        self._turns_left, self._jumps = turns, 0
        self._deadline = float("inf")
        self._most_memory = _peak_memory() + MOST_BYTES

    def __enter__(self) -> None:
        self._previous_tracer = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Python 3.12 wants to see this before settrace
        sys.settrace(self._on_call)

    def __exit__(self, *exception: object) -> None:
        sys.settrace(self._previous_tracer)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> None:
        if is_readers(frame):
            self._watch(frame)

    def _watch(self, frame: FrameType) -> None:
        frame.f_trace = partial(self._on_event)  # a new object, which only the frame refers to
        frame.f_trace_opcodes = True

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "opcode" and self._is_spent_by(frame.f_code.co_code[frame.f_lasti]):
            # Python drops a tracer that raises, so a bare "except:" could carry on unwatched.
            # Being dropped is therefore the signal to start again.
            weakref.finalize(frame.f_trace, self._resume, frame).atexit = False
            raise EndlessLoop

    def _resume(self, frame: FrameType) -> None:
        sys.settrace(self._on_call)
        self._watch(frame)

    def _is_spent_by(self, instruction: int) -> bool:
        if instruction in _JUMPS_BACK:
            self._jumps += 1
            if self._jumps == 2:  # and no sooner, since the first turn may import a library
                self._deadline = time.monotonic() + MOST_SECONDS
            if time.monotonic() > self._deadline or _peak_memory() > self._most_memory:
                self._turns_left = 0
        elif instruction not in _RETURNS:
            return False
        self._turns_left -= 1
        return self._turns_left < 0


if sys.platform == "linux" or sys.platform == "darwin":
    import resource

    def _peak_memory() -> int:
        unit = 1024 if sys.platform == "linux" else 1
        return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
else:

    def _peak_memory() -> int:
        return 0  # Windows and browsers refuse an allocation, where the others end the process
