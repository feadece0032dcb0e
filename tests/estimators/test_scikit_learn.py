import joblib
import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tests.estimators.helpers import TINY, numbers

EXPECTED_FAILURES = {
    f"check_sample_weight_equivalence_on_{kind}_data": (
        "Repeating a row changes the batches, their statistics and the number of updates, so a "
        "weight of 2 equals two copies only on average."
    )
    for kind in ("dense", "sparse")
}


@parametrize_with_checks(
    [kind(**TINY, max_epochs=15) for kind in (TabNetClassifier, TabNetRegressor, TabNetPretrainer)],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES,
)
@pytest.mark.filterwarnings("ignore")
def test_estimator_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_scored_by_auc():
    pipeline = make_pipeline(StandardScaler(), TabNetClassifier(**TINY, max_epochs=10))
    grid = {"tabnetclassifier__n_steps": np.array([1, 2])}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise")
    assert search.fit(*numbers(400)).best_score_ > 0.9


def test_threads_give_the_same_models():
    model, data = TabNetClassifier(**TINY, max_epochs=2), numbers(200)
    with joblib.parallel_config(backend="threading"):
        threaded = cross_val_score(model, *data, scoring="neg_log_loss", n_jobs=3)
    assert np.allclose(threaded, cross_val_score(model, *data, scoring="neg_log_loss"), atol=1e-3)
