"""Read and write chosen elements: with brackets, and with gather, scatter and their kin."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Number, Tensors, type_name
from .._core.calls import call
from .._core.checks import axis_of, require
from .._core.missing import Missing
from .._core.tensor import NUMBERS, Move, Tensor, moved, viewed, wrap
from .._core.writing import placed, refuse_overlap, write
from .creating import tensor
from .elementwise import filling, reading

WHOLE = slice(None)


def _item(item: Any) -> Any:
    """One item between the brackets, as None, ``...``, a slice, an int or an array."""
    if item is None or item is ... or type(item) is int:
        return item
    if isinstance(item, slice):
        start, stop, step = item.start, item.stop, item.step
        for end in (start, stop, step):
            require(
                end is None or hasattr(end, "__index__"),
                "slice indices must be integers or None or have an __index__ method",
                TypeError,
            )
        require(step is None or step > 0, "step must be greater than zero", ValueError)
        return slice(*[end if end is None else operator.index(end) for end in (start, stop, step)])
    if isinstance(item, list | tuple | range | str | np.ndarray | np.integer | bool):
        item = tensor(item)
        item = item.long() if item.dtype.is_floating_point else item
    if isinstance(item, Missing):
        item.refuse()
    require(
        isinstance(item, Tensor),
        "only integers, slices (`:`), ellipsis (`...`), None and long or byte Variables are valid "
        f"indices (got {type_name(item)})",
        IndexError,
    )
    require(
        item.dtype.name in ("int64", "int32", "bool", "uint8"),
        "tensors used as indices must be long, int, byte or bool tensors",
        IndexError,
    )
    if item.dtype.name in ("bool", "uint8"):
        return item._array.astype(bool)
    return item._array.astype(np.intp) if item.ndim else item.item()


def _width(item: Any) -> int:
    """How many dimensions an item uses up."""
    if isinstance(item, np.ndarray) and item.dtype == bool:
        return item.ndim
    return item is not None and item is not ...


def _parse(x: Tensor, index: Any) -> tuple[Tensor, Move | None]:
    """The view that the ints and slices give, and what any tensors then pick from it."""
    is_nested = isinstance(index, list) and any(isinstance(i, list | slice | Tensor) for i in index)
    items = [_item(each) for each in (index if isinstance(index, tuple) or is_nested else [index])]
    shape, used = x._array.shape, sum(map(_width, items))
    require(
        shape or type(index) is not int,
        "invalid index of a 0-dim tensor. Use `tensor.item()` in Python or `tensor.item<T>()` in "
        "C++ to convert a 0-dim tensor to a number",
        IndexError,
    )
    require(
        used <= len(shape), f"too many indices for tensor of dimension {len(shape)}", IndexError
    )
    plain: list[Any] = []
    picks: list[Any] = []
    axis = 0
    for item in items:
        width = len(shape) - used if item is ... else _width(item)
        if isinstance(item, int):
            if not -shape[axis] <= item < shape[axis]:
                raise IndexError(
                    f"index {item} is out of bounds for dimension {axis} with size {shape[axis]}"
                )
            plain.append(item)
        elif item is None or isinstance(item, slice):
            plain.append(item)
            picks.append(WHOLE)
        else:
            plain += [WHOLE] * width
            picks += [WHOLE] * width if item is ... else [item]
        axis += width
    last = next((each for each in reversed(plain) if each != WHOLE), WHOLE)
    name = {slice: "Slice", int: "Select"}.get(type(last), "Unsqueeze")
    view = viewed(name, x, operator.itemgetter((*plain, ...)))
    if all(pick is WHOLE for pick in picks):
        return view, None
    _check_picks(view._array.shape, picks)
    return view, operator.itemgetter(tuple(picks))


def _check_picks(shape: tuple[int, ...], picks: list[Any]) -> None:
    axis, shapes = 0, []
    ranges: list[tuple[np.ndarray, int]] = []
    for pick in picks:
        if pick is not WHOLE and pick.dtype == bool:
            for place, size in enumerate(pick.shape):
                require(
                    size == shape[axis + place],
                    f"The shape of the mask {list(pick.shape)} at index {place} does not match "
                    f"the shape of the indexed tensor {list(shape)} at index {axis + place}",
                    IndexError,
                )
            shapes += [[int(pick.sum())]] * pick.ndim
        elif pick is not WHOLE:
            ranges.append((pick, shape[axis]))
            shapes.append(list(pick.shape))
        axis += _width(pick)
    try:
        np.broadcast_shapes(*shapes)
    except ValueError:
        raise IndexError(
            "shape mismatch: indexing tensors could not be broadcast together with shapes "
            + ", ".join(map(str, shapes))
        ) from None
    for number, (pick, size) in enumerate(ranges):
        _check_range(pick, -size, size, number, IndexError)


def _check_range(index: np.ndarray, low: int, size: int, axis: int, error: type[Exception]) -> None:
    strays = index[(index < low) | (index >= size)]
    if strays.size:
        raise error(f"index {strays[0]} is out of bounds for dimension {axis} with size {size}")


def _read(x: Tensor, index: Any) -> Tensor:
    view, pick = _parse(x, index)
    return moved("Index", view, pick) if pick else view


def _assign(x: Tensor, index: Any, value: Any) -> None:
    message = f"can't assign a {type_name(value)} to a {x.type()}"
    require(isinstance(value, (Tensor, *NUMBERS)), message, TypeError)
    view, pick = _parse(x, index)
    values = filling(value, x)
    shape = np.shape(pick(view._array)) if pick else view._array.shape
    while values.ndim > len(shape) and len(values) == 1:
        values = values[0]
    if not pick:
        refuse_overlap(view, values)
        values = values.expand(shape)
    elif isinstance(value, Tensor):
        pairs = zip(values.shape[::-1], shape[::-1], strict=False)
        require(
            values.ndim <= len(shape) and all(n in (1, wanted) for n, wanted in pairs),
            f"shape mismatch: value tensor of shape {list(values.shape)} cannot be broadcast to "
            f"indexing result of shape {list(shape)}",
        )
        require(
            value.dtype is x.dtype,
            "Index put requires the source and destination dtypes match, got "
            f"{x.dtype.title} for the destination and {value.dtype.title} for the source.",
        )
    write(view, placed("IndexPut", view, pick or np.asarray, values), is_partial=bool(pick))


Tensor._read, Tensor._assign = _read, _assign  # type: ignore[attr-defined]


def _picker(name: str, x: Tensor, dim: int, index: Tensor) -> Move:
    """The move of gather and scatter: ``index`` along one dimension, straight along the others."""
    axis, chosen = axis_of(dim, x.ndim), np.atleast_1d(index._array).astype(np.intp)
    shape = x._array.shape or (1,)
    if not chosen.size:
        return lambda a: np.empty(chosen.shape, a.dtype)
    message = f"{name}(): Expected dtype int32/int64 for index"
    require(index.dtype in (dtypes.int32, dtypes.int64), message)
    other = "input" if name == "gather" else "self"
    message = f"Index tensor must have the same number of dimensions as {other} tensor"
    require(chosen.ndim == len(shape), message)
    for place, size in enumerate(shape):
        start = f"Size does not match at dimension {place} e" if name == "gather" else "E"
        require(
            place == axis or chosen.shape[place] <= size,
            f"{start}xpected index {list(index.shape)} to be no larger than self {list(x.shape)} "
            f"apart from dimension {axis}",
        )
    _check_range(chosen, 0, shape[axis], axis, RuntimeError)
    grid: list[Any] = list(np.indices(chosen.shape, sparse=True))
    grid[axis] = chosen
    return lambda a: a.reshape(shape)[tuple(grid)].reshape(index.shape)


@call()
def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return moved("Gather", input, _picker("gather", input, dim, index), reads=(input, index))


@call()
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return gather(input.flatten(), 0, indices.flatten())
    require(
        input.ndim == indices.ndim,
        "torch.take_along_dim(): input and indices should have the same number of dimensions, but "
        f"got {input.ndim} dimensions for input, and {indices.ndim} dimensions for indices",
    )
    axis = axis_of(dim, input.ndim)
    sizes = [-1 if i == axis else max(n, indices.shape[i]) for i, n in enumerate(input.shape)]
    indices = indices.where(indices >= 0, indices + input.shape[axis])
    return gather(input.expand(sizes), axis, indices.expand(sizes))


def _scatter(x: Tensor, dim: int, index: Tensor, source: Any, add: bool) -> Tensor:
    pick = _picker("scatter", x, dim, index)
    if isinstance(source, Tensor) and index.numel():
        require(source.dtype is x.dtype, "scatter(): Expected self.dtype to be equal to src.dtype")
        message = "Index tensor must have the same number of dimensions as src tensor"
        require((source.ndim or 1) == (index.ndim or 1), message)
        require(
            all(map(operator.le, index.shape, source.shape)),
            f"Expected index {list(index.shape)} to be no larger than self {list(x.shape)} apart "
            f"from dimension {axis_of(dim, x.ndim)} and to be no larger size than src "
            f"{list(source.shape)}",
        )
        source = source[tuple(map(slice, index.shape[: source.ndim]))]
    values = filling(source if index.numel() else 0, x)
    return reading(placed("ScatterAdd" if add else "Scatter", x, pick, values, add=add), index)


@call(in_place=True)
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
) -> Tensor:
    message = "scatter() received an invalid combination of arguments"
    require((src is None) != (value is None), message, TypeError)
    return _scatter(input, dim, index, value if src is None else src, add=False)


@call(in_place=True)
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return _scatter(input, dim, index, src, add=True)


def _taker(name: str, x: Tensor, dim: int, index: Tensor) -> Move:
    require(index.ndim <= 1, f"{name}(): Index is supposed to be a vector", IndexError)
    message = f"{name}(): Expected dtype int32 or int64 for index"
    require(index.dtype in (dtypes.int32, dtypes.int64), message)
    axis, chosen = axis_of(dim, x.ndim), index._array.ravel().astype(np.intp)
    size = np.atleast_1d(x._array).shape[axis]
    low = -size if name == "index_fill_" else 0
    require(((low <= chosen) & (chosen < size)).all(), "index out of range in self", IndexError)
    return lambda a: np.atleast_1d(a).take(chosen, axis)


@call()
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return moved("IndexSelect", input, _taker("index_select", input, dim, index))


@call(in_place=True)
def index_fill(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    pick = _taker("index_fill_", input, dim, index)
    return placed("IndexFill", input, pick, filling(value, input))


@call(in_place=True)
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return placed("IndexCopy", input, _taker("index_copy_", input, dim, index), source)


@call(in_place=True)
def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return placed("IndexAdd", input, _taker("index_add_", input, dim, index), source, add=True)


@call(in_place=True)
def index_put(input: Tensor, indices: Tensors, values: Tensor) -> Tensor:
    result = input.clone()
    result[tuple(indices)] = values
    return result


@call()
def take(input: Tensor, index: Tensor) -> Tensor:
    return input.flatten()[index].clone()


@call()
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    require(mask.dtype is dtypes.boolean, "masked_select: expected BoolTensor for mask")
    shape = (input == mask).shape
    return input.expand(shape)[mask.expand(shape)]


@call()
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    found = wrap(np.argwhere(np.atleast_1d(input._array)).astype(np.int64))
    return found.unbind(1) if as_tuple else found[:, : input.ndim]


@call()
def argwhere(input: Tensor) -> Tensor:
    return nonzero(input)
