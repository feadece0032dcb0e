"""Every setting, once: its value in each recipe, and what it may be.

To add one, give it a line here. If users may choose it, give ``TabNetEstimator`` a parameter of the
same name. It then reaches any argument of that name in ``TabNetEncoder``.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np


class Rule(NamedTuple):
    """What a value must be, in words and as a test."""

    wanted: str
    holds: Callable[[Any], Any]


def whole(least: int) -> Rule:
    words = f"a whole number of at least {least}"
    return Rule(words, lambda value: isinstance(value, Integral) and int(value) >= least)


def number(bounds: str, is_within: Callable[[Any], bool]) -> Rule:
    words = f"a number {bounds}"
    return Rule(words, lambda x: isinstance(x, Real) and math.isfinite(x) and is_within(x))


def one_of(*choices: str) -> Rule:
    return Rule(" or ".join(map(repr, choices)), lambda x: isinstance(x, str) and x in choices)


POSITIVE = number("above 0", lambda x: x > 0)
NOT_NEGATIVE = number("at least 0", lambda x: x >= 0)
SHARE = number("above 0 and at most 1", lambda x: 0 < x <= 1)
STRICT_SHARE = number("between 0 and 1", lambda x: 0 < x < 1)
SWITCH = Rule("True or False", lambda x: isinstance(x, bool | np.bool_))


def setting(paper: Any, modern: Any, rule: Rule | None = None, *, fixed: bool = False) -> Any:
    """A ``fixed`` setting is settled by a trained network, for any fit that carries on from it."""
    return field(default=paper, metadata={"modern": modern, "rule": rule, "fixed": fixed})


@dataclass(frozen=True)
class Settings:
    """Everything that shapes a network and its training. A fitted model has it as ``settings_``."""

    recipe: str = setting("paper", "modern", one_of("paper", "modern"), fixed=True)
    # The network. The paper tunes its sizes for each table, and these are the ones for Adult.
    n_d: int = setting(16, 24, whole(1), fixed=True)
    n_a: int = setting(16, 8, whole(1), fixed=True)
    n_steps: int = setting(5, 3, whole(1), fixed=True)
    gamma: float = setting(1.5, 1.2, number("at least 1", lambda x: x >= 1), fixed=True)
    n_shared: int = setting(2, 2, whole(0), fixed=True)
    n_independent: int = setting(2, 1, whole(0), fixed=True)
    n_members: int = setting(1, 4, whole(1), fixed=True)
    mask_type: str = setting(
        "sparsemax", "sparsemax", one_of("sparsemax", "entmax", "softmax"), fixed=True
    )
    virtual_batch_size: int | None = setting(128, None, whole(2))
    momentum: float = setting(0.1, 0.1, SHARE)
    attention_scale: float = setting(1.0, 0.1)  # where the scale of the attention's norm starts
    score_gain: float | None = setting(None, 6.0, POSITIVE, fixed=True)
    selective: bool = setting(False, True, fixed=True)  # preferences, and no first look
    screening: bool = setting(False, True, fixed=True)  # a floor under the first mask's scores
    head_scale: float = setting(1.0, 0.1)  # of the head's first weights
    head_bias: bool = setting(False, True)  # absent from format 1, whose heads have none
    doubt: float = setting(0.0, 0.0)  # a modern classifier's fit sets it, from the number of rows
    # Its inputs
    scaling: str = setting("standard", "quantile", fixed=True)
    embedding_width: int = setting(1, 4, fixed=True)
    n_bins: int = setting(0, 64, fixed=True)
    curve_rate: float = setting(0.0, 1.0, fixed=True)
    # These two allow a number more inputs. ``encoding_`` shows which columns got them.
    embeds_repeats: bool = setting(False, True)
    embeds_distances: bool = setting(False, True)
    blank_numbers: bool = setting(False, True)
    # Its training
    lambda_sparse: float = setting(1e-4, 0.005, NOT_NEGATIVE)
    fading_sparsity: bool = setting(False, True)  # its weight falls with the loss
    mask_noise: float = setting(0.0, 0.9, fixed=True)
    optimizer: str = setting("adamw", "muon", one_of("adamw", "muon"))
    muon_rounds: int = setting(5, 3)
    learning_rate: float = setting(0.02, 0.02, POSITIVE)
    # Four parts learn at a multiple of that rate.
    transformer_rate: float = setting(1.0, 0.5)
    attention_rate: float = setting(1.0, 1.0)
    embedding_rate: float = setting(1.0, 0.5)
    preference_rate: float = setting(1.0, 3.0)
    weight_decay: float = setting(0.0, 0.1, NOT_NEGATIVE)
    averaged_share: float = setting(0.0, 0.15)  # of the latest updates, whose weights are averaged
    refit: bool = setting(False, True, SWITCH)
    fewest_updates: int = setting(120, 120)  # behind a refit's final weights
    refit_pressure: float = setting(1.0, 1.0)  # a factor on the weight of a refit's sparsity loss
    decay_rate: float | None = setting(0.4, None, SHARE)  # None is one cycle
    # These follow the table's size.
    decay_every: int = setting(0, 0, whole(1))
    batch_size: int = setting(0, 0, whole(2))
    equal_batches: bool = setting(False, False)  # else an epoch's last batch takes what is left
    max_epochs: int = setting(0, 0, whole(1))
    patience: int = setting(0, 0, whole(0))
    least_patience: int = setting(0, 0)  # if set, an early best epoch shortens the wait, to this
    flat_epochs: int = setting(0, 0)  # of a flat validation loss, after which training stops


FACTS = {each.name: each.metadata for each in fields(Settings)}
RULES = {name: facts["rule"] for name, facts in FACTS.items()} | {
    "validation_fraction": number("at least 0 and below 1", lambda x: 0 <= x < 1),
    "pretraining_ratio": STRICT_SHARE,
    "compiled": SWITCH,
    "cuda_graphs": SWITCH,
    "loss": one_of("squared_error", "absolute_error", "poisson", "quantile"),
}


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """Name the first of an estimator's parameters that is out of range."""
    for name, value in parameters.items():
        is_left_to_recipe = value is None and name in FACTS and name != "recipe"
        if (rule := RULES.get(name)) and not (is_left_to_recipe or rule.holds(value)):
            raise ValueError(f"{name} must be {rule.wanted}, not {value!r}.")
    quantile = parameters.get("quantile")
    if parameters.get("loss") == "quantile" and not STRICT_SHARE.holds(quantile):
        raise ValueError(
            f"With that loss, quantile must be {STRICT_SHARE.wanted}, not {quantile!r}."
        )
