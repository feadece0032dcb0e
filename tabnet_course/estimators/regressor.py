"""TabNet for "how much?"."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin

from ..tables.targets import ValueEncoding
from ..training.objectives import squared_error_by_row
from .supervised import SupervisedTabNet


@dataclass(kw_only=True, eq=False, repr=False)
class TabNetRegressor(MultiOutputMixin, RegressorMixin, SupervisedTabNet):
    """A TabNet that predicts one quantity or several, from a table as it comes.

    It has the settings of :class:`.TabNetEstimator`. Targets are standardised inside, so each
    counts equally, and the losses in ``history_`` are in those units.

    >>> from tabnet_course.datasets import load_penguins
    >>> X = load_penguins()[0].dropna(subset="body_mass_g")
    >>> mass = X.pop("body_mass_g")
    >>> TabNetRegressor(random_state=0).fit(X, mass).score(X, mass) > 0.8
    True
    """

    _target_kind = ValueEncoding
    _row_loss = squared_error_by_row

    def predict(self, X: Any) -> np.ndarray:
        """The predictions, ``(rows,)`` if ``y`` was a vector and otherwise ``(rows, targets)``."""
        frame = self._fitted_columns(X)
        (outputs,) = self._run(lambda network, x: [network(x).output], frame)
        return self.target_encoding_.decode(outputs)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Make one pass over new rows, carrying on from ``fit`` or from the last call.

        The first fit of either kind fixes the scaling of the targets and the encoding of the
        columns, so make it large and typical.
        """
        return self._partial_fit(X, y, sample_weight)
