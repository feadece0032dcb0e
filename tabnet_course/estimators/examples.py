"""From a user's table, targets and weights to the tensors that are trained on."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import torch

from ..tables.encoding import TableEncoding
from ..tables.frames import as_frame, has_column_names
from ..tables.targets import as_weights, warn_if_reordered
from ..training.rows import Batch
from .recipes import RECIPES


class Examples(NamedTuple):
    """The rows of a table that count, with their encoded targets and their weights."""

    frame: pd.DataFrame
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, frame: pd.DataFrame, targets: Any, sample_weight: Any, encoding: Any) -> Self:
        """Rows of weight 0 go, since they would still sway the scaling and the batch statistics."""
        warn_if_reordered(frame.index, targets.index)
        encoded = encoding.encode(targets)
        weights = as_weights(sample_weight, frame.index) * encoding.row_weights(encoded)
        kept = weights > 0
        if not kept.any():
            raise ValueError("Every row's weight is zero. Give some rows a weight above 0.")
        if kept.all():
            return cls(frame, encoded, weights)
        return cls(frame[kept], encoded[kept], weights[kept])

    @property
    def mean_weight(self) -> float:
        return float(self.weights.mean())

    def best_constant(self, encoding: Any) -> np.ndarray:
        return encoding.best_constant(self.targets, self.weights / self.mean_weight)

    def encoded(self, encoding: TableEncoding, weight_unit: float | None = None) -> Batch:
        """Only the ratios of weights should matter, so the unit is by default their mean."""
        weights = (self.weights / (weight_unit or self.mean_weight)).astype(np.float32)
        inputs = encoding.encode_in_order(self.frame)
        return Batch(*map(torch.from_numpy, (inputs, self.targets, weights)))


def read_first(
    X: Any,
    y: Any,
    sample_weight: Any,
    target_kind: Any,
    parameters: Mapping[str, Any],
    pretrainer: Any,
    classes: Any = None,
) -> tuple[Examples, TableEncoding, Any]:
    """The examples of a first fit, which settle how columns and targets are encoded."""
    frame = as_frame(X)
    targets, weights = target_kind.check(y, len(frame)), as_weights(sample_weight, frame.index)
    target_encoding = target_kind.learn(targets, weights, classes, parameters.get("class_weight"))
    examples = Examples.of(frame, targets, weights, target_encoding)
    inherited = pretrainer.encoding_ if pretrainer else None
    encoding, frame = choose_encoding(X, examples.frame, parameters, inherited=inherited)
    return examples._replace(frame=frame), encoding, target_encoding


def read_later(X: Any, y: Any, sample_weight: Any, model: Any) -> Examples:
    """More examples for a fitted model."""
    frame, encoding = model.encoding_.match(X), model.target_encoding_
    return Examples.of(frame, encoding.check(y, len(frame)), sample_weight, encoding)


def choose_encoding(
    X: Any,
    frame: pd.DataFrame,
    parameters: Mapping[str, Any],
    *,
    inherited: TableEncoding | None = None,
    with_repeats: bool = True,
) -> tuple[TableEncoding, pd.DataFrame]:
    """Learn to encode ``frame``, the rows of ``X`` that count, or fit it to a pretrainer's way."""
    if len(frame) < 2:
        raise ValueError("There is only 1 sample to learn from. Fitting needs at least 2 rows.")
    named, recipe = parameters["categorical_features"], RECIPES[parameters["recipe"]]
    categories = [] if named is None else _as_list(named)
    by_name = has_column_names(X)
    if inherited is not None:
        inherited.check_reusable(frame, categories, by_name=by_name)
        return inherited, inherited.match(frame if by_name else frame.to_numpy())
    encoding = TableEncoding.fit(
        frame,
        scaling=recipe.scaling,
        categories=categories,
        by_name=by_name,
        with_repeats=with_repeats and recipe.embeds_repeats,
    )
    return encoding, frame


def only_set(eval_set: Any) -> Any:
    """Other libraries take a list of sets, so a list of one is accepted too."""
    return eval_set[0] if isinstance(eval_set, list) and len(eval_set) == 1 else eval_set


def encode_eval_set(eval_set: Any, encoding: TableEncoding, targets: Any) -> Batch:
    parts = only_set(eval_set)
    is_one_set = isinstance(parts, tuple | list) and len(parts) in (2, 3)
    if not is_one_set or isinstance(parts[0], tuple):
        raise ValueError("eval_set must be one set of rows: (X, y) or (X, y, sample_weight).")
    X, y, sample_weight = (*parts, None)[:3]
    frame = encoding.match(X)
    return Examples.of(frame, targets.check(y, len(frame)), sample_weight, targets).encoded(
        encoding
    )


def _as_list(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | Integral) else list(names)
