"""Single processor instructions that Numba does not offer by name, for sets held in an int64."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(_context: Any, _bits: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


count = _instruction(lambda builder, bits: builder.ctpop(bits))
"""How many bits are set."""

lowest = _instruction(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
"""The index of the lowest set bit; 64 if there is none."""
