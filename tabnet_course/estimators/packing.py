"""Turn a model's state into JSON and tensors, and back, without pickle.

JSON's own values and lists stand as they are. Anything else becomes ``{"kind": contents}``, for
a fixed set of kinds.
"""

import datetime as dt
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ..tables.columns import CategoryColumn, ConstantColumn, DateColumn, NumberColumn
from ..tables.encoding import TableEncoding
from ..tables.frames import quote
from ..tables.labels import LabelEncoding
from ..tables.repeats import RepeatedValues
from ..tables.scaling import QuantileScale, SquashedScale, StandardScale
from ..tables.targets import ValueEncoding
from .settings import Settings


@dataclass(frozen=True)
class NotSaved:
    """Stands in for a setting that was code, such as a function. Only ``fit`` would need it."""

    description: str

    @classmethod
    def in_place_of(cls, setting: Any) -> Any:
        if setting is None or isinstance(setting, str | cls):
            return setting
        return cls(getattr(setting, "__name__", None) or repr(setting))

    @classmethod
    def refuse_any(cls, parameters: Mapping[str, Any]) -> None:
        for name, value in parameters.items():
            if isinstance(value, cls):
                raise ValueError(
                    f"{name} was {value.description}, but a saved model holds no code. Before you "
                    f"fit again, call set_params({name}=...) with that value, or with None."
                )


# The names of these classes and of their fields are part of the file format.
RECORDS: dict[str, Any] = {
    record.__name__: record
    for record in (
        CategoryColumn,
        ConstantColumn,
        DateColumn,
        LabelEncoding,
        NotSaved,
        NumberColumn,
        QuantileScale,
        RepeatedValues,
        Settings,
        SquashedScale,
        StandardScale,
        TableEncoding,
        ValueEncoding,
    )
}


def _random_state(state: tuple[Any, ...]) -> np.random.RandomState:
    restored = np.random.RandomState(0)
    restored.set_state(state)
    return restored


def _generator(state: dict[str, Any]) -> np.random.Generator:
    restored = np.random.default_rng(0)
    restored.bit_generator.state = state
    return restored


# For each kind: its type, how to reduce it to simpler values, and how to build it from those.
KINDS: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, repr, float),  # NaN and infinity, which JSON lacks
    "tuple": (tuple, list, tuple),
    "set": (set | frozenset, list, set),
    "list": (range | pd.Index | pd.Series, list, list),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "decimal": (Decimal, str, Decimal),
    "timestamp": (dt.datetime, lambda value: value.isoformat(), pd.Timestamp),
    "date": (dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": (dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "duration": (dt.timedelta, lambda value: pd.Timedelta(value).value, pd.Timedelta),
    "period": (pd.Period, lambda v: [str(v), v.freqstr], lambda parts: pd.Period(*parts)),
    "interval": (pd.Interval, lambda v: [v.left, v.right, v.closed], lambda p: pd.Interval(*p)),
    "device": (torch.device, str, torch.device),
    "random_state": (np.random.RandomState, lambda value: value.get_state(), _random_state),
    "generator": (np.random.Generator, lambda value: value.bit_generator.state, _generator),
}


def pack(value: Any, tensors: dict[str, Tensor], path: str = "model") -> Any:
    """Return ``value`` as JSON. Its arrays go into ``tensors``, named by where they were."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value]).iloc[0]
    elif isinstance(value, np.generic):
        value = value.item()
    is_plain = value is None or isinstance(value, bool | int | str)
    if is_plain or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, list):
        return [pack(each, tensors, f"{path}/{place}") for place, each in enumerate(value)]
    if isinstance(value, Tensor):
        tensors[path] = value.detach().to("cpu", copy=True).contiguous()
        return {"tensor": path}
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":
            return {"floats": pack(torch.tensor(value), tensors, path)}
        items = value.astype(np.int64) if value.dtype.kind in "mM" else value
        return {"array": [value.dtype.str, pack(items.tolist(), tensors, path)]}
    if isinstance(value, Mapping):
        pairs = value.items()
        return {"dict": [[pack(k, tensors), pack(v, tensors, f"{path}/{k}")] for k, v in pairs]}
    if RECORDS.get(type(value).__name__) is type(value):
        named = {field.name: getattr(value, field.name) for field in fields(value)}
        return {
            type(value).__name__: {k: pack(v, tensors, f"{path}/{k}") for k, v in named.items()}
        }
    for kind, (types, reduce, _) in KINDS.items():
        if isinstance(value, types):
            return {kind: pack(reduce(value), tensors, path)}
    raise TypeError(
        f"The model holds {quote(value)} (at {path}), and a {type(value).__name__} cannot be saved "
        "without pickle. Turn such labels, categories or column names into text, and fit again."
    )


def unpack(packed: Any, tensors: Mapping[str, Tensor]) -> Any:
    """The inverse of ``pack``."""
    if isinstance(packed, list):
        return [unpack(each, tensors) for each in packed]
    if not isinstance(packed, dict):
        return packed
    ((kind, contents),) = packed.items()
    if kind == "tensor":
        return tensors[contents]
    if kind in RECORDS:
        return RECORDS[kind](**{name: unpack(each, tensors) for name, each in contents.items()})
    contents = unpack(contents, tensors)
    if kind == "floats":
        return contents.numpy()
    if kind == "array":
        dtype, items = contents
        return np.fromiter(items, dtype=dtype, count=len(items))
    return dict(contents) if kind == "dict" else KINDS[kind][2](contents)


def distinct_weights(network: torch.nn.Module) -> dict[str, Tensor]:
    """The parameters and running statistics, with each shared layer under its first name only."""
    first_names: dict[int, tuple[str, Tensor]] = {}
    for name, tensor in network.state_dict(keep_vars=True).items():
        first_names.setdefault(id(tensor), (name, tensor))
    return dict(first_names.values())
