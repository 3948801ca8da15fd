"""A SIMD register as a Numba type.

LLVM's loop vectoriser needs long loops, and a row of a document's cost matrix is a few dozen
numbers. So the hot loops say what they mean: `load` a register of lanes, do arithmetic on it,
`store` it. LLVM lowers each operation to whatever the processor has.

Arrays are flat, and their rows are `padded` so that no load runs past the end.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_jitable,
    register_model,
    type_callable,
)

from textemd.jit.spans import address

_FEATURES = config.CPU_FEATURES or codegen.get_host_cpu_features()
_REGISTER_BITS = 512 if "+avx512f" in _FEATURES else 256
SINGLES = _REGISTER_BITS // 32
DOUBLES = _REGISTER_BITS // 64


@register_jitable
def padded(count: int) -> int:
    """`count`, rounded up to whole registers."""
    return (count + SINGLES - 1) & -SINGLES


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.width = _REGISTER_BITS // dtype.bitwidth
        super().__init__(name=f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _register_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    lanes = LanesType(signature.args[0].dtype)
    start = address(context, builder, signature, arguments, lanes.width)
    return builder.bitcast(start, context.get_value_type(lanes).as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: Any) -> Any:
    picks = list(picks)
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(picks))(picks))


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, lanes: LanesType) -> Any:
    if kind == lanes:
        return value
    blank = context.get_value_type(lanes)(None)
    scalar = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(blank, scalar, ir.IntType(32)(0))
    return _shuffle(builder, first, blank, [0] * lanes.width)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The register of numbers that starts at `array[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_register_at(context, builder, signature, arguments), align=4)

    return LanesType(array.dtype)(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write a register, or a register's worth of one scalar, to `array[index:]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = _broadcast(context, builder, arguments[2], lanes, LanesType(array.dtype))
        builder.store(value, _register_at(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.none(array, index, lanes), generate


@intrinsic
def lower_bytes(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Lower the bytes at `array[index:]` to a register of singles, from 0 to 255, rounded down."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), SINGLES)
        place = builder.bitcast(address(context, builder, signature, arguments, SINGLES), vector.as_pointer())
        old, new = builder.load(place, align=1), builder.fptoui(arguments[2], vector)
        builder.store(builder.select(builder.icmp_unsigned("<", new, old), new, old), place, align=1)
        return context.get_dummy_value()

    return types.none(array, index, lanes), generate


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    """A register with `scalar` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(context, builder, arguments[0], scalar, signature.return_type)

    return LanesType(types.unliteral(scalar))(scalar), generate


@intrinsic
def narrow(_: Any, low: Any, high: Any) -> Any:
    """Two registers of doubles as one of singles."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        both = _shuffle(builder, arguments[0], arguments[1], range(SINGLES))
        return builder.fptrunc(both, context.get_value_type(signature.return_type))

    return LanesType(types.float32)(low, high), generate


@intrinsic
def ranked(_: Any, lanes: Any, first: Any, mask: Any) -> Any:
    """Integers in the order of `lanes`, whose bits under `mask` count up from `first`.

    One `smallest` then finds the least value and its index together. The order is wrong only
    between values that differ in those low bits alone.
    """
    bits = lanes.dtype.bitwidth
    result = LanesType(types.Integer.from_bitwidth(bits))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(result)
        rank = builder.bitcast(arguments[0], vector)
        negative = builder.ashr(rank, vector([bits - 1] * result.width))
        rank = builder.xor(rank, builder.lshr(negative, vector([1] * result.width)))
        start = _broadcast(context, builder, arguments[1], first, result)
        low_bits = _broadcast(context, builder, arguments[2], mask, result)
        index = builder.add(start, vector(list(range(result.width))))
        return builder.or_(builder.and_(rank, builder.not_(low_bits)), index)

    return result(lanes, first, mask), generate


@intrinsic
def transpose(_: Any, tile: Any) -> Any:
    """Transpose, in place, the square of singles at the start of `tile`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(LanesType(types.float32))
        start = builder.bitcast(context.make_helper(builder, tile, arguments[0]).data, vector.as_pointer())
        slots = [builder.gep(start, [ir.IntType(32)(row)]) for row in range(SINGLES)]
        rows = [builder.load(slot, align=4) for slot in slots]
        half = SINGLES // 2
        for _ in range(half.bit_length()):  # a perfect shuffle, log2(width) times over
            rows = [
                _shuffle(builder, top, bottom, (side + k // 2 + k % 2 * SINGLES for k in range(SINGLES)))
                for top, bottom in zip(rows[:half], rows[half:], strict=True)
                for side in (0, half)
            ]
        for row, slot in zip(rows, slots, strict=True):
            builder.store(row, slot, align=4)
        return context.get_dummy_value()

    return types.none(tile), generate


def _lanewise(function: Any, emit: Callable[..., Any]) -> None:
    """Let kernels call `function` on a register. Scalar operands after it stand in every lane."""

    def first_operand(a: Any, b: Any = None, c: Any = None, d: Any = None) -> LanesType | None:
        return a if isinstance(a, LanesType) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = (
            _broadcast(context, builder, value, kind, signature.return_type)
            for value, kind in zip(arguments, signature.args, strict=True)
        )
        return emit(builder, *operands)

    type_callable(function)(lambda _: first_operand)
    lower_builtin(function, LanesType, types.VarArg(types.Any))(generate)


def _new_lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def function(*_: Any) -> Any:
        raise TypeError("registers exist only inside kernels")

    _lanewise(function, emit)
    return function


def _call(builder: Any, name: str, *operands: Any) -> Any:
    vector = operands[0].type
    kind = ir.FunctionType(vector, [vector] * len(operands))
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    integers = isinstance(a.type.element, ir.IntType)
    compare = builder.icmp_signed if integers else builder.fcmp_ordered
    return builder.select(compare("<", a, b), then, otherwise)


def _minimum(builder: Any, a: Any, b: Any) -> Any:
    return _if_less(builder, a, b, a, b)


def _reduction(combine: Callable[..., Any]) -> Any:
    """Fold a register to a scalar by combining its halves until one lane is left."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        (lanes,) = arguments
        while half := lanes.type.count // 2:
            low = _shuffle(builder, lanes, lanes, range(half))
            high = _shuffle(builder, lanes, lanes, range(half, 2 * half))
            lanes = combine(builder, low, high)
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return intrinsic(lambda _, lanes: (lanes.dtype(lanes), generate))


_lanewise(operator.add, ir.IRBuilder.fadd)
_lanewise(operator.sub, ir.IRBuilder.fsub)
_lanewise(operator.mul, ir.IRBuilder.fmul)
_lanewise(operator.truediv, ir.IRBuilder.fdiv)
if_less = _new_lanewise(_if_less)  # (a, b, then, otherwise)
minimum = _new_lanewise(_minimum)
maximum = _new_lanewise(lambda builder, a, b: _if_less(builder, b, a, a, b))
sqrt = _new_lanewise(lambda builder, a: _call(builder, "sqrt", a))
multiply_add = _new_lanewise(lambda builder, a, b, c: _call(builder, "fmuladd", a, b, c))
smallest = _reduction(_minimum)
total = _reduction(ir.IRBuilder.fadd)
