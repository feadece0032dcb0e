"""Optimisers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from ._core.arguments import type_name
from ._core.checks import require
from ._core.graph import GradMode
from ._core.missing import complete, look_up
from ._core.tensor import Tensor


class Optimizer:
    def __init__(self, params: Iterable[Any], defaults: dict[str, Any]) -> None:
        require(defaults["lr"] >= 0, f"Invalid learning rate: {defaults['lr']}", ValueError)
        require(
            not isinstance(params, Tensor),
            "params argument given to the optimizer should be an iterable of Tensors or dicts, "
            f"but got {params.type() if isinstance(params, Tensor) else ''}",
            TypeError,
        )
        self.defaults = defaults
        self.state: dict[Tensor, dict[str, Any]] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        groups = list(params)
        require(groups, "optimizer got an empty parameter list", ValueError)
        for group in groups if isinstance(groups[0], dict) else [{"params": groups}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        given = param_group["params"]
        params = [given] if isinstance(given, Tensor) else list(given)
        for param in params:
            message = "optimizer can only optimize Tensors, but one of the params is "
            require(isinstance(param, Tensor), message + type_name(param), TypeError)
            require(param.is_leaf, "can't optimize a non-leaf Tensor", ValueError)
        self.param_groups.append(self.defaults | param_group | {"params": params})

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups:
            forget_gradients(group["params"], set_to_none)

    def step(self, closure: Callable[[], Tensor] | None = None) -> Tensor | None:
        loss = closure() if closure else None
        with GradMode(False):
            for group in self.param_groups:
                for param in group["params"]:
                    if param.grad is not None:
                        param -= group["lr"] * self._direction(param, self.state[param], group)
        return loss

    def _direction(self, param: Any, state: dict[str, Any], group: dict[str, Any]) -> Tensor:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        return look_up(["Optimizer"], f"'{type(self).__name__}' object", name)


def forget_gradients(params: Iterable[Tensor], set_to_none: bool) -> None:
    for param in params:
        param.grad = None if set_to_none or param.grad is None else param.grad.zero_()


def _decayed_gradient(param: Any, group: dict[str, Any]) -> Tensor:
    return param.grad + group["weight_decay"] * param if group["weight_decay"] else param.grad


class SGD(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
    ) -> None:
        settings = {"momentum": momentum, "dampening": dampening, "nesterov": nesterov}
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay, **settings})

    def _direction(self, param: Any, state: dict[str, Any], group: dict[str, Any]) -> Tensor:
        gradient, momentum = _decayed_gradient(param, group), group["momentum"]
        if not momentum:
            return gradient
        if state:
            velocity = momentum * state["momentum_buffer"] + (1 - group["dampening"]) * gradient
        else:
            velocity = gradient.clone()
        state["momentum_buffer"] = velocity
        return gradient + momentum * velocity if group["nesterov"] else velocity


class Adam(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(
            params, {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay}
        )

    def _direction(self, param: Any, state: dict[str, Any], group: dict[str, Any]) -> Tensor:
        return _adam(_decayed_gradient(param, group), state, group)


class AdamW(Adam):
    def __init__(self, params: Iterable[Any], *values: Any, **settings: Any) -> None:
        default: dict[str, Any] = {"weight_decay": 0.01} if len(values) < 4 else {}
        super().__init__(params, *values, **default | settings)

    def _direction(self, param: Any, state: dict[str, Any], group: dict[str, Any]) -> Tensor:
        return _adam(param.grad, state, group) + group["weight_decay"] * param


def _adam(gradient: Tensor, state: dict[str, Any], group: dict[str, Any]) -> Tensor:
    beta1, beta2 = group["betas"]
    step = state["step"] = state.get("step", 0) + 1
    mean = state["exp_avg"] = beta1 * state.get("exp_avg", 0) + (1 - beta1) * gradient
    square = state["exp_avg_sq"] = beta2 * state.get("exp_avg_sq", 0) + (1 - beta2) * gradient**2
    return mean / (1 - beta1**step) / ((square / (1 - beta2**step)).sqrt() + group["eps"])


complete(__name__)
