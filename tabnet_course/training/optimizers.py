"""AdamW for everything, or Muon for the feature transformers and AdamW for the rest."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from ..nn import GLUBlock

MOMENTUM = 0.95
ADAM_SIZE = 0.2  # the typical root mean square of an AdamW update, over its learning rate


def make_optimizers(
    network: nn.Module,
    weight_decay: float,
    name: str = "adamw",
    rates: Mapping[Tensor, float] | None = None,
    adapt: Callable[[Any], Any] = lambda kind: kind,
    muon_rounds: int = 5,
) -> list[Optimizer]:
    """With no weight decay, AdamW is the paper's Adam.

    The schedule sets the learning rate. ``rates`` gives some parameters a multiple of it.
    ``adapt`` may put another class in the place of an optimiser's.
    """
    blocks = (each for each in network.modules() if isinstance(each, GLUBlock) and name == "muon")
    n_members = {block.linear.weight: getattr(block.linear, "n_members", 1) for block in blocks}
    alike = defaultdict(list)
    for each in network.parameters():
        alike[n_members.get(each, 0), (rates or {}).get(each, 1.0)].append(each)
    for_adamw: list[dict[str, Any]] = []
    for_muon: list[dict[str, Any]] = []
    for (count, rate), parameters in alike.items():
        # A part that learns faster should not also forget faster.
        group = {"params": parameters, "rate": rate, "weight_decay": weight_decay / max(rate, 1)}
        (for_muon if count else for_adamw).append(group | {"n_members": count})
    fused = next(network.parameters()).device.type in ("cpu", "cuda")
    adamw = adapt(torch.optim.AdamW)(for_adamw, fused=fused)
    return [adamw, adapt(Muon)(for_muon, n_rounds=muon_rounds)] if for_muon else [adamw]


def orthogonalise(matrices: Tensor, n_rounds: int = 5) -> Tensor:
    """Bring each matrix's singular values near 1, and keep its singular vectors."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if is_tall else matrices  # (matrices, short side, long side)
    x = x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-12)
    # Each round turns a singular value s into 3.4445 s - 4.775 s^3 + 2.0315 s^5.
    for _ in range(n_rounds):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if is_tall else x


class Muon(Optimizer):
    """Move each matrix along its momentum, orthogonalised (Jordan and others, 2024).

    ``torch.optim.Muon`` takes one matrix at a time, in bfloat16. That is slow for many small ones
    on a CPU, and would mix the members. Here a group's ``n_members`` says how many matrices each
    of its weights stacks, and all the matrices of one shape go together.
    """

    def __init__(
        self, params: Any, lr: float = 1e-3, weight_decay: float = 0.0, n_rounds: int = 5
    ) -> None:
        defaults = {"lr": lr, "weight_decay": weight_decay, "n_members": 1, "n_rounds": n_rounds}
        super().__init__(params, defaults)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        loss = torch.enable_grad()(closure)() if closure else None
        by_shape = defaultdict(list)
        for group in self.param_groups:
            for weight in (each for each in group["params"] if each.grad is not None):
                state = self.state[weight]
                state["momentum"] = state["momentum"] if state else torch.zeros_like(weight)
                ahead = weight.grad.lerp(
                    state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM
                )
                shape = (len(weight) // group["n_members"], weight.shape[1])
                by_shape[shape].append((weight, group, ahead))
        for shape, entries in by_shape.items():
            weights, groups, aheads = zip(*entries, strict=True)
            stacked = orthogonalise(torch.cat(aheads).view(-1, *shape), self.defaults["n_rounds"])
            updates = stacked.flatten(0, 1).split([len(weight) for weight in weights])
            size = ADAM_SIZE * math.sqrt(max(shape))  # so that AdamW's learning rate suits
            for weight, group, update in zip(weights, groups, updates, strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(group["lr"] * size * update)
        return loss
