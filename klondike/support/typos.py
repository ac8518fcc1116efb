"""Values that warn when compared with text that they can never equal.

``move.target == "foundations"`` is otherwise false for ever, and nothing shows the slip.
"""

import reprlib
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def warn_on_typos(texts: Iterable[str], advice: str) -> Callable[[type[T]], type[T]]:
    """Decorate a subclass of ``str`` or ``int`` whose values can equal only these texts."""
    known = frozenset(texts)

    def watched(compare: Callable[[Any, object], bool]) -> Callable[[Any, object], bool]:
        def method(self: Any, other: object) -> bool:
            if type(other) is str and other not in known:
                warnings.warn(f"{advice}, so it never equals {reprlib.repr(other)}", stacklevel=2)
            return compare(self, other)

        return method

    def decorate(cls: Any) -> Any:
        cls.__eq__, cls.__ne__ = watched(cls.__eq__), watched(cls.__ne__)
        cls.__deepcopy__ = lambda self, memo: self  # or dataclasses.asdict would be slow
        return cls

    return decorate
