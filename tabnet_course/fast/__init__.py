"""Every speed trick, behind one entry. Each gives the plain network's numbers, up to rounding.

Activations here are ``(channels, rows)``, so every operation runs along the rows, in long unbroken
stretches of memory. With several members, the channels are each member's in turn.
"""

from .entry import accelerate

__all__ = ["accelerate"]
