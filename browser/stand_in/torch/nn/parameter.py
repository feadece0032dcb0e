"""The tensors that a module learns."""

from .._core.missing import complete
from .._core.tensor import Tensor


class Parameter(Tensor):
    def __init__(self, data: Tensor | None = None, requires_grad: bool = True) -> None:
        vars(self).update(vars(Tensor() if data is None else data.detach()))
        self.requires_grad = requires_grad

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


complete(__name__)
