"""Arithmetic on a whole row of a float32 matrix at once, which Numba's loops do at half the speed.

The matrix must be contiguous and WIDTH wide. Each lane is rounded alike on every processor.
"""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

WIDTH = 32
Floats = NDArray[np.float32]
Lanes: TypeAlias = Any  # WIDTH floats, held in registers


class _LanesType(types.Type):
    pass


_LANES, _VECTOR = _LanesType("lanes"), ir.VectorType(ir.FloatType(), WIDTH)
_MATRIX = types.float32[:, ::1]
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, matrix: Any, row: Any) -> Any:
    data = context.make_array(_MATRIX)(context, builder, matrix).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _get(_context: Any, _matrix: Any, _row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, *args), align=4)

    return _LANES(_MATRIX, types.intp), emit


def _put(_context: Any, _matrix: Any, _row: Any, _lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, *args[:2]), align=4)

    return types.none(_MATRIX, types.intp, _LANES), emit


def _spread(_context: Any, _number: Any) -> Any:
    def emit(_context: Any, builder: Any, _: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float32), emit


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Lanes, Lanes], Lanes]:
    def typed(_context: Any, _x: Any, _y: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _c, builder, _s, args: emit(builder, *args)

    return cast(Callable[[Lanes, Lanes], Lanes], intrinsic(typed))


get = cast(Callable[[Floats, int], Lanes], intrinsic(_get))
put = cast(Callable[[Floats, int, Lanes], None], intrinsic(_put))
spread = cast(Callable[[float], Lanes], intrinsic(_spread))
"""One number in every lane."""

plus = _binary(lambda builder, x, y: builder.fadd(x, y))
times = _binary(lambda builder, x, y: builder.fmul(x, y))
where_positive = _binary(
    lambda builder, x, y: builder.select(
        builder.fcmp_ordered(">", x, _VECTOR(None)), y, _VECTOR(None)
    )
)
"""The second in the lanes where the first is above zero, and zero in the others."""
