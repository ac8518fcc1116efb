"""Saving over a file that a class shares."""

import os

import pytest

from klondike.support.files import write_atomically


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
