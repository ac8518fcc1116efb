"""Writing files so that a failure loses nothing, and reading input that may be anything."""

import errno
import json
import os
import reprlib
import shutil
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

MAX_INPUT = 1_000_000  # bytes
_KINDS = {dict: "an object", list: "a list", int: "a whole number", str: "text"}
# A byte-order mark, zero-width characters and the old end-of-file mark go; odd spaces become plain.
_INVISIBLE = str.maketrans("\t\xa0\u202f", "   ", "\ufeff\u200b\u200e\u200f\u2060\x1a")


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file in one step: after a crash or a full disk, the old one is still whole."""
    target = Path(path).expanduser().resolve()  # a link keeps pointing at the file
    draft = target.parent / f".klondike-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "Not a file that can be overwritten")
        with draft.open("xb") as file:
            if target.exists():
                _copy_access(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def _copy_access(old: Path, new: Path) -> None:
    """Keep the group, owner and permissions, as far as this user and this disk allow."""
    if sys.platform != "win32":
        status = old.stat()
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)  # only root may
    shutil.copymode(old, new)


def as_text(data: str | bytes) -> str:
    """Input of a sane size as text, whichever Unicode encoding its editor chose."""
    if len(data.encode(errors="replace") if isinstance(data, str) else data) > MAX_INPUT:
        raise ValueError("it is over 1 MB, far more than any deal or game needs")
    if isinstance(data, bytes):
        # Cards and moves are ASCII, so only a title can suffer from an older encoding.
        data = data.decode(json.detect_encoding(data), errors="replace")
    text = data.translate(_INVISIBLE).rstrip()
    if not text:
        raise ValueError("it is empty")
    return text


def parse_json(text: str) -> Any:
    """Like json.loads, but every failure is a ValueError in plain words."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is damaged or cut short ({error})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"it has {reprlib.repr(name)} more than once")
    return record


def entry(record: dict[str, Any], name: str, kind: type[T]) -> T:
    """A part that a JSON object must have."""
    if name not in record:
        raise ValueError(f"it has no {name!r}")
    if type(value := record[name]) is not kind:
        raise ValueError(f"its {name!r} must be {_KINDS[kind]}, not {reprlib.repr(value)}")
    return value
