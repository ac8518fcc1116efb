"""run.py in a tiny project of its own, with a folder for a package index."""

import os
import runpy
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from support import ROOT

UV = os.getenv("UV") or shutil.which("uv")
pytestmark = pytest.mark.skipif(UV is None, reason="needs uv, which run.py provides")

# What run.py needs of uv's Python package, around the uv that this machine has.
UV_PACKAGE = {
    "__init__.py": f"def find_uv_bin(): return {UV!r}",
    "__main__.py": f"import subprocess, sys; sys.exit(subprocess.call([{UV!r}, *sys.argv[1:]]))",
}


def add_wheel(index, name, files, tag="py3-none-any", script=None):
    with zipfile.ZipFile(index / f"{name}-1.0-{tag}.whl", "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"{name}/{file}", text)
        about = f"{name}-1.0.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        if script:
            wheel.writestr(f"{about}/entry_points.txt", f"[console_scripts]\n{script}\n")
        wheel.writestr(f"{about}/RECORD", "")


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "index").mkdir()
    add_wheel(tmp_path / "index", "uv", UV_PACKAGE)
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "tiny"\nversion = "1"\nrequires-python = ">=3.11"\n'
        'dependencies = ["needed"]\n[tool.uv]\nno-index = true\nfind-links = ["index"]\n'
    )
    shutil.copy(ROOT / "run.py", tmp_path)
    return tmp_path


@pytest.fixture
def clone_with_uv(clone):
    shutil.unpack_archive(clone / "index" / "uv-1.0-py3-none-any.whl", clone / ".uv", "zip")
    return clone


def run(clone, code="pass", command=None, **settings):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "UV", "VIRTUAL_ENV"))}
    env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "index", "PIP_CONFIG_FILE": os.devnull}
    env |= {"UV_OFFLINE": "1", "UV_CACHE_DIR": str(clone / "cache"), **settings}
    command = [sys.executable, "run.py", *(command or ["python", "-c", code])]
    return subprocess.run(command, cwd=clone, env=env, capture_output=True, text=True)


@pytest.mark.slow
def test_pips_settings_do_not_stop_it_and_added_packages_last(clone):
    add_wheel(clone / "index", "needed", {"__init__.py": ""})
    add_wheel(clone / "index", "added", {"__init__.py": ""})
    (clone / "pip.conf").write_text("[global]\nrequire-hashes = yes\nprefix = a\nroot = b\n")
    settings = {"PIP_USER": "yes", "PIP_REQUIRE_VIRTUALENV": "1", "PIP_CONFIG_FILE": "pip.conf"}

    first = run(clone, "import needed, os; print(os.environ['PIP_USER'])", **settings)
    assert first.stdout.endswith("\n0\n"), first.stderr

    subprocess.run([UV, "pip", "install", "--python", ".venv", "added"], cwd=clone, check=True)
    assert run(clone, "import added; raise SystemExit(7)").returncode == 7


def test_the_start_command_brings_the_learn_extra_and_no_test_tools(clone_with_uv):
    code = "import importlib.util as u\ndef main(): print(*filter(u.find_spec, ['gym', 'tool']))"
    add_wheel(
        clone_with_uv / "index", "needed", {"__init__.py": code}, script="klondike=needed:main"
    )
    for name in "gym", "tool":
        add_wheel(clone_with_uv / "index", name, {"__init__.py": ""})
    with (clone_with_uv / "pyproject.toml").open("a") as file:
        file.write('[project.optional-dependencies]\nlearn = ["gym"]\n')
        file.write('[dependency-groups]\ndev = ["tool"]\n')
    result = run(clone_with_uv, command=["klondike"])
    assert result.stdout == "gym\n", result.stderr


@pytest.mark.parametrize(
    ("platform", "chosen", "used"),
    [("win32", None, "copy"), ("win32", "hardlink", "hardlink"), ("linux", None, None)],
)
def test_uv_copies_on_windows_where_onedrive_refuses_links(clone_with_uv, platform, chosen, used):
    main = runpy.run_path(str(clone_with_uv / "run.py"))["main"]
    environment = {"UV_LINK_MODE": chosen} if chosen else {}
    main.__globals__.update(
        sys=SimpleNamespace(argv=["run.py", "klondike"], path=[], platform=platform),
        os=SimpleNamespace(environ=environment),
        fetch_uv=lambda: None,
        set_up=lambda _: sys.exit(environment.get("UV_LINK_MODE")),
    )
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == used


def test_a_python_without_wheels_is_explained(clone_with_uv):
    add_wheel(clone_with_uv / "index", "needed", {"__init__.py": ""}, tag="py3-none-linux_s390x")
    result = run(clone_with_uv)
    assert result.returncode and "needed has no wheel" in result.stderr
    assert not (clone_with_uv / ".venv").exists()  # it would tie the next try to this Python


def test_another_failure_is_not_blamed_on_wheels(clone_with_uv):
    result = run(clone_with_uv)
    assert result.returncode and "uv could not set up" in result.stderr
    assert "has no wheel" not in result.stderr


def test_a_failed_download_is_not_blamed_on_the_network(clone):
    result = run(clone, PIP_FIND_LINKS=".")
    assert result.returncode and "pip could not download uv" in result.stderr
    assert "network" not in result.stderr
