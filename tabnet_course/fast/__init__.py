"""Every speed trick. Each gives the plain network's numbers, up to rounding.

Activations here are ``(channels, rows)``, so every operation runs along the rows, in long unbroken
stretches of memory. With several members, the channels are each member's in turn.
"""

from .block_encoding import encode_block
from .entry import accelerate
from .garbage import collecting_seldom
from .optimizers import without_compiler
from .serving import server_for
from .threads import two_at_a_time

__all__ = [
    "accelerate",
    "collecting_seldom",
    "encode_block",
    "server_for",
    "two_at_a_time",
    "without_compiler",
]
