"""Write the test files of a new format version: python -m tests.estimators.make_saved_models"""

import json

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor, read_table
from tabnet_course.estimators.file_format import FORMAT_VERSION
from tests.estimators.helpers import TINY, mixed
from tests.estimators.test_saving import SAVED, outputs

if __name__ == "__main__":
    folder = SAVED / f"version-{FORMAT_VERSION}"
    folder.mkdir(parents=True)  # fails if it exists: released files are never replaced
    X, y = mixed(60)
    X = X[["size", "colour", "flag", "day", "constant"]]
    X = X.assign(day=X["day"].dt.tz_localize("Asia/Tokyo"))
    X.head(4).to_csv(folder / "rows.csv", index=False)
    settings = TINY | {"n_d": 3, "n_a": 2, "n_independent": 1, "max_epochs": 5}
    pretrainer = TabNetPretrainer(**settings).fit(X)
    classifier = TabNetClassifier(**settings, pretrained=pretrainer, class_weight={"yes": 2})
    regressor = TabNetRegressor(**settings, recipe="paper").fit(X, 1000 + (y == "yes"))
    rows, expected = read_table(folder / "rows.csv"), {}
    for model in (pretrainer, classifier.fit(X, y), regressor.partial_fit(X, 1000 + (y == "yes"))):
        model.save(folder / f"{type(model).__name__}.safetensors")
        expected[type(model).__name__] = {
            "outputs": outputs(model, rows).tolist(),
            "importance": model.explain(rows).importance.to_numpy().tolist(),
        }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
