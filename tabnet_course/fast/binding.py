"""The cheapest way to run a kernel again, on the same tensors and into the same results."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

ARITHMETIC = {"add", "sub", "mul", "div"}
# PyTorch's ordinary functions read their arguments twice as fast as a kernel's own entry does.
# These take just the arguments that their kernels take.
ORDINARY = ARITHMETIC | {
    *("addcmul", "addmm", "baddbmm", "bmm", "mm", "cat", "stack", "copy", "index_select"),
    *("amax", "mean", "sum", "clamp_min", "exp", "pow", "rsqrt", "sigmoid", "sign"),
}
WHOLE_REDUCTIONS = {"aten::sum", "aten::mean"}
# These have no true writing form, and their results are large, and share memory with nothing.
GIVE_FRESH_MEMORY = {"native_group_norm", "native_group_norm_backward", "_linear_pointwise"}
CAN_SWAP = hasattr(torch.UntypedStorage, "_swap_data_ptr_")
# The writing forms of these would make a new tensor, and then copy it.
DIRECT: dict[str, Callable[..., Callable[[], Any]]] = {
    "clone": lambda out, x, **_: partial(out.copy_, x),
    "_to_copy": lambda out, x, **_: partial(out.copy_, x),
    "new_zeros": lambda out, *_, **__: out.zero_,
    "zeros": lambda out, *_, **__: out.zero_,
    "zeros_like": lambda out, *_, **__: out.zero_,
    "new_ones": lambda out, *_, **__: partial(out.fill_, 1),
    "ones_like": lambda out, *_, **__: partial(out.fill_, 1),
    "relu": lambda out, x: partial(torch.clamp_min, x, 0, out=out),
}


def bind(op: Any, args: Any, kwargs: dict[str, Any], results: Sequence[Any]) -> Callable[[], Any]:
    name = op.overloadpacket.__name__
    is_ordinary = name.rstrip("_") in ORDINARY and op.name() not in WHOLE_REDUCTIONS
    if name.rstrip("_") in ARITHMETIC | {"rsub"} and not isinstance(args[1], Tensor):
        number = torch.tensor(args[1], dtype=results[0].dtype)  # convert it only once
        if len(args) > 2:  # a factor, which the ordinary functions take only by name
            is_ordinary = False
        elif name == "rsub":
            return partial(torch.sub, number, args[0], **kwargs, out=results[0])
        else:
            args = (args[0], number)
    if op.name() == "aten::_foreach_add_.Scalar":  # it would convert the number for each tensor
        return partial(torch._foreach_add_, args[0], [each.new_tensor(args[1]) for each in args[0]])
    if op._schema.is_mutable:
        function = getattr(Tensor, name) if is_ordinary and name.endswith("_") else op._op
        return partial(function, *args, **kwargs)
    if name in DIRECT:
        return DIRECT[name](results[0], *args, **kwargs)
    if len(results) == 1 and (writing := _writing_form(op)):
        function = getattr(torch, name) if is_ordinary else writing[0]._op
        return partial(function, *args, **kwargs, **{writing[1]: results[0]})
    if name in GIVE_FRESH_MEMORY and CAN_SWAP:
        kept = [None if each is None else each.untyped_storage() for each in results]
        return partial(_call_and_swap, partial(op._op, *args, **kwargs), kept)
    return partial(_call_and_keep, partial(op._op, *args, **kwargs), results)


@cache
def _writing_form(op: Any) -> tuple[Any, str] | None:
    """The overload that writes into a given tensor, and its name for that tensor."""
    wanted = [(each.name, each.type) for each in op._schema.arguments]
    for name in op.overloadpacket.overloads():
        other = getattr(op.overloadpacket, name)
        *inputs, last = other._schema.arguments or [None]
        if last and last.is_out and [(each.name, each.type) for each in inputs] == wanted:
            return other, last.name
    return None


def _call_and_keep(call: Callable[[], Any], results: Sequence[Tensor | None]) -> None:
    found = call()
    for kept, new in zip(results, [found] if isinstance(found, Tensor) else found, strict=True):
        if kept is not None:
            kept.copy_(new)


def _call_and_swap(call: Callable[[], Any], storages: Sequence[Any]) -> None:
    """Copy nothing: the tensors that later kernels read take over the new results' memory."""
    found = call()
    for kept, new in zip(storages, [found] if isinstance(found, Tensor) else found, strict=True):
        if kept is not None:
            kept._swap_data_ptr_(new.untyped_storage())
