"""Every speed trick. Each gives the plain network's numbers, up to rounding.

Activations here are ``(channels, rows)``, so every operation runs along the rows, in long unbroken
stretches of memory. With several members, the channels are each member's in turn.
"""

from .entry import accelerate
from .one_row import answer_one_row
from .optimizers import without_compiler
from .threads import two_at_a_time

__all__ = ["accelerate", "answer_one_row", "two_at_a_time", "without_compiler"]
