"""A tournament's page, on a narrow phone."""

import numpy as np

import klondike
from klondike.classroom.tournament.contestant import EntryResult, Terms
from klondike.experiments.outcomes import FIELDS

BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


def test_the_page_fits_a_phone_and_breaks_no_word(new_page, tmp_path):
    names = ["Žemaitė and Vaižgantas", "the_unbeatable_solitaire_machine_final_v2"]
    ended = dict.fromkeys(names, EntryResult(outcomes=np.ones((len(FIELDS), 9), np.int32)))
    ended["another_team_with_a_long_name.py.txt"] = EntryResult("It is not a script.")
    terms = Terms(np.arange(10**12, 10**12 + 9), klondike.Rules(), 60, 60, 1000)
    klondike.Tournament(ended, terms).save(tmp_path)
    page = new_page(viewport={"width": 320, "height": 640}, offline=True)
    page.goto((tmp_path / "standings.html").as_uri())
    assert names[1] in page.locator("table").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate(BROKEN_WORDS) == []
