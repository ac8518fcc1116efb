"""A whole hand in WebKit, which is Safari's engine, through Debian's driver for it."""

import os
import shutil
import subprocess
from itertools import cycle

import pytest
from lab import KERNEL, NOTE_ERRORS, POINT, faults
from selenium.webdriver import ActionChains, Keys, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from klondike import Game, solve
from klondike.board.table import finishing_moves, tapped

DRIVER = shutil.which("WebKitWebDriver")
ACROSS = cycle([0.15, 0.85])  # two quick clicks on one spot would be a double click
FELT = "document.querySelector('.kl-felt')"
FIGURES = "document.querySelector('.kl-figures')"
# With no graphics card, blurring the cards' shadows takes a third of each move's time.
NO_SHADOWS = "<style>.kl-side { box-shadow: none !important }</style>"
pytestmark = pytest.mark.skipif(DRIVER is None, reason="no WebKitWebDriver on the PATH")


@pytest.fixture
def webkit(tmp_path):
    """The browser has no headless mode, so it gets a virtual screen of its own."""
    (tmp_path / ".config/gtk-3.0").mkdir(parents=True)
    (tmp_path / ".config/gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=0")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as screen:
        try:
            settings = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(tmp_path)}
            settings["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no graphics card
            service = WebKitGTKService(DRIVER, env=os.environ | settings)
            with WebKitGTK(WebKitGTKOptions(), service) as browser:
                browser.set_window_size(1366, 1050)
                yield browser
        finally:
            screen.terminate()


def wait_until(browser, condition):
    wait = WebDriverWait(browser, 60, poll_frequency=0.05)
    wait.until(lambda _: browser.execute_script(f"return {condition}"), condition)


def point_at(actions, browser, name):
    element = browser.find_element(By.CSS_SELECTOR, f'[data-card="{name}"], [data-pile="{name}"]')
    x, y = browser.execute_script(f"return ({POINT})(arguments[0], {next(ACROSS)})", element)
    actions.w3c_actions.pointer_action.move_to_location(round(x), round(y))
    return actions


def target(move):
    return move.card.suit if move.column is None else move.column + 1


def by_clicks(browser, move, view):
    if move.card and tapped(view, move.card) != move:
        return by_dragging(browser, move, view)
    return point_at(ActionChains(browser, duration=0), browser, move.card or "stock").click()


def by_dragging(browser, move, view):
    if move.card is None:
        return by_clicks(browser, move, view)
    actions = point_at(ActionChains(browser, duration=0), browser, move.card).click_and_hold()
    return point_at(actions, browser, target(move)).release()


def by_keys(browser, move, view):
    source = view.column_of(move.card)
    if move.card is None:
        keys = ["d"]
    elif source is not None:
        covered_by = view.columns[source][::-1].index(move.card)
        keys = [str(source + 1), *[Keys.ARROW_UP] * covered_by]
    elif move.card in view.waste:
        keys = ["w"]
    else:
        return by_clicks(browser, move, view)  # a card is taken back from a foundation
    if move.card:
        keys += ["f"] if move.column is None else [Keys.SPACE, str(move.column + 1)]
    return ActionChains(browser, duration=0).send_keys(*keys)


def test_a_whole_hand_is_won_by_clicks_drags_and_keys(server, webkit):
    game, folder = Game(100), server.copy_of_course()
    webkit.get(server.address(f"lab/workspaces/webkit/tree/{folder}/01-play-a-hand.ipynb"))
    wait_until(webkit, f"window.jupyterapp && {KERNEL}?.status === 'idle'")
    webkit.execute_script(NOTE_ERRORS)
    webkit.execute_script("document.head.insertAdjacentHTML('beforeend', arguments[0])", NO_SHADOWS)
    webkit.find_element(By.CSS_SELECTOR, ".jp-CodeCell .cm-content").click()
    webkit.execute_script("jupyterapp.commands.execute('notebook:run-cell')")
    wait_until(webkit, "document.querySelector('.kl-felt [data-card]')")
    webkit.find_element(By.CSS_SELECTOR, ".kl-message").click()

    for move, way in zip(solve(100, short=True).moves, cycle([by_clicks, by_keys, by_dragging])):
        if finishing_moves(game):
            break
        way(webkit, move, game.view).perform()
        game.play(move)
        counted = f"/Moves\\s+{len(game.moves)}\\b/.test({FIGURES}.innerText)"
        wait_until(webkit, f"{counted} && {FELT}.ariaBusy === 'false'")
    assert sum(game.view.foundations) >= 26  # sent up by hand
    count = len(game.moves + finishing_moves(game))
    webkit.find_element(By.CSS_SELECTOR, ".kl-now [data-key=e]").click()
    wait_until(webkit, f"{FELT}.ariaBusy === 'false'")
    said = webkit.find_element(By.CSS_SELECTOR, ".kl-board").text
    assert "You won!" in said and "1 won unaided" in said
    assert f"The game is won, in {count} moves" in said
    assert not faults(webkit.execute_script("return errors"))
