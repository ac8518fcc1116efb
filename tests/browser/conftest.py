import os
import re

import pytest
from lab import CHROMIUM, jupyterlab
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on the PATH")
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(running_lab):
    """The one JupyterLab that all tests share. A script error on its page fails the test."""
    errors = []

    def note(error):
        errors.append(error.stack)

    running_lab.page.on("pageerror", note)
    running_lab.page.emulate_media(reduced_motion="reduce")  # with no GPU, animations are slow
    yield running_lab
    running_lab.page.remove_listener("pageerror", note)
    assert not [stack for stack in errors if re.search("blob:|data:", stack)]  # our modules
