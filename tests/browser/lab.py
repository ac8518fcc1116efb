"""A real JupyterLab on loopback, with settings of its own, driven through Chromium."""

import ast
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Browser, Locator, Page, ViewportSize, sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_NOT_ON_PATH = (  # where macOS and Windows keep theirs
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS + _NOT_ON_PATH)), None)
HEADLESS_SHELL = shutil.which("chromium-headless-shell")  # the same engine, for a quarter less work
Point = tuple[float, float]
SCREEN: ViewportSize = {"width": 1366, "height": 768}

KERNEL = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
# For a browser that Playwright does not drive: note each uncaught error in ``errors``.
NOTE_ERRORS = """(window.errors = [], ["error", "unhandledrejection"].map(kind =>
    addEventListener(kind, e => errors.push(`${e.error ?? e.reason ?? e.message}`))))"""
POINT = """(element, across) => {
    element.getAnimations().forEach(animation => animation.finish());
    const box = element.getBoundingClientRect();
    return [box.x + box.width * (across ?? 0.125), box.y + box.height / 14];
}"""
_NOT_OURS = (
    # The page was too busy to load a script in two seconds. test_drawing.py shows that all is well.
    r"\[anywidget\] Failed to initialize model",
    r"reading 'schema'\)\s+at \S+/notebook_core",  # Notebook 7 as it starts
)
_SETTINGS = {
    "apputils-extension/notification": {"checkForUpdates": False},
    "codemirror-extension/plugin": {"defaultConfig": {"cursorBlinkRate": 0}},  # or no page rests
    "docmanager-extension/plugin": {"autosave": False},
}

_NBGRADER = ("assignment_list", "course_list", "formgrader", "validate_assignment")
_LEFT_OUT = {  # students have no nbgrader, and no Node.js for Jupyter to check its build with
    "labconfig/page_config.json": {
        "buildCheck": False,
        "disabledExtensions": {
            "@jupyter/nbgrader": True,
            "@jupyterlab/apputils-extension:splash": True,  # with no GPU, its animation is slow
        },
    },
    "jupyter_server_config.json": {
        "ServerApp": {
            "jpserver_extensions": {f"nbgrader.server_extensions.{n}": False for n in _NBGRADER}
        }
    },
}


class Lab:
    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder = page, folder

    def visit(self, address: str) -> None:
        self.page.goto(address)
        self.page.wait_for_function("window.jupyterapp", timeout=90_000)
        self.page.evaluate("async () => { await jupyterapp.restored }")

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            f"window.jupyterapp && {KERNEL}?.status === 'idle'", timeout=90_000
        )

    def command(self, name: str, **args: object) -> None:
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, args])

    def open(self, name: str, notebook: nbformat.NotebookNode | None = None) -> None:
        if notebook is not None:
            kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
            notebook.metadata["kernelspec"] = kernel
            nbformat.write(notebook, self.folder / name)
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"jupyterapp.shell.currentWidget?.context?.path === {name!r}")
        self.wait_for_kernel()

    def shut_down(self) -> None:
        """Close the notebook in sight, and end its kernel."""
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.evaluate("jupyterapp.shell.currentWidget.dispose()")

    def run(self, *cells: str) -> None:
        """Put these cells in place of the notebook's, and run them."""
        self.page.evaluate(
            """sources => {
                const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
                const old = notebook.cells.length;
                notebook.insertCells(old, sources.map(source => ({cell_type: "code", source})));
                notebook.deleteCellRange(0, old);
            }""",
            cells,
        )
        self.command("notebook:run-all-cells")

    def python(self, expression: str) -> Any:
        """The value, as a literal, of an expression in the notebook's kernel."""
        request = {"code": "", "silent": True, "user_expressions": {"it": f"repr({expression})"}}
        script = f"async request => (await {KERNEL}.requestExecute(request).done).content"
        reply = self.page.evaluate(script, request)["user_expressions"]["it"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return ast.literal_eval(ast.literal_eval(reply["data"]["text/plain"]))

    def board(self, index: int = 0) -> "BoardOnPage":
        return BoardOnPage(self.page.locator(".kl-board:visible").nth(index))


class BoardOnPage:
    """A board as its player meets it."""

    def __init__(self, root: Locator) -> None:
        self.root, self.page = root, root.page
        self.felt, self.message = root.locator(".kl-felt"), root.get_by_role("status")
        self.felt.scroll_into_view_if_needed()
        self._spots = cycle([0.08, 0.92])  # two quick clicks on one spot would be a double click
        self._felt = self.felt.element_handle()  # a whole hand goes faster without locators

    def card(self, name: str) -> Locator:
        return self.root.locator(f'[data-card="{name}"]')

    def pile(self, name: str) -> Locator:
        return self.root.locator(f'[data-pile="{name}"]')

    def press(self, button: str) -> None:
        """Click a button, even a grey one. "More" is opened if that is where it lies."""
        named = self.root.get_by_role("button", name=button, exact=True)
        if not named.count():
            self.more()
        named.first.focus()  # which scrolls to it
        named.first.click(force=True)

    def more(self) -> Locator:
        if self.root.locator("details:not([open])").count():
            self.root.locator("summary").click()
        return self.root.locator("details")

    def figure(self, name: str) -> Locator:
        return self.root.locator(f".kl-{name} .kl-figure-value")

    def point(self, thing: Locator) -> Point:
        """Where the top edge of a card or pile shows, once it has come to rest."""
        x, y = thing.evaluate(POINT)
        return x, y

    def click(self, thing: Locator) -> None:
        self.page.mouse.click(*self.point(thing))

    def drag(self, thing: Locator, onto: Locator) -> None:
        self._drag(self.point(thing), self.point(onto))

    def swipe(self, thing: Locator, towards: Locator) -> None:
        """Draw a finger sideways."""
        start = self.point(thing)
        self._touch(start, (self.point(towards)[0], start[1]))

    def play(self, move: str, tap: bool = False, finger: bool = False) -> None:
        """Make a move, and wait for Python's answer. To a column it is dragged, unless ``tap``."""
        card, _, target = move.partition(">")
        names = ["stock" if move == "draw" else card] + [target] * (target.isdigit() and not tap)
        script = f"""(felt, [names, across]) => names
            .map(name => felt.querySelector(`[data-card="${{name}}"], [data-pile="${{name}}"]`))
            .map(element => ({POINT})(element, across))"""
        start, *end = self._felt.evaluate(script, [names, next(self._spots)])
        if finger:
            self._touch(start, *end)
        elif end:
            self._drag(start, *end)
        else:
            self.page.mouse.click(*start)
        self.settle()

    def _drag(self, start: Point, end: Point) -> None:
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def _touch(self, start: Point, end: Point | None = None) -> None:
        if end is None:
            return self.page.touchscreen.tap(*start)
        finger = self.page.context.new_cdp_session(self.page)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        for kind, spots in [("Start", [start]), ("Move", [middle]), ("Move", [end]), ("End", [])]:
            points = [{"x": x, "y": y} for x, y in spots]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        finger.detach()

    def settle(self) -> None:
        self._felt.evaluate(
            """async felt => {
                for (const end = Date.now() + 90000; felt.ariaBusy === "true"; ) {
                    if (Date.now() > end) throw new Error("Python did not answer");
                    await new Promise(resolve => setTimeout(resolve, 4));
                }
            }"""
        )


def faults(errors: list[str]) -> list[str]:
    """The uncaught errors of a page, but for those that are known to be no fault of the kit."""
    return [error for error in errors if not any(re.search(known, error) for known in _NOT_OURS)]


@contextmanager
def chromium(path: str | None = CHROMIUM) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=path))
        browser.close()


