"""The operations. Importing a module registers its own, as functions and as methods."""

from . import (
    arithmetic,
    choosing,
    converting,
    creating,
    elementwise,
    indexing,
    joining,
    ordering,
    products,
    reducing,
    shaping,
)

__all__ = [
    "arithmetic",
    "choosing",
    "converting",
    "creating",
    "elementwise",
    "indexing",
    "joining",
    "ordering",
    "products",
    "reducing",
    "shaping",
]
