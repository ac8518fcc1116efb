"""Writing files so that a failure loses nothing, and reading text and JSON that may be damaged."""

import errno
import json
import os
import re
import reprlib
import shutil
import sys
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
FilePath = str | os.PathLike[str]

MAX_INPUT = 1_000_000  # bytes
RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)  # seconds, about one in all
_LITTER = "__MACOSX", "__pycache__", "desktop.ini", "Thumbs.db"
_TYPE_NAMES = {dict: "an object", list: "a list", int: "a whole number", str: "text"}
# A byte-order mark, zero-width characters and the old end-of-file mark go; odd spaces become plain.
_INVISIBLE = str.maketrans("\t\xa0\u202f", "   ", "\ufeff\u200b\u200e\u200f\u2060\x1a")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def write_atomically(path: FilePath, data: bytes) -> None:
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
        _replace_with_retries(draft, target)
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_access(old: Path, new: Path) -> None:
    """Keep the group, owner and permissions, as far as this user and this disk allow."""
    if sys.platform != "win32":
        with suppress(OSError):
            status = old.stat()
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)  # only root may
    with suppress(OSError):
        shutil.copymode(old, new)


def _replace_with_retries(draft: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or OneDrive has either file open for a moment."""
    for delay in RETRY_DELAYS:
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(delay)
    os.replace(draft, target)


def is_litter(path: FilePath) -> bool:
    """Is it, or a folder on the way to it, hidden from people or left there by a program?"""
    return any(part.startswith(".") or part in _LITTER for part in Path(path).parts)


def decode_text(data: bytes, name: str = "it") -> str:
    """The text of the file called ``name``. A ValueError if it is not Unicode."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{name} is not UTF-8 text (see byte {error.start + 1:,}): save it again as UTF-8"
        ) from None


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))


def as_text(data: str | bytes, limit: int = MAX_INPUT) -> str:
    """Typed or pasted input of at most ``limit`` bytes, as text without invisible characters."""
    _check_size(len(data.encode(errors="replace") if isinstance(data, str) else data), limit)
    text = decode_text(data) if isinstance(data, bytes) else data
    text = _TERMINAL_COLOUR.sub("", text).translate(_INVISIBLE).rstrip()
    if not text:
        raise ValueError("it is empty")
    return text


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"it is over {limit / 1e6:,.0f} MB, which is the limit")


def read_json(
    source: FilePath | bytes, kind: str, newest: int, what: str, *, limit: int = MAX_INPUT
) -> dict[str, Any]:
    """Read one of this package's files, from its path or its bytes.

    Its "format" must be ``kind``, and its "version" from 1 to ``newest``. Otherwise a ValueError
    says, for example, that "it is not" ``what``; the caller adds the file's name.
    """
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        _check_size(path.stat().st_size, limit)
        source = path.read_bytes()
    text = as_text(source, limit)
    document = parse_json(text) if "{" in text else None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise ValueError(f'it is not {what}, which has "format": "{kind}"')
    check_version(document, newest)
    return document


def check_version(document: Mapping[str, Any], newest: int) -> None:
    """Refuse a JSON object unless its "version" is from 1 to ``newest``."""
    version = required(document, "version", int)
    if not 1 <= version <= newest:
        advice = ": upgrade to a newer klondike" if version > newest else ""
        raise ValueError(
            f"its format version is {version}, and the newest known is {newest}{advice}"
        )


def required(document: Mapping[str, Any], key: str, kind: type[T]) -> T:
    """A value that a JSON object must have, of exactly this type."""
    if key not in document:
        raise ValueError(f"it has no {key!r}")
    if type(value := document[key]) is not kind:
        raise ValueError(f"its {key!r} must be {_TYPE_NAMES[kind]}, not {reprlib.repr(value)}")
    return value


def parse_json(text: str) -> Any:
    """Like json.loads, but every failure is a ValueError in plain words."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is damaged or cut short ({error})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document = dict(pairs)
    if len(document) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"it has {reprlib.repr(key)} more than once")
    return document


def encode_json(document: Mapping[str, Any], **options: Any) -> bytes:
    """JSON for ``write_atomically``, with a line for each key. ``options`` go to ``json.dumps``."""
    lines = [f'"{key}": {json.dumps(value, **options)}' for key, value in document.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
