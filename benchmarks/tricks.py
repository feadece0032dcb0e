"""The time that the estimators take without each trick of ``fast/``, on the job that it is for.

A trick stays only if it earns about 5%. Run this with nothing else running. It only prints.
"""

from collections.abc import Callable
from statistics import median
from timeit import timeit
from typing import Any
from unittest.mock import patch

from tabnet_course.estimators import base
from tabnet_course.estimators.examples import as_inputs
from tabnet_course.fast import (
    binding,
    entry,
    layers,
    masks,
    products,
    serving,
    single,
    tiled_update,
)
from tabnet_course.functional import sparsity_loss

from .jobs import make_jobs

N_ROUNDS = 9
WITHOUT: dict[str, tuple[str, Any]] = {
    "the fused layers": ("paper fit, small", patch.object(entry, "QUICK_FORMS", {})),
    "the folded layers": ("paper predict", patch.object(entry, "QUICK_FORMS", {})),
    "the tiled update": ("paper fit, large", patch.object(tiled_update, "FEWEST_TILES", 10**9)),
    "tiles in a layer": ("paper pretraining, large", patch.object(layers, "TILE_CELLS", 10**12)),
    "oneDNN": ("paper fit, large", patch.object(products, "USES_ONEDNN", new=False)),
    "Newton's method": ("paper fit, small", patch.object(layers, "sparsemax", None)),
    "the pairs": ("default, one row", patch.object(masks, "FEW_PAIRS", 0)),
    "the head start": ("paper fit, wide", patch.object(masks, "WIDE", 10**9)),
    "the quick entropy": (
        "paper fit, wide",
        patch.object(masks.SparsityLoss, "apply", sparsity_loss),
    ),
    "replay": ("paper fit, small", patch.object(entry, "Replayed", lambda function: function)),
    "swapped memory": ("default fit, Adult", patch.object(binding, "CAN_SWAP", new=False)),
    "skipped copies": ("default fit, 1,000 rows", patch.object(single, "_is_single", lambda _: 0)),
    "the shortcut": ("default, one row", patch.object(base, "server_for", lambda *_: None)),
    "the blocks' encoding": ("paper predict", patch.object(base, "encode_block", as_inputs)),
    "replayed chunks": ("default predict", patch.object(base, "server_for", lambda *_: None)),
}


def seconds_for(job: Callable[[], Any]) -> float:
    serving._servers.clear()  # or a recording would outlive the switch, and hide it
    return timeit(job, number=1)


if __name__ == "__main__":
    jobs = make_jobs()
    for trick, (job, switched_off) in WITHOUT.items():
        ratios = []
        for _ in range(N_ROUNDS):
            with switched_off:
                seconds = seconds_for(jobs[job])
            ratios.append(seconds / seconds_for(jobs[job]))
        print(f"Without {trick}, {job!r} takes {median(ratios):.2f} times as long.", flush=True)
