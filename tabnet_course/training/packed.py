"""Keep the inputs of a sparse table small, and make them dense a batch at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor


class PackedInputs:
    """Stores only the cells that differ from their input's usual value.

    Scaling moves that value away from 0, and it may be NaN. So cells are compared as bits.
    """

    device = torch.device("cpu")

    def __init__(self, inputs: Iterable[np.ndarray], n_rows: int) -> None:
        usual, columns = [], [sparse.csc_array((n_rows, 0), dtype=np.int32)]
        for values in inputs:
            bits = values.view(np.int32)
            usual.append(np.partition(bits, n_rows // 2)[n_rows // 2])  # a majority is the median
            columns.append(sparse.csc_array((bits ^ usual[-1])[:, None]))
        self.usual, self.differences = np.array(usual, np.int32), sparse.hstack(columns).tocsr()

    def __len__(self) -> int:
        return self.differences.shape[0]

    def __getitem__(self, rows: Any) -> np.ndarray:
        return (self.differences[rows].toarray() ^ self.usual).view(np.float32)

    def index_select(self, dim: int, rows: Tensor) -> Tensor:
        return torch.from_numpy(self[rows.numpy()])
