"""The models that TabNet is set beside, and the errors that they are judged by."""

from typing import Any

import numpy as np
import pandas as pd
import xgboost
from sklearn.base import clone
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error

from .real_tables import Split, split

BOOSTING: dict[str, Any] = {
    "n_estimators": 5_000,
    "early_stopping_rounds": 100,
    "learning_rate": 0.05,
    "subsample": 0.8,
    "colsample_bytree": 0.8,
    "enable_categorical": True,
}


def xgboost_predictions(rows: Split, seed: int, *, refit: bool = False) -> np.ndarray:
    """Trees of depth 6, stopped on a tenth of the training rows. Values, or probabilities.

    With ``refit``, as many trees are then grown again on all the training rows.
    """
    texts = rows.X_train.select_dtypes(exclude="number")
    kinds = {name: pd.CategoricalDtype(cells.dropna().unique()) for name, cells in texts.items()}
    X, X_test = (_with_categories(each, kinds) for each in (rows.X_train, rows.X_test))
    y = rows.y_train if rows.is_regression else pd.Series(rows.y_train.factorize(sort=True)[0])
    fitting, stopping, y_fitting, y_stopping = split(X, y, 0.1, seed)
    kind = xgboost.XGBRegressor if rows.is_regression else xgboost.XGBClassifier
    model: Any = kind(**BOOSTING, random_state=seed, n_jobs=1)
    model.fit(fitting, y_fitting, eval_set=[(stopping, y_stopping)], verbose=False)
    if refit:
        model.set_params(n_estimators=model.best_iteration + 1, early_stopping_rounds=None)
        model = clone(model).fit(X, y)
    return model.predict(X_test) if rows.is_regression else model.predict_proba(X_test)


def _with_categories(X: pd.DataFrame, kinds: dict[Any, pd.CategoricalDtype]) -> pd.DataFrame:
    X = X.copy()
    for name, kind in kinds.items():
        X[name] = X[name].astype(object).where(X[name].isin(kind.categories)).astype(kind)
    return X


def errors(rows: Split, predictions: np.ndarray) -> dict[str, float]:
    """RMSE for values. For probabilities, with the classes sorted, log loss and more."""
    if rows.is_regression:
        return {"error": float(root_mean_squared_error(rows.y_test, predictions))}
    classes = pd.Index(rows.y_train.factorize(sort=True)[1])
    truth = classes.get_indexer(pd.Index(rows.y_test))
    is_class = truth[:, None] == np.arange(len(classes))  # (rows, classes)
    shares = is_class.mean(axis=0)
    return {
        "error": float(log_loss(truth, predictions, labels=range(len(classes)))),
        "accuracy": float(np.mean(predictions.argmax(axis=1) == truth)),
        "AUC": float(roc_auc_score(is_class, predictions)),  # each class against the rest
        "calibration error": float(np.mean([*map(calibration_error, is_class.T, predictions.T)])),
        "rarest share": float(shares.min()),
        "its highest chance": float(predictions[:, shares.argmin()].max()),
    }


def calibration_error(happened: np.ndarray, chances: np.ndarray) -> float:
    """The mean gap between chance and outcome, over ten equal groups of rows sorted by chance."""
    groups = np.array_split(np.argsort(chances), 10)
    return float(np.mean([abs(chances[rows].mean() - happened[rows].mean()) for rows in groups]))
