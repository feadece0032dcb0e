"""The operations. Importing a module registers its own, as functions and as methods."""

from . import (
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
