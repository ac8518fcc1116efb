import base64
import io
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

from PIL import Image, ImageChops

from klondike import Game, Rules
from klondike.board.rendering import art, layout, picture
from klondike.engine.cards import DECK
from support import longest_column, played, reference, with_unseen_swapped

RECORD = reference(3)[0]


def midgame(count=60):
    return played(RECORD["deal"], Rules(3), RECORD["solution"].split()[:count])


def image(game):
    return Image.open(io.BytesIO(base64.b64decode(game._repr_mimebundle_()["image/png"])))


def test_a_game_draws_itself_small_and_cropped():
    for game in (Game(7), midgame(), midgame(100), longest_column()):
        bundle = game._repr_mimebundle_()
        assert bundle["text/plain"] == repr(game)
        assert len(base64.b64decode(bundle["image/png"])) < 25_000
    assert image(Game(7)).height < image(midgame()).height < image(longest_column()).height


def test_another_process_paints_the_same_and_loads_nothing_heavy():
    code = (
        "import sys, klondike; print(klondike.play(7)._repr_mimebundle_()['image/png']);"
        "assert not {'numba', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.strip() == picture.mimebundle(Game(7))["image/png"]


def test_the_picture_gives_no_hidden_card_away():
    game = midgame(5)
    assert picture.mimebundle(game)["image/png"] == picture.png([with_unseen_swapped(game)])


def test_the_last_move_is_marked():
    one, other = (played(RECORD["deal"], Rules(3), m) for m in ("TH>6 draw", "draw TH>6"))
    assert one.view == other.view
    assert ImageChops.difference(image(one).convert("RGB"), image(other).convert("RGB")).getbbox()


def test_each_number_card_has_as_many_pips_as_its_rank():
    for card in DECK[:40]:
        face = ElementTree.fromstring(f"<g>{art.drawings()[card]}</g>")
        corner_pips = 2
        assert len(face.findall(f"*[@href='#suit-{card.suit}']")) == card.rank + corner_pips


def test_nineteen_cards_fit_with_every_rank_showing():
    spots = layout.lay_out(longest_column())[-1].spots
    assert len(spots) == 19
    assert spots[-1].y + layout.CARD_HEIGHT <= layout.HEIGHT
    assert all(above.y - below.y >= 22 for below, above in pairwise(spots) if below.face)


def test_draw_three_fans_what_there_is_of_three_cards():
    game = played(RECORD["deal"], Rules(3), "draw draw")
    assert len({spot.x for spot in layout.lay_out(game)[1].spots}) == 3
    game = played(RECORD["deal"], Rules(1), "draw draw")
    assert len({spot.x for spot in layout.lay_out(game)[1].spots}) == 1
