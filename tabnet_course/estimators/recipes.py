"""Complete the user's choices from a recipe and the table's size."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..training.rows import count_batches
from .settings import FACTS, Settings

Number = TypeVar("Number", int, float)

RECIPES = {
    "paper": Settings(),
    "modern": Settings(**{name: facts["modern"] for name, facts in FACTS.items()}),
}
ENOUGH_ROWS, ENOUGH_RARE_ROWS = 200, 100  # to validate on
FEWEST_FLAT_UPDATES = 80
FEW_ROWS, MANY_ROWS = 5_000, 20_000  # to train on
MANY_COLUMNS = 200
LIGHT_ROWS = range(750, FEW_ROWS)  # to train on; on fewer, a single block raised the error
LEAST_PATIENCE = 4
SIZES = ("n_d", "n_a", "n_steps", "n_shared", "n_independent", "n_members")
FIXED = [name for name, facts in FACTS.items() if facts["fixed"]]


def is_small(n_rows: int, n_columns: int) -> bool:
    """Screening and distances help where rows are few, and cost much where columns are many."""
    return n_rows < FEW_ROWS and n_columns <= MANY_COLUMNS


def allow_for_few_rows(parameters: Mapping[str, Any], strata: np.ndarray) -> dict[str, Any]:
    """The parameters, changed for a small table, or a class with under a third of an even share."""
    share, counts = parameters["validation_fraction"], np.bincount(strata)
    counts = counts[counts > 0]
    has_rare_class = counts.min() < counts.mean() / 3
    # A few dozen rows cannot show when to stop. A refit trains on them, so none is lost.
    refits = resolve_settings(parameters, math.ceil(len(strata) * (1 - share))).refit
    lacks_rare_rows = has_rare_class and share * counts.min() < ENOUGH_RARE_ROWS
    if refits and share <= 0.1 and (lacks_rare_rows or share * len(strata) < ENOUGH_ROWS):
        share *= 2
    # A rare class's score must travel far. From a small head, the noise is memorised first.
    head = {"head_scale": 1.0} if has_rare_class else {}
    if len(counts) > 1 and parameters["recipe"] == "modern":  # a regressor has one stratum
        head["doubt"] = 1 / (len(strata) + 1)  # as if one more row had a label drawn at random
    return {**parameters, **head, "validation_fraction": share}


def lighten(parameters: Mapping[str, Any], n_rows: int, n_columns: int) -> dict[str, Any]:
    """The parameters, for a table on which a full fit would only cost more time.

    It is not for pretraining or for a stream, whose networks go on to meet other rows.
    """
    light = dict(parameters)
    if parameters["recipe"] == "paper" or n_rows not in LIGHT_ROWS or n_columns > MANY_COLUMNS:
        return light
    # Fewer updates close fewer useless columns, unless each one presses harder.
    light |= {"fewest_updates": 80, "refit_pressure": 2.0}
    if all(parameters[name] is None for name in SIZES):  # fewer steps, say, may need the depth
        # One block would be quicker still, but it misses columns that matter only as a product.
        light |= {"n_shared": 1, "n_independent": 1}
    if parameters["patience"] is None and parameters["eval_metric"] is None:
        light["least_patience"] = LEAST_PATIENCE
    # Then an epoch has at least eight batches, and a row that one leaves out is met in another.
    light["equal_batches"] = parameters["batch_size"] is None and parameters["max_epochs"] is None
    return light


def resolve_settings(
    parameters: Mapping[str, Any], n_rows: int, fixed: Settings | None = None
) -> Settings:
    """Start from the recipe, size the training to ``n_rows``, and let the user's choices win.

    ``fixed`` belongs to a network that exists already, and so settles the architecture.
    """
    chosen = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in parameters.items()
        if name in FACTS and value is not None
    }
    for name in FIXED if fixed else ():
        existing = getattr(fixed, name)
        if chosen.setdefault(name, existing) != existing:
            raise ValueError(
                f"{name}={chosen[name]!r} conflicts with the trained network that this fit starts "
                f"from, which has {name}={existing!r}. Use that value, or train a new network."
            )
    recipe, is_paper = RECIPES[parameters["recipe"]], parameters["recipe"] == "paper"
    # The user's own weight for the sparsity loss is taken as it is.
    chosen.setdefault("fading_sparsity", recipe.fading_sparsity and "lambda_sparse" not in chosen)
    if not is_paper:
        chosen = _for_table_size(recipe, n_rows) | chosen
        # With fewer steps and members to read it, a needed column is more easily closed by chance.
        n_readers = math.prod(chosen.get(n, getattr(recipe, n)) for n in ("n_steps", "n_members"))
        chosen["preference_rate"] *= min(n_readers / 12, 1)
    is_large = n_rows >= MANY_ROWS  # then a refit and a fourth member gain too little
    chosen.setdefault("refit", recipe.refit and not is_large)
    chosen.setdefault("n_members", min(recipe.n_members, 3) if is_large else recipe.n_members)
    largest_batch = 1024 if is_paper or n_rows > 200_000 else 512
    batch_size = chosen.setdefault(
        "batch_size", _clip(2 ** int(math.log2(n_rows)) // 8, 32, largest_batch)
    )
    n_batches = count_batches(n_rows, batch_size)
    # A small table needs more passes to get enough updates, and a huge one needs fewer.
    n_epochs = 100 if is_paper else 50 if n_rows < FEW_ROWS else 32
    n_updates = _clip(n_epochs * n_batches, 300 if is_paper else 150, 8_000)
    max_epochs = chosen.setdefault("max_epochs", max(math.ceil(n_updates / n_batches), 3))
    if not is_paper and "patience" not in chosen:  # the user's patience is the only rule
        fewest = _clip(math.ceil(FEWEST_FLAT_UPDATES / n_batches), 3, 10)
        chosen["flat_epochs"] = max(max_epochs // 10, fewest)
    patience = max(max_epochs // 4, 10) if is_paper else max(max_epochs // 5, 8)
    chosen.setdefault("patience", patience)
    chosen.setdefault("decay_every", math.ceil(max_epochs * n_batches / 3))
    return replace(recipe, **chosen)


def _for_table_size(recipe: Settings, n_rows: int) -> dict[str, Any]:
    """The recipe's values are for large tables."""
    return {
        # Few rows are little evidence for fine curves or choices by row, and are soon learned.
        "score_gain": recipe.score_gain and _clip(n_rows / 1_500, 0.5, recipe.score_gain),
        "n_bins": recipe.n_bins // 2 if n_rows < 10_000 else recipe.n_bins,
        "curve_rate": min(max(n_rows / 16_000, 0.25), recipe.curve_rate),
        "transformer_rate": _clip(n_rows / 40_000, 0.25, recipe.transformer_rate),
        "attention_rate": _clip(n_rows / 10_000, 0.25, recipe.attention_rate),
        # Among few rows a useless column can look useful, and there are few updates to close it in.
        "mask_noise": recipe.mask_noise * _clip((1_500 / n_rows) ** 0.5, 1.0, 1.3),
        "lambda_sparse": _clip(12 / n_rows, recipe.lambda_sparse, 0.02),
        "preference_rate": _clip(310 / n_rows**0.5, recipe.preference_rate, 8.0),
    }


def _clip(value: Number, least: Number, most: Number) -> Number:
    return max(least, min(value, most))
