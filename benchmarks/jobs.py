"""What the estimators are timed on when two versions of the package are compared.

Run as a script, it reads a job's name from each line of input, and prints its seconds. It uses only
public names, so that it can run against any release.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tabnet_course import TabNetClassifier, TabNetPretrainer
from tabnet_course.datasets import load_adult, load_covertype_sample


def make_jobs() -> dict[str, Callable[[], Any]]:
    X, y = load_adult()
    numbers = X.apply(lambda cells: cells.factorize(sort=True)[0]).to_numpy(np.float32)
    forest, cover = (part[:16_384] for part in load_covertype_sample())
    wide = np.random.default_rng(0).standard_normal((10_240, 784), np.float32)
    default = partial(TabNetClassifier, random_state=0, device="cpu")
    paper = partial(default, recipe="paper", validation_fraction=0)
    small = partial(paper, n_d=8, n_a=8, n_steps=3, batch_size=1024)
    sizes: dict[str, Any] = {"n_d": 64, "n_a": 64, "batch_size": 16_384, "virtual_batch_size": 512}
    large = paper(**sizes, max_epochs=2)
    large_pretrainer = TabNetPretrainer(**paper.keywords, **sizes, max_epochs=2)
    pretrainer = TabNetPretrainer(max_epochs=6, random_state=0, device="cpu")
    ours, theirs = default(max_epochs=1).fit(X, y), small(max_epochs=1).fit(numbers, y)
    stream = default(max_epochs=8).fit(X[:2000], y[:2000])
    return {
        "default fit, 1,000 rows": lambda: default(max_epochs=12).fit(X[:1000], y[:1000]),
        "default fit, Adult": lambda: default(max_epochs=1).fit(X, y),
        "default predict": lambda: ours.predict_proba(X),
        "default explain": lambda: ours.explain(X),
        "default, one row": lambda: [ours.predict_proba(X[:1]) for _ in range(30)],
        "default partial_fit": lambda: [stream.partial_fit(X[:512], y[:512]) for _ in range(3)],
        "default pretraining": lambda: pretrainer.fit(X[:2000]),
        "paper fit, small": lambda: small(max_epochs=3).fit(numbers, y),
        "paper fit, compiled": lambda: small(max_epochs=3, compiled=True).fit(numbers, y),
        "paper fit, large": lambda: large.fit(forest, cover),
        "paper pretraining, large": lambda: large_pretrainer.fit(forest),
        "paper fit, wide": lambda: small(max_epochs=6).fit(wide, wide[:, 0] > 0),
        "paper predict": lambda: [theirs.predict_proba(numbers) for _ in range(3)],
        "paper, one row": lambda: [theirs.predict_proba(numbers[:1]) for _ in range(50)],
    }


if __name__ == "__main__":
    jobs = make_jobs()
    print("\t".join(jobs), flush=True)
    for line in sys.stdin:
        start = time.perf_counter()
        jobs[line.strip()]()
        print(time.perf_counter() - start, flush=True)
