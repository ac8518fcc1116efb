"""Reading text, and saving over a file that a class shares."""

import os

import pytest

from klondike.support.files import read_text, write_atomically


@pytest.mark.skipif(os.name != "posix", reason="only POSIX files have a group")
def test_saving_over_a_file_keeps_its_group_and_owner(tmp_path):
    file = tmp_path / "hand.json"
    file.write_bytes(b"old")
    root = os.geteuid() == 0
    groups = ({4321} if root else set(os.getgroups())) - {file.stat().st_gid}
    if not groups:
        pytest.skip("this user has only one group")
    owner, group = 1234 if root else os.geteuid(), min(groups)
    os.chown(file, owner, group)
    file.chmod(0o660)

    write_atomically(file, b"new")

    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode % 512) == (owner, group, 0o660)
    assert file.read_bytes() == b"new"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_text_is_read_as_it_was_written(tmp_path, encoding):
    (file := tmp_path / "notes.md").write_text("Štai čia", encoding)
    assert read_text(file) == "Štai čia"


def test_text_in_a_windows_code_page_is_refused_by_name(tmp_path):
    (file := tmp_path / "notes.md").write_text("Tai čia", "cp1257")
    with pytest.raises(ValueError, match=r"notes\.md is not UTF-8 text \(see byte 5\)"):
        read_text(file)
