"""TabNet that learns from rows with no labels, by filling in hidden cells."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags

from ..tables.encoding import TableEncoding
from ..tables.filling import fill_cells, hidden_cells
from ..tables.frames import as_frame, dense_columns
from ..training.objectives import Reconstruction, output_spans
from ..training.rows import Batch, split_table
from .base import TabNetEstimator
from .building import new_network
from .examples import as_inputs, choose_encoding
from .fitting import blank_rates, train_network
from .migration import redirects
from .recipes import RECIPES
from .validation import last_set

CHUNK_ROWS = 4096


@redirects
@dataclass(kw_only=True, eq=False, repr=False)
class TabNetPretrainer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TabNetEstimator):
    """Self-supervised pretraining: hide cells, and learn to rebuild them from the rest of the row.

    It has the settings of :class:`.TabNetEstimator`. Pass it, once fitted, as ``pretrained`` to a
    classifier or a regressor.

    Args:
        pretraining_ratio: The share of cells hidden in each update, and in validation.

    >>> from tabnet_course import TabNetClassifier
    >>> from tabnet_course.datasets import load_penguins
    >>> X, y = load_penguins()
    >>> pretrainer = TabNetPretrainer(random_state=0).fit(X)
    >>> bool(pretrainer.reconstruct(X).notna().all(axis=None))
    True
    >>> model = TabNetClassifier(pretrained=pretrainer, random_state=0).fit(X[::10], y[::10])
    """

    pretraining_ratio: float = 0.3

    @redirects
    @torch.inference_mode(False)
    def fit(self, X: Any, y: Any = None, *, eval_set: Any = None) -> Self:
        """Learn from a table. ``y`` is ignored, and ``eval_set`` is a table to validate on."""
        parameters, device, rng = self._checked_parameters()
        # Each number is one target to rebuild, so it gets no second input.
        encoding, frame = choose_encoding(X, as_frame(X), parameters, one_input_a_number=True)
        if not encoding.inputs:
            raise ValueError("No column of X varies, so there is nothing to learn to rebuild.")
        table = _unlabelled(encoding, frame)
        if isinstance(eval_set, list) and eval_set and np.ndim(eval_set[0]) == 2:
            eval_set = last_set(eval_set)
        own = None if eval_set is None else _unlabelled(encoding, encoding.match(eval_set))
        strata, share = np.zeros(len(frame), dtype=np.int64), self.validation_fraction
        training, validation = split_table(table, own, strata, share, device, rng)

        parameters["refit"] = False
        # The width of the representation should not depend on the number of rows.
        parameters["n_members"] = self.n_members or RECIPES[self.recipe].n_members
        network, settings = new_network(encoding, None, parameters, len(training), rng)
        scales = torch.tensor([np.nanstd(column) for column in encoding.each_input(frame)])
        blanks = blank_rates(encoding, settings, len(training))
        objective = Reconstruction(blanks, encoding.n_codes, scales, self.pretraining_ratio)
        trained = train_network(
            network.to(device), objective, settings, training, validation, rng, parameters
        )
        self.__dict__.update(trained, encoding_=encoding)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The learned representation of each row, ``(rows, n_d * n_members)``."""
        frame = self._fitted_columns(X)
        return self._run(lambda network, x: [network.encode(x).output], frame)[0]

    def reconstruct(self, X: Any, hidden: Any = None) -> pd.DataFrame:
        """Return the fitted columns of ``X``, with the hidden cells rebuilt from the others.

        ``hidden`` is a column's name, a list of names, or a boolean table of the shape of ``X``.
        By default the missing cells are hidden, and so are filled in.
        """
        frame = self._fitted_columns(X)
        where = hidden_cells(frame, hidden)
        spans = iter(output_spans(self.encoding_.n_codes))
        # A date has several inputs. The first is the one that says which date.
        own_spans = [[next(spans) for _ in column.inputs] for column in self.encoding_.columns]
        rebuilt: list[list[np.ndarray]] = [[] for _ in own_spans]
        for start in range(0, len(frame), CHUNK_ROWS):  # the decoder's output can be very wide
            chunk = slice(start, start + CHUNK_ROWS)
            (outputs,) = self._run(
                lambda network, x, s: [network(x, s).output], frame.iloc[chunk], where[chunk]
            )
            for place, column in enumerate(self.encoding_.columns):
                span = own_spans[place][0] if own_spans[place] else slice(0)
                rebuilt[place].append(column.decode(outputs[where[chunk, place], span]))
        filled = [
            fill_cells(cells, where[:, place], np.concatenate(rebuilt[place]))
            for place, cells in enumerate(dense_columns(frame))
        ]
        return pd.concat(filled, axis=1).set_axis(frame.columns, axis=1)

    @property
    def _n_features_out(self) -> int:
        return self.settings_.n_d * self.settings_.n_members

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def fitted_pretrainer(pretrained: Any) -> TabNetPretrainer | None:
    """Check the ``pretrained`` setting of a classifier or a regressor."""
    if pretrained is None:
        return None
    if isinstance(pretrained, FrozenEstimator):
        pretrained = pretrained.estimator
    if not isinstance(pretrained, TabNetPretrainer):
        raise TypeError(f"pretrained must be a TabNetPretrainer, not {type(pretrained).__name__}.")
    if not hasattr(pretrained, "network_"):
        raise ValueError(
            "pretrained has not been fitted. Call its fit first. In a parameter grid, which resets "
            "the estimators that it lists, wrap it in sklearn.frozen.FrozenEstimator."
        )
    return pretrained


def _unlabelled(encoding: TableEncoding, frame: pd.DataFrame) -> Batch:
    return Batch(as_inputs(encoding, frame), torch.empty(len(frame), 0), torch.ones(len(frame)))
