"""The student's folder of lessons."""

import hashlib
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from klondike.course.handouts import handout
from klondike.support.files import write_atomically

_PACKAGE = Path(__file__).resolve().parent.parent
IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()  # a wheel has them inside the package
ORIGINALS = (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "notebooks"

_LITTER = (".", "__", "klondike-hand")  # the last begins the folders of a person's own hands
# The SHA-256 of earlier releases' stored runs, which today's lookahead would not match in lesson 7.
_OUTDATED = {
    "a2fdd1b5f13515bcf6a080ace9a9e5757a7c8ce7ee2fcdb2dda458a92427733c",
    "de1e00e0ac1a0e98bd3a93e0f99a702f9a3cb3b2c8d859a3755c40b8644273db",
    "96fea961c4413bcedc54e21d17d9682399f7fe6664794ec18e1c46bab1e276d0",
    "f00fe58daa01a27d72a8fb11217382097714f594f0a00d0fe6e0afe0639e1bd0",
}


def copy_missing(folder: Path) -> tuple[int, int]:
    """Copy the files that the folder lacks. Returns how many were copied, and how many kept."""
    names = [path.relative_to(ORIGINALS) for path in sorted(ORIGINALS.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(_LITTER) for part in name.parts)]
    copied = 0
    for name in names:
        data = (ORIGINALS / name).read_bytes()
        if name.suffix == ".ipynb":
            try:
                data = data if folder == ORIGINALS else handout(data)
                _trust(data)
            except ValueError as error:
                raise ValueError(f"{ORIGINALS / name} is damaged: {error}") from None
        if not os.path.lexists(folder / name) or _outdated(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # Contents without permissions, so that copies from a read-only install can be edited.
            write_atomically(folder / name, data)
            copied += 1
    return copied, len(names) - copied


def _outdated(path: Path) -> bool:
    """Is it a file of ours that nobody has changed, and that a newer one replaces?"""
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes().replace(b"\r", b"")).hexdigest() in _OUTDATED
    return False


def _trust(notebook: bytes) -> None:
    """Sign our own notebook: only a trusted one gets its board back after a reload."""
    with suppress(OSError):  # with no home to keep the signature in, its cell is run again
        NotebookNotary().sign(nbformat.reads(notebook.decode(), as_version=4))


def work_in_originals() -> bool:
    """Has somebody saved or changed anything in a clone's own notebooks?"""
    if not IN_CHECKOUT:
        return False
    changes = b""
    with suppress(OSError):  # a downloaded archive needs no git
        status = ["git", "--no-optional-locks", "status", "--porcelain", "."]
        changes = subprocess.run(status, cwd=ORIGINALS, capture_output=True).stdout
    return bool(changes) or any(ORIGINALS.glob(".ipynb_checkpoints/*"))
