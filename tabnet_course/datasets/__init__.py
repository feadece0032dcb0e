"""Tables to learn on: real ones, bundled or downloaded, and generated ones."""

from ..results import load_results
from .bundled import load_adult, load_covertype_sample, load_penguins
from .downloaded import load_california, load_covertype, load_mushroom, load_poker
from .poker import make_poker
from .synthetic import SyntheticTable, make_syn
from .tiny import load_tiny_table

__all__ = [
    "SyntheticTable",
    "load_adult",
    "load_california",
    "load_covertype",
    "load_covertype_sample",
    "load_mushroom",
    "load_penguins",
    "load_poker",
    "load_results",
    "load_tiny_table",
    "make_poker",
    "make_syn",
]
