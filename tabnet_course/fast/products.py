"""Large matrix products, by oneDNN where that is the quicker library.

PyTorch gives float32 products to Intel's MKL, which ran at about half of oneDNN's speed on an
AMD EPYC, and ahead of it on an Intel Xeon. oneDNN costs more to call, so small products stay
with MKL everywhere.
"""

import torch
from torch import Tensor

LARGE = 5 * 10**6  # multiplications
HAS_ONEDNN = torch.backends.mkl.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
PROCESSOR = getattr(torch.cpu, "get_capabilities", dict[str, str])().get("cpu_name", "")
USES_ONEDNN = HAS_ONEDNN and bool(PROCESSOR) and "Intel" not in PROCESSOR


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
    return USES_ONEDNN and a.dtype == torch.float32 and len(a) * b.numel() >= LARGE
