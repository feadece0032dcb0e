"""Fitting to targets, which the classifier and the regressor do alike."""

import copy
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import torch
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ..training.objectives import RowLoss
from ..training.rows import split_table
from .attributing import attribute_rows
from .attribution import Attribution
from .background import typical_rows
from .base import TabNetEstimator
from .building import new_network
from .examples import read_first, read_later
from .file_format import write_whole
from .fitting import objective_for, screen_columns, train_network
from .migration import redirects
from .online import ONE_PASS_AT_A_TIME, continue_training, fresh_state
from .packing import NotSaved
from .pretrainer import TabNetPretrainer, fitted_pretrainer
from .recipes import allow_for_few_rows, is_small, lighten
from .validation import as_scorer, check_splitter, last_split, network_scorer, read_eval_set

MAY_BE_CODE = ("eval_metric", "validation_splitter")


@dataclass(kw_only=True, eq=False, repr=False)
class SupervisedTabNet(TabNetEstimator):
    """The base of the classifier and the regressor."""

    pretrained: TabNetPretrainer | None = None
    refit: bool | None = None
    eval_metric: str | Callable[..., float] | None = None
    validation_splitter: Any = None

    _target_kind: ClassVar[Any]
    _saved = (*TabNetEstimator._saved, "target_encoding_", "_weight_unit", "_online")
    _saved += ("_typical_rows",)
    # Groups that are meant for an outer cross-validation come to fit only if it asks for them.
    __metadata_request__fit: ClassVar = {"groups": False}

    @redirects
    @torch.inference_mode(False)
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, eval_set: Any = None, groups: Any = None
    ) -> Self:
        """Learn from a table, starting afresh. On an error, an earlier fit is left as it was.

        Args:
            X: A DataFrame or a 2-D array. It may hold numbers, text, categories, booleans, dates
                and missing values.
            y: The target of each row, matched by position.
            sample_weight: How much each row counts. A row with weight 0 is left out.
            eval_set: Your own validation rows, in place of ``validation_fraction``:
                ``(X, y)`` or ``(X, y, sample_weight)``. Of a list of such sets, the last is used.
            groups: The group of each row, for a ``validation_splitter`` that keeps groups whole.
        """
        parameters, device, rng = self._checked_parameters()
        NotSaved.refuse_any(parameters)
        scorer, splitter = as_scorer(self.eval_metric, self), self.validation_splitter
        check_splitter(splitter, eval_set, groups)
        source = fitted_pretrainer(self.pretrained)
        # The table and its encoding
        examples, encoding, targets = read_first(
            X, y, sample_weight, self._target_kind, parameters, source
        )
        own = None if eval_set is None else read_eval_set(eval_set, encoding, targets)
        chosen = None if splitter is None else last_split(splitter, X, y, groups, examples)
        strata = targets.strata(examples.targets)
        parameters = allow_for_few_rows(parameters, strata)
        table, own_table = examples.encoded(encoding), own.encoded(encoding) if own else None
        share = parameters["validation_fraction"]
        training, validation = split_table(table, own_table, strata, share, device, rng, chosen)
        del table, own_table  # they may have been copied to the device
        if len(training) == len(examples.frame):  # no row is held out, so there is none to add
            parameters["refit"] = False
        # The network and its training
        if source is None:
            parameters = lighten(parameters, len(training), len(encoding.columns))
        constant = examples.best_constant(targets)
        network, settings = new_network(encoding, constant, parameters, len(training), rng, source)
        # A pretrainer's network may have a floor although this table is large. It then stays at 0.
        if settings.screening and is_small(len(training), len(encoding.columns)):
            screen_columns(network, encoding, training)
        objective = objective_for(encoding, settings, self._row_loss(targets), constant, training)
        fitted, score = {"encoding_": encoding, "target_encoding_": targets}, None
        if scorer and validation:
            held_out = own or examples.take(validation.positions.cpu().numpy())
            score = network_scorer(scorer, self, fitted, held_out)
        elif scorer:
            warnings.warn("No rows are held out, so eval_metric has no effect.", stacklevel=2)
        trained = train_network(
            network.to(device), objective, settings, training, validation, rng, parameters, score
        )
        # The result
        self.__dict__.update(
            trained | fitted, _weight_unit=examples.mean_weight, _online=fresh_state(rng)
        )
        self._typical_rows = typical_rows(trained["_sample"], encoding)
        return self

    def attribute(self, X: Any, *, background: Any = None, n_orders: int = 64) -> Attribution:
        """Find how far each column pushed each row's prediction up or down: its Shapley value.

        A row gets the same values alone or in a batch. Each row costs as much as predicting
        hundreds or thousands of rows, so explain a sample of a large table.

        Args:
            X: The rows to explain. The model may read up to 1,000 columns.
            background: The rows to compare them with. Of more than 100, a fixed random 100 are
                used. The default is 32 made-up rows, in which each column has the distribution
                that it had in the first fit. A file from an earlier release lacks those, and its
                model uses one average row: each column's mean embedding.
            n_orders: Up to 7 columns, the values are exact. With more, they are a mean over at
                least this many orders of the columns, and at least 2 for each background row.
        """
        return attribute_rows(self, X, background, n_orders)

    def export_onnx(self, path: str | os.PathLike[str]) -> None:
        """Write one ONNX file that takes raw columns, and that runs with onnxruntime alone.

        It has an input of shape ``(rows,)`` for each column, under the column's name. Categories
        are strings, with ``""`` for a missing one. The rest are float64, with NaN for a missing
        one: numbers, durations in seconds, and times in seconds since 1970. The outputs are
        ``probabilities`` and ``label``, or ``prediction``, and then ``importance``.

        Exporting needs the package onnxscript, which the extra ``onnx`` installs.
        """
        check_is_fitted(self)
        from .exporting import as_onnx  # on demand, since it needs that package

        exported = as_onnx(self.encoding_, self.network_, self.target_encoding_)
        write_whole(path, exported.SerializeToString(), "model.onnx")

    @torch.inference_mode(False)
    def _partial_fit(self, X: Any, y: Any, sample_weight: Any, classes: Any = None) -> Self:
        parameters, device, rng = self._checked_parameters()
        parameters["refit"] = False
        with ONE_PASS_AT_A_TIME:
            model = copy.copy(self)  # this one changes, and self only once all has gone well
            if hasattr(self, "network_"):
                examples = read_later(X, y, sample_weight, self)
            else:
                source = fitted_pretrainer(self.pretrained)
                examples, model.encoding_, model.target_encoding_ = read_first(
                    X, y, sample_weight, self._target_kind, parameters, source, classes
                )
                start = examples.best_constant(model.target_encoding_)
                network, model.settings_ = new_network(
                    model.encoding_, start, parameters, len(examples.frame), rng, source
                )
                model.network_, model.n_updates_, model._history = network.to(device), 0, []
                model._weight_unit, model._online = examples.mean_weight, fresh_state(rng)
            row_loss = self._row_loss(model.target_encoding_)
            trained = continue_training(model, examples, parameters, row_loss)
            if not hasattr(self, "network_"):
                model._typical_rows = typical_rows(trained["_sample"], model.encoding_)
            self.__dict__.update(vars(model) | trained)
        return self

    def _row_loss(self, targets: Any) -> RowLoss:
        """The loss of each row, for targets that are encoded in that way."""
        raise NotImplementedError

    def _state(self) -> dict[str, Any]:
        state = super()._state()
        for name in MAY_BE_CODE:
            state["parameters"][name] = NotSaved.in_place_of(state["parameters"][name])
        if source := fitted_pretrainer(state["parameters"].pop("pretrained")):
            state["pretrained"] = source._state()
        return state

    def __sklearn_clone__(self) -> Self:
        """A clone forgets what was learned, which must not happen to the pretrained model."""
        parameters = self.get_params(deep=False)
        pretrained = parameters.pop("pretrained")
        twin = type(self)(pretrained=pretrained, **clone(parameters, safe=False))
        if hasattr(self, "_metadata_request"):
            twin._metadata_request = copy.deepcopy(self._metadata_request)
        return twin
