"""The exercises, the checker that says which mistake an answer makes, and your saved work."""

from .session import (
    check,
    hint,
    keep_work_in,
    load_work,
    progress,
    show_saved,
    solution,
    working_answer,
)

__all__ = [
    "check",
    "hint",
    "keep_work_in",
    "load_work",
    "progress",
    "show_saved",
    "solution",
    "working_answer",
]
