"""Decide which tricks can be used, and put them in place."""

import copy
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, cast

import torch
from torch import nn

from ..nn import TabNetDecoder, TabNetEncoder, modern
from ..training.loop import Trainer
from .compiled.building import library, matrix_product
from .cuda_graphs import captured
from .masks import SparsityLoss
from .replay import Replayed
from .steps import QuickDecoder, QuickEncoder
from .threads import SparingTrainer, multiplications
from .tiled_update import tiled_if_large
from .updates import repeated

Target = TypeVar("Target", bound=nn.Module | Trainer)

TOO_MANY_TO_REPLAY = 10**9  # multiplications, in a batch's forward pass
QUICK_FORMS = {TabNetEncoder: QuickEncoder, TabNetDecoder: QuickDecoder}
PRIVATE_NAMES = attrgetter(
    "_foreach_add",
    "_foreach_add_",
    "_foreach_lerp_",
    "native_group_norm",
    "ops.aten.native_group_norm_backward.default",
    "ops.aten.sigmoid_backward.grad_input",
    "ops.aten.threshold_backward",
)


def accelerate(target: Target, *, compiled: bool = False, cuda_graphs: bool = False) -> Target:
    """Return a quicker twin of a network, which shares its parameters and running statistics.

    Given a ``Trainer``, make that use such twins, and replay its updates. A network that is not on
    the CPU, or has a hook or a layer of the user's own, comes back as it is. ``compiled`` adds the
    kernels in C++. ``cuda_graphs`` captures the updates of a ``Trainer`` on a CUDA device.
    """
    if compiled:
        matrix_product(), library()  # fail before any work is done
    network: Any = target.network if isinstance(target, Trainer) else target
    if cuda_graphs and isinstance(target, Trainer) and target.device.type == "cuda":
        target.update = repeated(target.update, partial(captured, generator=target.generator))
    if not _can_stand_in_for(network):
        return target
    twin = _twin(network, compiled)
    if not isinstance(target, Trainer):
        return twin
    target.judged = _twin(target.judged, compiled)
    quick_update = replace(target.update, network=twin, entropy=SparsityLoss.apply)
    work = multiplications(network, target.batch_size)
    target.update = repeated(quick_update, Replayed) if work < TOO_MANY_TO_REPLAY else quick_update
    target.update = tiled_if_large(quick_update, otherwise=target.update)
    if type(target) is Trainer:
        cast(Trainer, target).__class__ = SparingTrainer
    return target


def _can_stand_in_for(network: nn.Module) -> bool:
    try:
        PRIVATE_NAMES(torch)
        return next(network.parameters()).is_cpu and all(map(_is_as_built, network.modules()))
    except AttributeError:
        return False


def _is_as_built(layer: nn.Module) -> bool:
    """A twin reads the layers' weights and never calls them, so it would skip anything added."""
    is_known = type(layer) in (nn.Linear, nn.ModuleList) or layer.__module__.startswith(
        "tabnet_course.nn."
    )
    hooks = layer._forward_pre_hooks | layer._forward_hooks | layer._backward_hooks
    return is_known and all(hook is modern.side_by_side for hook in hooks.values())


def _twin(layer: Any, compiled: bool) -> Any:
    twin = copy.copy(layer)  # which keeps the very same dictionaries of parameters and layers
    if type(layer) in QUICK_FORMS:
        twin.__class__, twin.compiled = QUICK_FORMS[type(layer)], compiled
    else:
        twin._modules = {name: _twin(each, compiled) for name, each in layer._modules.items()}
    return twin
