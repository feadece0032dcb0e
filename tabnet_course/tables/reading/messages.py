"""Warnings that point at the user's own line of code."""

import inspect
import traceback
import warnings


def warn(message: str) -> None:
    callers = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    is_ours = [frame.f_globals.get("__package__") == __package__ for frame in callers]
    warnings.warn(message, stacklevel=[*is_ours, False].index(False) + 1)
