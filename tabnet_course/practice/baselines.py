"""Models to set beside TabNet, and the scores to compare them by."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import dummy, ensemble, linear_model, metrics
from sklearn.base import BaseEstimator, TransformerMixin, is_regressor
from sklearn.pipeline import make_pipeline

from ..tables.encoding import TableEncoding
from ..tables.frames import as_frame, has_column_names, select_columns
from .inputs import as_names, as_series
from .task import Task

MOST_FLAGS = 50  # for one category column; its rarer values get none
BOOSTING = {
    "early_stopping": True,
    "learning_rate": 0.05,
    "max_iter": 1000,
    "n_iter_no_change": 20,
    "min_samples_leaf": 10,
    "random_state": 0,
}


class AsNumbers(TransformerMixin, BaseEstimator):
    """Read a table as TabNet does, and give standardised numbers and 0/1 flags, with no gaps."""

    def __init__(self, categorical_features: Sequence[Hashable] = ()) -> None:
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any = None) -> Self:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # TabNet's own fit gives these
            self.encoding_ = TableEncoding.fit(
                as_frame(X),
                scaling="standard",
                categories=as_names(self.categorical_features),
                by_name=has_column_names(X),
            )
        return self

    def transform(self, X: Any) -> np.ndarray:
        frame, names = as_frame(X), self.encoding_.names
        if not (self.encoding_.by_name and has_column_names(X)) and frame.shape[1] == len(names):
            frame = frame.set_axis(pd.Index(names), axis=1)
        encoded = self.encoding_.encode(select_columns(frame, names))
        parts = [np.zeros((len(encoded), 1))]  # a table of constants gives nothing else
        for values, kind in zip(encoded.T, self.encoding_.inputs, strict=True):
            if kind.n_codes:  # the commonest values have the lowest codes
                parts.append(values[:, None] == np.arange(1, min(kind.n_codes, MOST_FLAGS + 1)))
            else:
                parts.append(np.nan_to_num(values)[:, None])
                parts += [np.isnan(values)[:, None]] if kind.n_unknown else []
        return np.hstack(parts, dtype=np.float64)


class BoostedClassifier(ensemble.HistGradientBoostingClassifier):
    """scikit-learn's, except that it makes 100 rounds where a class is too rare to hold out."""

    def fit(self, X: Any, y: Any) -> Self:
        counts = as_series(y, "y").value_counts().loc[lambda count: count > 0]
        if counts.min() >= 2 and len(y) >= 10 * len(counts):
            return super().fit(X, y)
        settings = self.get_params()
        self.set_params(early_stopping=False, max_iter=min(settings["max_iter"], 100))
        try:
            return super().fit(X, y)
        finally:
            self.set_params(**settings)  # the next table may have rows enough


def baselines(task: Task, categorical_features: Sequence[Hashable] = ()) -> dict[str, Any]:
    """Unfitted models that take a table as it comes: a constant, a linear one and boosted trees.

    The trees stop early on a random tenth of the rows, as TabNet does.

    >>> from tabnet_course.datasets import load_penguins
    >>> X, y = load_penguins()
    >>> linear = baselines("classification")["linear model"].fit(X[::2], y[::2])
    >>> bool(evaluate(linear, X[1::2], y[1::2])["accuracy"] > 0.95)
    True
    """
    if task == "regression":
        constant, linear = dummy.DummyRegressor(), linear_model.RidgeCV(np.logspace(-2, 3, 11))
        trees = ensemble.HistGradientBoostingRegressor(**BOOSTING)
    elif task == "classification":
        # With the default solver, Colab's scikit-learn draws a warning from a newer SciPy.
        linear = linear_model.LogisticRegression(solver="newton-cg")
        constant = dummy.DummyClassifier()
        trees = BoostedClassifier(**BOOSTING)
    else:
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}.")
    models = {"constant": constant, "linear model": linear, "boosted trees": trees}
    return {
        name: make_pipeline(AsNumbers(categorical_features), model)
        for name, model in models.items()
    }


def evaluate(model: Any, X: Any, y: Any) -> dict[str, float]:
    """A fitted model's scores. The first is the one to choose by, and lower is better there."""
    if is_regressor(model):
        predicted = model.predict(X)
        return {
            "RMSE": float(metrics.root_mean_squared_error(y, predicted)),
            "R²": float(metrics.r2_score(y, predicted)),
        }
    probabilities = model.predict_proba(X)
    labels = as_series(y, "y", len(probabilities)).to_numpy(object)
    is_truth = labels[:, None] == np.asarray(model.classes_, dtype=object)  # none, for a new class
    is_right = is_truth[np.arange(len(labels)), probabilities.argmax(axis=1)]
    return {
        "log loss": float(-np.log((probabilities * is_truth).sum(axis=1).clip(1e-7)).mean()),
        "accuracy": float(is_right.mean()),
        "balanced accuracy": float(
            pd.Series(is_right).groupby(pd.factorize(labels)[0]).mean().mean()
        ),
    }
