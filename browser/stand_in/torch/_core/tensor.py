"""The tensor: a NumPy array, and its place in the graph. ``_ops`` adds most of its methods."""

from __future__ import annotations

import copy
import math
import weakref
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from . import dtypes
from .graph import GradMode, Node, Rule, Saved
from .missing import look_up
from .printing import text_of

Move = Callable[[np.ndarray], np.ndarray]  # picks or rearranges elements, whatever their values
NUMBERS = (int, float, np.integer, np.floating, np.bool_)


class View(NamedTuple):
    """How a tensor that shares another's memory is taken from it."""

    base: Tensor
    move: Move
    one_of_many: str = ""  # such as "Output 0 of Split"


def _operator(name: str, *, reflected: bool = False) -> Any:
    def operator(self: Tensor, other: Any) -> Any:
        if not isinstance(other, (Tensor, *NUMBERS)):
            return NotImplemented
        method = getattr(Tensor, name).unchecked
        return method(other, self) if reflected else method(self, other)

    return operator


def _operators(name: str) -> tuple[Any, Any, Any]:
    return _operator(name), _operator(name, reflected=True), _operator(f"{name}_")


_matmul = _operator("matmul")


class Tensor:
    __module__ = "torch"
    __array_priority__ = 1000  # so that array * tensor is the tensor's business
    device, is_cuda, is_cpu, is_sparse = dtypes.device(), False, True, False

    dtype: dtypes.dtype
    _array: np.ndarray
    _writes: list[int]  # one counter, shared by all the tensors over this memory
    _node: Node | None = None
    _view: View | None = None
    _views: list[weakref.ref[Tensor]]  # of this tensor, to keep their histories true
    grad: Tensor | None = None

    def __init__(self, *data: Any) -> None:
        """The old constructor, which takes values or sizes and always gives float32."""
        if len(data) == 1 and isinstance(data[0], float):
            raise TypeError("new(): data must be a sequence (got float)")
        values = np.zeros(data or 0) if all(isinstance(n, int) for n in data) else data[0]
        vars(self).update(vars(wrap(np.array(values, np.float32))))

    def __getattr__(self, name: str) -> Any:
        return look_up(["Tensor"], f"'{type(self).__name__}' object", name)

    @property
    def shape(self) -> dtypes.Size:
        return dtypes.Size(self._array.shape)

    ndim: Any = property(attrgetter("_array.ndim"))
    T = property(lambda self: self.permute(*reversed(range(self.ndim))) if self.ndim else self)
    mT = property(lambda self: self.transpose(-2, -1))
    real = property(lambda self: self)

    # Its place in the graph

    @property
    def _version(self) -> int:
        return self._writes[0]

    @property
    def grad_fn(self) -> Node | None:
        return self._node if self._node and self._node.inputs else None

    @property
    def is_leaf(self) -> bool:
        return self.grad_fn is None

    @property
    def requires_grad(self) -> bool:
        return self._node is not None

    @requires_grad.setter
    def requires_grad(self, wanted: bool) -> None:
        if not self.is_leaf:
            advice = (
                " If you want to use a computed variable in a subgraph that doesn't require "
                "differentiation use var_no_grad = var.detach()."
            )
            message = "you can only change requires_grad flags of leaf variables."
            raise RuntimeError(message + advice * (not wanted))
        if not wanted:
            self._node = None
        elif not self.dtype.is_floating_point:
            raise RuntimeError(
                "only Tensors of floating point and complex dtype can require gradients"
            )
        elif not self._node:
            self._node, self._view = Node("AccumulateGrad", self._array), None
            self._node.keeper = self

    def requires_grad_(self, requires_grad: bool = True) -> Tensor:
        if requires_grad and not self.dtype.is_floating_point:
            raise RuntimeError("only Tensors of floating point dtype can require gradients")
        if requires_grad != self.requires_grad:
            self.requires_grad = requires_grad
        return self

    def retain_grad(self) -> None:
        if not self._node:
            raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
        self._node.keeper = self

    def detach_(self) -> Tensor:
        self._node = self._view = None
        return self

    @property
    def data(self) -> Tensor:
        return wrap(self._array)

    @data.setter
    def data(self, values: Tensor) -> None:
        self._array, self.dtype = values._array, values.dtype
        if self._node:
            self._node.shape, self._node.dtype = self._array.shape, self._array.dtype

    # As Python and NumPy see it

    def item(self) -> Any:
        if self._array.size != 1:
            size = self._array.size
            raise RuntimeError(f"a Tensor with {size} elements cannot be converted to Scalar")
        return self._array.item()

    def tolist(self) -> Any:
        return self._array.tolist()

    def numpy(self, *, force: bool = False) -> np.ndarray:
        if self.requires_grad and GradMode.is_on and not force:
            raise RuntimeError(
                "Can't call numpy() on Tensor that requires grad. "
                "Use tensor.detach().numpy() instead."
            )
        return self._array.view()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.numpy(), dtype, copy=copy)

    def __array_wrap__(self, array: np.ndarray, *context: Any) -> Tensor:
        changes = {np.dtype(bool): np.uint8, np.dtype(np.intp): np.int64}
        return wrap(array.astype(changes.get(array.dtype, array.dtype), copy=False))

    def __bool__(self) -> bool:
        if self._array.size != 1:
            how_many = "more than one value" if self._array.size else "no values"
            raise RuntimeError(f"Boolean value of Tensor with {how_many} is ambiguous")
        return bool(self._array.item())

    def __float__(self) -> float:
        if self._array.size != 1:
            raise ValueError("only one element tensors can be converted to Python scalars")
        return float(self._array.item())

    def __int__(self) -> int:
        return self.item() if self._array.dtype == np.int64 and not self.ndim else int(float(self))

    def __index__(self) -> int:
        if self._array.size != 1 or self.dtype.is_floating_point:
            raise TypeError("only integer tensors of a single element can be converted to an index")
        return int(self._array.item())

    def __len__(self) -> int:
        if not self._array.ndim:
            raise TypeError("len() of a 0-d tensor")
        return len(self._array)

    def __iter__(self) -> Iterator[Tensor]:
        if not self._array.ndim:
            raise TypeError("iteration over a 0-d tensor")
        return iter(self.unbind(0))

    def __reversed__(self) -> Tensor:
        return self.flip(0) if self.ndim else self

    def __contains__(self, element: Any) -> bool:
        return bool((self == element).any())

    def __repr__(self) -> str:
        return text_of(self)

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec) if self.ndim else format(self.item(), spec)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        if not self.is_leaf:
            raise RuntimeError(
                "Only Tensors created explicitly by the user (graph leaves) support the deepcopy "
                "protocol at the moment. Detach it first."
            )
        twin = wrap(self._array.copy("K")).requires_grad_(self.requires_grad)
        twin.__class__, twin.grad = type(self), copy.deepcopy(self.grad, memo)
        return twin

    def __getitem__(self, index: Any) -> Tensor:
        return self._read(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._assign(index, value)

    def __neg__(self) -> Tensor:
        return self.neg()

    def __pos__(self) -> Tensor:
        return self

    def __abs__(self) -> Tensor:
        return self.abs()

    def __invert__(self) -> Tensor:
        if self.dtype.is_floating_point:
            raise TypeError(
                "~ (operator.invert) is only implemented on integer and Boolean-type tensors"
            )
        return self.bitwise_not()

    def __matmul__(self, other: Any) -> Tensor:
        return _matmul(self, other) if isinstance(other, Tensor) else NotImplemented

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("sub")
    __mul__, __rmul__, __imul__ = _operators("mul")
    __truediv__, __rtruediv__, __itruediv__ = _operators("true_divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __eq__, __ne__, __lt__ = _operator("eq"), _operator("ne"), _operator("lt")
    __le__, __gt__, __ge__ = _operator("le"), _operator("gt"), _operator("ge")
    __hash__ = object.__hash__


def wrap(array: Any, writes: list[int] | None = None) -> Tensor:
    """A tensor over this very array, outside the graph."""
    tensor = object.__new__(Tensor)
    tensor._array, tensor._writes, tensor._views = np.asarray(array), writes or [0], []
    tensor.dtype = dtypes.FROM_NUMPY[tensor._array.dtype]
    return tensor


def record(name: str, array: Any, *inputs: tuple[Any, Rule], reads: tuple = ()) -> Tensor:
    """The result of an operation, given each input with its rule.

    ``reads`` has the tensors that the rules need unchanged, with "out" for the result itself.
    """
    result = wrap(array)
    live = [(x._node, rule) for x, rule in inputs if x._node]
    if live and GradMode.is_on and result._array.dtype.kind == "f":
        node = result._node = Node(
            name + "Backward0" * ("Backward" not in name), result._array, live
        )
        tensors = [result if isinstance(each, str) else each for each in reads]
        node.saved = [Saved(x, x._writes[0], x is result) for x in tensors if isinstance(x, Tensor)]
    return result


def places(move: Move, shape: tuple[int, ...]) -> np.ndarray:
    """Where each element of a move's result came from, as a position in the flattened input."""
    return np.asarray(move(np.arange(math.prod(shape)).reshape(shape)))


def undoing(move: Move, shape: tuple[int, ...]) -> Rule:
    """The rule of any move: each gradient goes back to the place that its element came from."""

    def rule(g: np.ndarray) -> np.ndarray:
        return np.bincount(places(move, shape).ravel(), g.ravel(), math.prod(shape)).reshape(shape)

    return rule


def moved(name: str, x: Tensor, move: Move, reads: tuple = ()) -> Tensor:
    """A new tensor that holds copies of elements of ``x``."""
    array = np.array(move(x._array), order="C")
    return record(name, array, (x, undoing(move, x.shape)), reads=reads) if x._node else wrap(array)


def viewed(name: str, x: Tensor, move: Move, one_of_many: str = "") -> Tensor:
    """A tensor over the memory of ``x``, so that writing to either changes both."""
    array = move(x._array)
    result = record(name, array, (x, undoing(move, x.shape))) if x._node else wrap(array)
    result._writes = x._writes
    if GradMode.is_on or not x._node:
        base, earlier, mark = x._view or (x, np.asarray, "")
        result._view = View(base, lambda a: move(earlier(a)), one_of_many or mark)
        base._views.append(weakref.ref(result))
    return result
