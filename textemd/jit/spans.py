"""A typed view of scratch memory, for kernels that run millions of times.

Unlike an array, a span costs nothing to make and has no negative indices to test for at each
access. Both are checked under `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from typing import Any

import numpy as np
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from textemd.jit.compiler import kernel

Span = Any
ALIGNMENT = 64


class SpanType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Span({dtype})")


@register_model(SpanType)
class _SpanModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, span: SpanType) -> None:
        members = [("data", types.CPointer(span.dtype)), ("nitems", types.intp)]
        super().__init__(manager, span, members)


def address(context: Any, builder: Any, signature: Any, arguments: Any, count: Any = 1) -> Any:
    """Point at `count` items of a call's first argument, a span or an array, at its second."""
    items = context.make_helper(builder, signature.args[0], arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if config.BOUNDSCHECK:
        count = index.type(count) if isinstance(count, int) else count
        for end in (index, builder.add(index, count)):
            cgutils.do_boundscheck(context, builder, end, builder.add(items.nitems, index.type(1)))
    return builder.gep(items.data, [index], inbounds=True)


@intrinsic
def carve(_: Any, memory: Any, offset: Any, count: Any, dtype: Any) -> Any:
    """View `count` items at byte `offset` of `memory`. Returns the span and the next offset."""
    span = SpanType(dtype.instance_type)
    result = types.Tuple([span, types.intp])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = builder.mul(arguments[2], arguments[2].type(span.dtype.bitwidth // 8))
        start = address(context, builder, signature, arguments, size)
        view = context.make_helper(builder, span)
        view.data = builder.bitcast(start, view.data.type)
        view.nitems = arguments[2]
        return context.make_tuple(builder, result, [view._getvalue(), builder.add(arguments[1], size)])

    return result(memory, types.intp, types.intp, dtype), generate


@kernel
def aligned(memory: NDArray[np.uint8]) -> int:
    """The first offset in `memory` at which a register does not straddle two cache lines."""
    return -np.intp(memory.ctypes.data) & (ALIGNMENT - 1)  # type: ignore[return-value]


@type_callable(operator.getitem)
def _type_getitem(_: Any) -> Any:
    return lambda span, index: span.dtype if isinstance(span, SpanType) else None


@type_callable(operator.setitem)
def _type_setitem(_: Any) -> Any:
    return lambda span, index, value: types.none if isinstance(span, SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(address(context, builder, signature, arguments))


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value = context.cast(builder, arguments[2], signature.args[2], signature.args[0].dtype)
    builder.store(value, address(context, builder, signature, arguments))
    return context.get_dummy_value()
