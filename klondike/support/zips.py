"""Reading zips as Windows, PowerShell and macOS write them, up to a limit on their size."""

import unicodedata
import zlib
from collections.abc import Mapping
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from klondike.support.files import write_atomically

MAX_BYTES = 500_000_000  # in all of a zip's files, once they are unpacked


def read_zip(source: Path | bytes, name: str, limit: int = MAX_BYTES) -> dict[str, bytes]:
    """Each file's path, as in ``data/café.csv``, and its contents. Errors call the zip ``name``."""
    file = BytesIO(source) if isinstance(source, bytes) else source
    files = {}
    try:
        # A Mac writes names in UTF-8 without setting the flag that says so.
        with ZipFile(file, metadata_encoding="utf-8") as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise ValueError(f"it unpacks to more than the limit of {limit / 1e6:,.0f} MB")
            for member in archive.infolist():
                path = unicodedata.normalize("NFC", member.filename.replace("\\", "/"))
                if path.endswith("/"):
                    continue
                if Path(path).anchor or ".." in Path(path).parts:
                    raise ValueError(f"{path} leads out of it")
                path = Path(path).as_posix()
                if path in files:
                    raise ValueError(f"it has {path} twice")
                with archive.open(member) as stream:
                    files[path] = stream.read(member.file_size)
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{name} does not say which alphabet the name {error.object.decode(errors='replace')} "
            "is in: unpack it yourself, or have it zipped with only English letters in names"
        ) from None
    except (ValueError, EOFError, RuntimeError, BadZipFile, zlib.error, LZMAError) as error:
        raise ValueError(f"{name} cannot be read as a zip: {error}") from None
    return files


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / path, data)
