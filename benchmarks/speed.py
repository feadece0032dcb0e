"""The published model's speed beside its peers', at equal size, batch and number of updates.

Run it with nothing else running. It takes about 10 minutes on two cores. Every library gets the
same float32 array, a process of its own, and an untimed fit to warm up. They take turns, in three
rounds.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.datasets import make_classification

from tabnet_course import TabNetClassifier
from tabnet_course.datasets import load_adult, load_covertype_sample
from tabnet_course.fast.compiled.building import library as build_kernels
from tabnet_course.nn import TabNet

from .measuring import in_new_process, measure, typical_seconds
from .peers import PEERS, peer_classifier
from .record import record

SEEDS = range(3)
OURS, COMPILED, PRODUCTS = "tabnet_course", "tabnet_course, compiled", "matrix products alone"
N_PREDICTED = 100_000
SMALL = {"n_d": 8, "n_a": 8, "n_steps": 3, "gamma": 1.3}
LARGE = {"n_d": 64, "n_a": 64, "n_steps": 5, "gamma": 1.5}


class Case(NamedTuple):
    network: dict[str, Any]
    n_rows: int
    n_epochs: int
    batch_size: int = 1024
    ghost_size: int = 128

    @property
    def n_updates(self) -> int:
        return self.n_epochs * self.n_rows // self.batch_size


CASES = {
    "default size": Case(SMALL, 30_720, 6),
    "Covertype model": Case(LARGE, 32_768, 3, batch_size=16_384, ghost_size=512),
    "784 features": Case(SMALL, 10_240, 6),
}


def table_of(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Adult with its categories as codes, Covertype's 54 columns, or generated numbers."""
    if name == "784 features":
        X, y = make_classification(CASES[name].n_rows, 784, n_informative=20, random_state=0)
    else:
        table, labels = load_adult() if name == "default size" else load_covertype_sample()
        X = table.apply(lambda cells: cells.factorize(sort=True)[0]).to_numpy()
        y = labels.factorize()[0]
    X = (X - X.mean(axis=0)) / X.std(axis=0).clip(1e-6)
    return X[: CASES[name].n_rows].astype(np.float32), y[: CASES[name].n_rows]


def fit(library: str, case: Case, X: np.ndarray, y: np.ndarray, seed: int) -> Any:
    network: dict[str, Any] = case.network | {"lambda_sparse": 1e-3}
    training: dict[str, Any] = {
        "max_epochs": case.n_epochs,
        "batch_size": case.batch_size,
        "virtual_batch_size": case.ghost_size,
    }
    if library in (OURS, COMPILED):
        ours = TabNetClassifier(recipe="paper", validation_fraction=0, device="cpu")
        ours.set_params(compiled=library == COMPILED, random_state=seed)
        return ours.set_params(**network, **training).fit(X, y)
    model = peer_classifier(library)(**network, seed=seed, verbose=0, device_name="cpu")
    # Or pytorch-tabnet2 would skip each epoch's last batch, even a full one.
    model.fit(X, y, **training, drop_last=False, compute_importance=False)
    return model


def updates_made(model: Any) -> int:
    if isinstance(model, TabNetClassifier):
        return model.n_updates_
    return max(int(state["step"]) for state in model._optimizer.state.values())


def time_library(library: str, name: str, seed: int) -> dict[str, tuple[float, float]]:
    warnings.simplefilter("ignore")  # the peers warn that there is no early stopping
    case, (X, y) = CASES[name], table_of(name)
    costs = {"compile": (measure(build_kernels).seconds, 0.0)} if library == COMPILED else {}
    fit(library, case._replace(n_epochs=1, batch_size=1024), X[:2048], y[:2048], seed)
    model, seconds, megabytes = measure(partial(fit, library, case, X, y, seed))
    assert updates_made(model) == case.n_updates, f"{library} made {updates_made(model)} updates"
    costs["fit"] = (seconds, megabytes)
    if name == "default size":
        many = X[np.random.default_rng(0).integers(len(X), size=N_PREDICTED)]
        for call in ("predict_proba", "explain"):
            first, *later = (measure(partial(getattr(model, call), many))[1:] for _ in range(4))
            costs[f"first {call}"], costs[call] = first, sorted(later)[1]  # the median
        costs["one row"] = (typical_seconds(partial(model.predict_proba, X[:1]), 100), 0.0)
    return costs


def time_products(name: str) -> dict[str, tuple[float, float]]:
    """One product for each linear layer going forward, and two coming back."""
    case, (X, y) = CASES[name], table_of(name)
    layers = TabNet(X.shape[1], y.max() + 1, **case.network).named_modules(remove_duplicate=False)
    weights = [each.weight.detach() for _, each in layers if isinstance(each, torch.nn.Linear)]

    def seconds(n_rows: int, with_backward: bool) -> float:
        by_width = {n: torch.randn(n, n_rows) for weight in weights for n in weight.shape}
        pairs = [(W, by_width[W.shape[1]]) for W in weights]
        for W in weights if with_backward else ():
            x, upstream = by_width[W.shape[1]], by_width[W.shape[0]]
            pairs += [(W.T, upstream), (upstream, x.T)]
        return typical_seconds(lambda: [len(a @ b) for a, b in pairs], 5)

    costs = {"fit": (case.n_updates * seconds(case.batch_size, True), 0.0)}
    if name == "default size":
        costs["predict_proba"] = costs["explain"] = (seconds(N_PREDICTED // 10, False) * 10, 0.0)
    return costs


def runs() -> Iterator[dict[str, Any]]:
    for name, seed, library in product(CASES, SEEDS, [OURS, COMPILED, *PEERS, PRODUCTS]):
        job = (time_products, name) if library == PRODUCTS else (time_library, library, name, seed)
        for call, (seconds, megabytes) in in_new_process(*job).items():
            run = {"case": name, "call": call, "library": library, "seed": seed}
            yield run | {"seconds": seconds, "peak MB": megabytes}


if __name__ == "__main__":
    record("speed", runs(), SEEDS)
