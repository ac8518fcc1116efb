"""The one reader of zips, on zips as real programs write them."""

import unicodedata

import pytest

from klondike.support.zips import read_zip, write_files
from support import zipped


def with_raw_name(name):
    """A zip whose one file has these bytes for a name, and no flag that says UTF-8."""
    stand_in = "x" * len(name)
    return zipped({stand_in: "1"}).replace(stand_in.encode(), name)


@pytest.mark.parametrize(
    "data",
    [
        zipped({"data/": "", "data/café.csv": "1"}),
        zipped({"./data/café.csv": "1"}),
        with_raw_name(unicodedata.normalize("NFD", "data/café.csv").encode()),
        with_raw_name("data\\café.csv".encode()),
    ],
    ids=["plain", "with a dot", "Mac", "PowerShell"],
)
def test_a_name_is_read_as_its_owner_typed_it(data, tmp_path):
    (tmp_path / "work.zip").write_bytes(data)
    assert read_zip(data, "work.zip") == {"data/café.csv": b"1"}
    write_files(tmp_path / "out", read_zip(tmp_path / "work.zip", "work.zip"))
    assert (tmp_path / "out/data/café.csv").read_bytes() == b"1"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a zip file"),
        (zipped({"a": "1"})[:-10], "not a zip file"),
        (zipped({"a": "1" * 600_000, "b": "1" * 600_000}), "more than the limit of 1 MB"),
        (zipped({"../a": "1"}), "leads out of it"),
        (zipped({"/a": "1"}), "leads out of it"),
        (with_raw_name(b"..\\..\\a"), "leads out of it"),
        (zipped({"é": "1", "e\u0301": "2"}), "has é twice"),
        (with_raw_name("čia.csv".encode("cp775")), "which alphabet the name .ia.csv is in"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_whole_is_refused_by_name(data, cause):
    with pytest.raises(ValueError, match=f"^work.zip .*{cause}"):
        read_zip(data, "work.zip", limit=10**6)
