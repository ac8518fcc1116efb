"""A real JupyterLab on loopback, with settings of its own, driven through Chromium."""

import ast
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Locator, Page, ViewportSize, sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_NOT_ON_PATH = (  # where macOS and Windows keep theirs
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS + _NOT_ON_PATH)), None)
SCREEN: ViewportSize = {"width": 1366, "height": 768}

KERNEL = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
POINT = """element => {
    element.getAnimations().forEach(animation => animation.finish());
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 8, box.y + box.height / 14];
}"""
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}

_NBGRADER = ("assignment_list", "course_list", "formgrader", "validate_assignment")
_WITHOUT_NBGRADER = {  # which is installed for other tests, and which students do not have
    "labconfig/page_config.json": {"disabledExtensions": {"@jupyter/nbgrader": True}},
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

    def open(self, name: str, notebook: nbformat.NotebookNode) -> None:
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook.metadata["kernelspec"] = kernel
        nbformat.write(notebook, self.folder / name)
        self.command("docmanager:open", path=name)
        self.wait_for_kernel()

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
        self._felt = self.felt.element_handle()  # a whole hand goes faster without locators

    def card(self, name: str) -> Locator:
        return self.root.locator(f'[data-card="{name}"]')

    def pile(self, name: str) -> Locator:
        return self.root.locator(f'[data-pile="{name}"]')

    def press(self, button: str) -> None:
        self.root.get_by_role("button", name=button, exact=True).click()

    def point(self, thing: Locator) -> tuple[float, float]:
        """Where the top edge of a card or pile shows, once it has come to rest."""
        x, y = thing.evaluate(POINT)
        return x, y

    def click(self, thing: Locator) -> None:
        self.page.mouse.click(*self.point(thing))

    def drag(self, thing: Locator, onto: Locator) -> None:
        self.page.mouse.move(*self.point(thing))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(onto), steps=4)
        self.page.mouse.up()

    def swipe(self, thing: Locator, towards: Locator) -> None:
        """Draw a finger sideways."""
        finger = self.page.context.new_cdp_session(self.page)
        (x, y), (far, _) = self.point(thing), self.point(towards)
        for kind, xs in [("Start", [x]), ("Move", [(x + far) / 2]), ("Move", [far]), ("End", [])]:
            points = [{"x": each, "y": y} for each in xs]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def play(self, move: str) -> None:
        """Make a move by clicks, and wait for Python's answer."""
        card, _, target = move.partition(">")
        clicks = ["stock"] if move == "draw" else [card] if target == "F" else [card, target]
        script = f"""(felt, names) => names
            .map(name => felt.querySelector(`[data-card="${{name}}"], [data-pile="${{name}}"]`))
            .map({POINT})"""
        for x, y in self._felt.evaluate(script, clicks):
            self.page.mouse.click(x, y, click_count=2 if target == "F" else 1)
        self.settle()

    def settle(self) -> None:
        self._felt.evaluate(
            """async felt => {
                for (const end = Date.now() + 90000; felt.ariaBusy === "true"; ) {
                    if (Date.now() > end) throw new Error("Python did not answer");
                    await new Promise(resolve => setTimeout(resolve, 4));
                }
            }"""
        )


@contextmanager
def jupyterlab(home: Path) -> Iterator[Lab]:
    """JupyterLab at 1366 by 768 with an empty notebook open, keeping all its files in ``home``."""
    with Server(home) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        lab = Lab(browser.new_page(viewport=SCREEN, has_touch=True), server.folder)
        lab.visit(server.address("lab"))
        lab.open("solitaire.ipynb", nbformat.v4.new_notebook())
        yield lab
        browser.close()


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
        for name, settings in _WITHOUT_NBGRADER.items():
            (home / "config" / name).write_text(json.dumps(settings), "utf-8")
        for plugin, settings in _SETTINGS.items():
            file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings), "utf-8")

    def address(self, page: str = "") -> str:
        return f"{self._url}{page}?token={self._token}"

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
