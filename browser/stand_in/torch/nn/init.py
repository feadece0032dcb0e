"""Starting values for parameters."""

import math

from .._core.missing import complete
from .._core.tensor import Tensor


def constant_(tensor: Tensor, val: float) -> Tensor:
    tensor.detach().fill_(val)
    return tensor


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1)


def uniform_(tensor: Tensor, a: float = 0, b: float = 1) -> Tensor:
    tensor.detach().uniform_(a, b)
    return tensor


def normal_(tensor: Tensor, mean: float = 0, std: float = 1) -> Tensor:
    tensor.detach().normal_(mean, std)
    return tensor


def xavier_uniform_(tensor: Tensor, gain: float = 1) -> Tensor:
    bound = gain * math.sqrt(6 / sum(tensor.shape))
    return uniform_(tensor, -bound, bound)


def xavier_normal_(tensor: Tensor, gain: float = 1) -> Tensor:
    return normal_(tensor, 0, gain * math.sqrt(2 / sum(tensor.shape)))


complete(__name__)
