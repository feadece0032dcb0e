"""Give each thread a long job of its own.

Threads meet at the end of every kernel. If the kernels are short, that costs as much as the sharing
saves, and far more when another program holds one of the cores. So a small network trains on one
thread, a large one leaves a core free, and two threads take different rows where they can. The
choice goes by size and not by the clock, so that one seed still gives one model.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from joblib import cpu_count
from torch import nn

from ..training.loop import Trainer

WORTH_THREADS = 10**8  # multiplications, in a batch's forward pass


def multiplications(network: nn.Module, n_rows: int) -> int:
    layers = (layer for _, layer in network.named_modules(remove_duplicate=False))
    return n_rows * sum(layer.weight.numel() for layer in layers if isinstance(layer, nn.Linear))


class SparingTrainer(Trainer):
    def train(self, *arguments: Any, **keywords: Any) -> int:
        n_threads = torch.get_num_threads()
        is_large = multiplications(self.network, self.batch_size) >= WORTH_THREADS
        torch.set_num_threads(max(1, min(n_threads, cpu_count() - 1)) if is_large else 1)
        try:
            return super().train(*arguments, **keywords)
        finally:
            torch.set_num_threads(n_threads)


def two_at_a_time(
    work: Callable[[Any], None], jobs: Sequence[Any], *, is_safe: bool, n_threads: int | None = None
) -> None:
    """Do the jobs two at a time, each on half of the threads. The earliest error is raised.

    More than two would mostly wait for Python's lock. The threads are PyTorch's, unless given.
    """
    before = torch.get_num_threads()
    n_threads = n_threads or before
    if not is_safe or min(n_threads, len(jobs)) < 2 or torch.is_autocast_enabled("cpu"):
        for job in jobs:
            work(job)
        return
    try:
        with ThreadPoolExecutor(2, "tabnet", torch.set_num_threads, (n_threads // 2,)) as pool:
            list(pool.map(work, jobs))
    finally:
        torch.set_num_threads(before)