def empty_lab(browser: Browser, server: "Server") -> Lab:
    """JupyterLab at 1366 by 768, with an empty notebook open."""
    lab = Lab(browser.new_page(viewport=SCREEN, has_touch=True), server.folder)
    lab.visit(server.address("lab"))
    lab.open("solitaire.ipynb", nbformat.v4.new_notebook())
    return lab


def _is_compiler(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return "klondike.warmup" in process.cmdline()
    return False


class Server:
    """The ``klondike`` command. With ``notebook``, Notebook 7 on the folder that it delivers."""

    def __init__(self, home: Path, notebook: bool = False) -> None:
        self.home, self.folder, self._notebook = home, home / "work", notebook
        self._token = secrets.token_hex()
        self._environment = {
            **os.environ,
            **{f"JUPYTER_{k.upper()}_DIR": str(home / k) for k in ("config", "data", "runtime")},
            "IPYTHONDIR": str(home / "ipython"),
            "JUPYTER_TOKEN": self._token,
        }
        (home / "config/labconfig").mkdir(parents=True, exist_ok=True)
        for name, settings in _LEFT_OUT.items():
            (home / "config" / name).write_text(json.dumps(settings), "utf-8")
        for plugin, settings in _SETTINGS.items():
            file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings), "utf-8")

    def address(self, page: str = "") -> str:
        return f"{self._url}{page}?token={self._token}"

    def copy_of_course(self) -> str:
        """The name of a new folder with the lessons as they were delivered, and no hands."""
        name = secrets.token_hex(4)
        shutil.copytree(self.home / "delivered", self.folder / name)
        return name

    def __enter__(self) -> "Server":
        command = [sys.executable, "-m", "klondike", str(self.folder)]
        options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
        options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        if self._notebook:
            subprocess.run([*command, "--copy-only"], env=self._environment, check=True)
            command = [sys.executable, "-m", "notebook", str(self.folder), "--allow-root"]
        else:
            command.append("--")
        log = self.home / "server.log"
        with log.open("wb") as output:
            self.process = psutil.Popen(
                command + options, env=self._environment, stdout=output, stderr=output
            )
        deadline = time.monotonic() + 120
        while not (info := "".join(f.read_text("utf-8") for f in self._records())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Jupyter did not start:\n{log.read_text('utf-8')}")
            time.sleep(0.1)
        self._url = json.loads(info)["url"]
        shutil.copytree(self.folder, self.home / "delivered", dirs_exist_ok=True)
        self.compilers = [p for p in self.process.children(recursive=True) if _is_compiler(p)]
        for compiler in self.compilers:  # the tests compile for themselves, and need the core
            with suppress(psutil.NoSuchProcess):
                compiler.suspend()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        """End the server and its kernels as a power cut would."""
        if self.process.poll() is None:
            for process in (self.process, *self.process.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
        for record in self._records():
            record.unlink()

    def _records(self) -> list[Path]:
        return list(self.home.glob("runtime/jpserver-*.json"))
