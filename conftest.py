"""Settings for all tests, and for nbval's run of the notebooks."""

import compileall
import gc
import os
import signal
import tempfile
from pathlib import Path

import loky
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

# The same examples on every run and machine, however slow or busy it is.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Folders whose tests share a server, or would otherwise compile the same kernels at the same time.
_GROUPS = {"browser": "browser", "analysis": "hints", "board": "hints"}
_NO_HANDS = tempfile.TemporaryDirectory()


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "klondike/course/nbval.cfg")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf
    gc.set_threshold(100_000)  # at the usual 700, collecting garbage takes a tenth of the time
    # Or every Python that the tests start would compile the package and start threads.
    compileall.compile_dir(Path(__file__).parent / "klondike", quiet=2)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    paths = str(Path(__file__).parent / "tests/startup"), os.getenv("PYTHONPATH")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def pytest_xdist_auto_num_workers():
    return loky.cpu_count() + 1  # one is usually waiting for a browser or a kernel


def pytest_itemcollected(item):
    """One worker gets a whole file, since a notebook has one kernel, or a whole group."""
    folder = item.path.parent.name
    item.add_marker(pytest.mark.xdist_group(_GROUPS.get(folder, item.path.stem)))
    if item.path.suffix == ".ipynb":
        item.add_marker("slow")
    elif folder == "browser":
        item.add_marker("browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start a notebook's kernel as tools/lessons.py does: quiet, plots inline, no kept hands."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            import matplotlib.font_manager  # noqa: F401 (or a first plot reports on its cache)

            patch.setenv("KLONDIKE_QUIET", "1")
            patch.setenv("JPY_SESSION_NAME", os.path.join(_NO_HANDS.name, item.path.name))
            patch.delenv("MPLBACKEND", raising=False)
        return (yield)


@pytest.fixture(autouse=True)
def notebook_folder(tmp_path, monkeypatch):
    """Boards keep their hands beside the notebook, which is in a folder of each test's own."""
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "lesson.ipynb"))
    return tmp_path
