"""From a user's table, targets and weights to the tensors that are trained on."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import torch

from ..tables.encoding import TableEncoding
from ..tables.extremes import find_strays, warn_of_first
from ..tables.frames import as_frame, has_column_names, is_sparse
from ..tables.targets import as_weights, warn_if_reordered
from ..training.packed import PackedInputs
from ..training.rows import Batch
from .recipes import RECIPES, is_small

FAR_WEIGHT = 1_000  # times the mean weight of the first fit


class Examples(NamedTuple):
    """The rows of a table that count, with their encoded targets and their weights."""

    frame: pd.DataFrame
    targets: np.ndarray
    weights: np.ndarray  # in the loss: a row's sample weight times the weight of its class
    y: Any  # the targets before they were encoded
    sample_weights: np.ndarray
    positions: np.ndarray  # in the table as it was given

    @classmethod
    def of(cls, frame: pd.DataFrame, y: Any, sample_weights: np.ndarray, encoding: Any) -> Self:
        """Rows of weight 0 go, since they would still sway the scaling and the batch statistics."""
        warn_if_reordered(frame.index, y.index)
        weights = sample_weights * encoding.row_weights(y)
        kept = np.flatnonzero(weights)
        if not len(kept):
            raise ValueError("class_weight leaves every row a weight of zero. Raise some class's.")
        if len(kept) < len(frame):  # or the whole table would be copied
            frame, y = frame.iloc[kept], y.iloc[kept]
        return cls(frame, encoding.encode(y), weights[kept], y, sample_weights[kept], kept)

    def take(self, rows: np.ndarray) -> Self:
        """The examples at these positions."""
        parts: list[Any] = [part.take(rows, axis=0) for part in self]
        return type(self)(*parts)

    @property
    def mean_weight(self) -> float:
        return float(self.weights.mean())

    def best_constant(self, encoding: Any) -> np.ndarray:
        return encoding.best_constant(self.targets, self.weights / self.mean_weight)

    def encoded(self, encoding: TableEncoding, weight_unit: float | None = None) -> Batch:
        """Only the ratios of weights should matter, so the unit is by default their mean."""
        weights = (self.weights / (weight_unit or self.mean_weight)).astype(np.float32)
        return Batch(
            as_inputs(encoding, self.frame), *map(torch.from_numpy, (self.targets, weights))
        )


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
    targets = target_kind.capped(targets, weights)
    _question_weights(weights, frame.index, find_strays(weights, weights > 0))
    target_encoding = target_kind.learn(targets, weights, classes, parameters)
    examples = Examples.of(frame, targets, weights, target_encoding)
    inherited = pretrainer.encoding_ if pretrainer else None
    encoding, frame = choose_encoding(X, examples.frame, parameters, inherited=inherited)
    return examples._replace(frame=frame), encoding, target_encoding


def read_later(X: Any, y: Any, sample_weight: Any, model: Any) -> Examples:
    """More examples for a fitted model."""
    frame, encoding = model.encoding_.match(X), model.target_encoding_
    targets, weights = encoding.check(y, len(frame)), as_weights(sample_weight, frame.index)
    if sample_weight is not None:
        _question_weights(weights, frame.index, weights > FAR_WEIGHT * model._weight_unit)
    return Examples.of(frame, targets, weights, encoding)


def _question_weights(weights: np.ndarray, index: pd.Index, is_extreme: np.ndarray) -> None:
    cells = pd.Series(weights, index, name="sample_weight")
    warn_of_first(cells, is_extreme, "the usual weights. Check that it is right.")


def as_inputs(encoding: TableEncoding, frame: pd.DataFrame) -> Any:
    """The network's inputs, as a tensor or, from a sparse table, packed."""
    if is_sparse(frame):
        return PackedInputs(encoding.each_input(frame), len(frame))
    return torch.from_numpy(encoding.encode_in_order(frame))


def choose_encoding(
    X: Any,
    frame: pd.DataFrame,
    parameters: Mapping[str, Any],
    *,
    inherited: TableEncoding | None = None,
    one_input_a_number: bool = False,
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
    wants_distances = recipe.embeds_distances and is_small(*frame.shape)
    encoding = TableEncoding.fit(
        frame,
        scaling=recipe.scaling,
        categories=categories,
        by_name=by_name,
        with_repeats=recipe.embeds_repeats and not one_input_a_number,
        with_distances=wants_distances and not one_input_a_number,
    )
    return encoding, frame


def _as_list(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | Integral) else list(names)
