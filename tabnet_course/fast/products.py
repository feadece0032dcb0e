"""Large matrix products, by oneDNN.

PyTorch has that library, but gives float32 products to MKL, which ran at about half its speed
on an AMD EPYC. oneDNN costs more to call, so small products stay with MKL.
"""

import torch
from torch import Tensor

LARGE = 5 * 10**6  # multiplications
HAS_ONEDNN = torch.backends.mkl.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def product(a: Tensor, b: Tensor) -> Tensor:
    """``a @ b``, of two matrices. It may give no gradient."""
    if not _suits(a, b):
        return a @ b
    b = b if b.T.is_contiguous() else b.contiguous()  # any other layout takes a very slow path
    return torch.ops.mkldnn._linear_pointwise(a, b.T, None, "none", [], "")


def add_product(total: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """``total += a @ b``."""
    return total.add_(product(a, b)) if _suits(a, b) else total.addmm_(a, b)


def _suits(a: Tensor, b: Tensor) -> bool:
    return HAS_ONEDNN and a.dtype == torch.float32 and len(a) * b.numel() >= LARGE
