"""Have Python look for garbage less often while it fits or predicts.

A recording is thousands of small objects. Each one that outlives a few collections counts towards a
full one, which walks all that PyTorch and pandas have imported. That can take a tenth of a second,
and finds nothing.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 200_000  # between collections; Python's own number is 700 or 2,000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    if not 0 < usual[0] < NEW_OBJECTS:  # the user, or a call on another thread, has seen to it
        yield
        return
    gc.set_threshold(NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
