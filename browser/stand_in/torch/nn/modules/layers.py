"""Layers with parameters."""

from collections.abc import Sequence
from typing import Any

from ..._core.calls import FUNCTIONS
from ..._core.checks import require
from ..._core.tensor import Tensor
from .. import functional as F
from ..parameter import Parameter
from .module import Module

__all__ = ["BatchNorm1d", "Embedding", "LayerNorm", "Linear"]

empty, zeros, ones = (FUNCTIONS[name] for name in ("empty", "zeros", "ones"))


class Linear(Module):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features

        def drawn(*shape: int) -> Parameter:
            bound = max(1, in_features) ** -0.5
            return Parameter(empty(shape, device=device, dtype=dtype).uniform_(-bound, bound))

        self.weight = drawn(out_features, in_features)
        self.register_parameter("bias", drawn(out_features) if bias else None)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class Embedding(Module):
    def __init__(self, num_embeddings: int, embedding_dim: int) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.weight = Parameter(empty(num_embeddings, embedding_dim).normal_())

    @classmethod
    def from_pretrained(cls, embeddings: Tensor, freeze: bool = True) -> "Embedding":
        layer = cls(*embeddings.shape)
        layer.weight = Parameter(embeddings, requires_grad=not freeze)
        return layer

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(input, self.weight)

    def extra_repr(self) -> str:
        return f"{self.num_embeddings}, {self.embedding_dim}"


class BatchNorm1d(Module):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        self.register_parameter("weight", Parameter(ones(num_features)) if affine else None)
        self.register_parameter("bias", Parameter(zeros(num_features)) if affine else None)
        buffers = {"running_mean": zeros(num_features), "running_var": ones(num_features)}
        for name, start in (buffers | {"num_batches_tracked": zeros(()).long()}).items():
            self.register_buffer(name, start if track_running_stats else None)

    def forward(self, input: Tensor) -> Tensor:
        message = f"expected 2D or 3D input (got {input.dim()}D input)"
        require(input.dim() in (2, 3), message, ValueError)
        momentum = self.momentum
        if self.training and self.track_running_stats:
            n_batches = self.num_batches_tracked.add_(1).item()
            momentum = 1 / n_batches if momentum is None else momentum
        tensors = self.running_mean, self.running_var, self.weight, self.bias
        from_batch = self.training or not self.track_running_stats
        return F.batch_norm(input, *tensors, from_batch, momentum or 0, self.eps)

    def extra_repr(self) -> str:
        return f"{self.num_features}, eps={self.eps}, momentum={self.momentum}"


class LayerNorm(Module):
    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        eps: float = 1e-5,
        elementwise_affine: bool = True,
    ) -> None:
        super().__init__()
        self.normalized_shape, self.eps = tuple(empty(normalized_shape).shape), eps
        for name, start in {
            "weight": ones(normalized_shape),
            "bias": zeros(normalized_shape),
        }.items():
            self.register_parameter(name, Parameter(start) if elementwise_affine else None)

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)
