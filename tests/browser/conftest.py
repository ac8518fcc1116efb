"""The tests share one server, one Chromium and, where they can, one page."""

import os

import pytest
from lab import CHROMIUM, HEADLESS_SHELL, SCREEN, Server, chromium, empty_lab, faults
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("KLONDIKE_QUIET", raising=False)  # students see progress bars
        server = Server(tmp_path_factory.mktemp("lab"))
    with server:
        yield server


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on the PATH")
    with chromium(HEADLESS_SHELL or CHROMIUM) as browser:
        yield browser


@pytest.fixture(scope="session")
def running_lab(browser, server):
    return empty_lab(browser, server)


@pytest.fixture
def watch():
    """Given a page, it fails the test if that page has an uncaught error."""
    pages, errors = [], []

    def note(error):
        errors.append(f"{error.message}\n{error.stack}")

    def watch(page):
        page.on("pageerror", note)
        page.emulate_media(reduced_motion="reduce")  # with no GPU, animations are slow
        page.set_default_timeout(90_000)
        pages.append(page)
        return page

    yield watch
    for page in pages:
        page.remove_listener("pageerror", note)
    assert not faults(errors)


@pytest.fixture
def new_page(browser, watch):
    """Makes pages of the test's own, with Playwright's options."""
    made = []

    def new_page(**options):
        made.append(browser.new_page(**{"viewport": SCREEN} | options))
        return watch(made[-1])

    yield new_page
    for page in made:
        page.close()


@pytest.fixture
def lab(running_lab, watch):
    """The shared JupyterLab, with an empty folder of kept hands and no remembered choices."""
    lab = running_lab
    watch(lab.page).evaluate("localStorage.clear()")
    lab.python(NEW_FOLDER)
    yield lab
    lab.page.set_viewport_size(SCREEN)
    lab.open("solitaire.ipynb")


NEW_FOLDER = """__import__("os").environ.update(
    JPY_SESSION_NAME=__import__("tempfile").mkdtemp(dir=__import__("os").getcwd()) + "/a.ipynb")"""
