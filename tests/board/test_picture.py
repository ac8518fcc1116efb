import base64
import io
import re
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageSequence

import klondike
from klondike import Deal, Game, Rules, View
from klondike.board.rendering import art, layout, picture
from klondike.engine.cards import DECK
from support import longest_column, played, reference, unseen, with_unseen_swapped

SVG = "{http://www.w3.org/2000/svg}"
RECORD = reference(3)[0]


def midgame(count=60):
    return played(RECORD["deal"], Rules(3), RECORD["solution"].split()[:count])


def lay_out(game, reveal=False):
    return layout.lay_out(game.view, game.deal, reveal)


def image(game):
    return Image.open(io.BytesIO(base64.b64decode(game._repr_mimebundle_()["image/png"])))


def test_a_game_draws_itself_small_and_cropped():
    for game in (Game(7), midgame(), midgame(100), longest_column()):
        bundle = game._repr_mimebundle_()
        assert bundle["text/plain"] == repr(game)
        assert len(base64.b64decode(bundle["image/png"])) < 25_000
    assert image(Game(7)).height < image(midgame()).height < image(longest_column()).height


@pytest.mark.slow
def test_another_process_paints_the_same_and_loads_nothing_heavy():
    code = (
        "import sys, klondike; print(klondike.play(7)._repr_mimebundle_()['image/png']);"
        "assert not {'numba', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.strip() == picture.mimebundle(Game(7))["image/png"]


def test_the_picture_gives_no_hidden_card_away():
    game = midgame(5)
    assert klondike.picture(game).svg == klondike.picture(with_unseen_swapped(game)).svg


def test_the_last_move_is_marked():
    one, other = (played(RECORD["deal"], Rules(3), m) for m in ("TH>6 draw", "draw TH>6"))
    assert one.view == other.view
    assert ImageChops.difference(image(one).convert("RGB"), image(other).convert("RGB")).getbbox()


def test_the_last_move_is_marked_once_when_all_cards_show():
    svg = klondike.picture(played(7, Rules(3), "draw"), reveal=True).svg
    assert svg.count('href="#kl-last-move"') == 1


def test_each_number_card_has_as_many_pips_as_its_rank():
    for card in DECK[:40]:
        face = ElementTree.fromstring(f"<g>{art.drawings()[card]}</g>")
        corner_pips = 2
        assert len(face.findall(f"*[@href='#suit-{card.suit}']")) == card.rank + corner_pips


def test_nineteen_cards_fit_with_every_rank_showing():
    spots = lay_out(longest_column())[-1].spots
    assert len(spots) == 19
    assert spots[-1].y + layout.CARD_HEIGHT <= layout.HEIGHT
    assert all(above.y - below.y >= 22 for below, above in pairwise(spots) if below.face)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def faces(svg):
    """The cards that a picture shows."""
    position = ElementTree.fromstring(svg).find(f"{SVG}g[@id='position']")
    used = (next(iter(use.attrib.values())) for use in position.iter(f"{SVG}use"))
    return {name.removeprefix("#kl-") for name in used} & set(DECK)


@pytest.mark.parametrize("draw", range(1, 8))
def test_the_fan_shows_each_rank_and_stays_clear_of_the_foundations(draw):
    _, waste, clubs, *_ = lay_out(played(7, Rules(draw), "draw draw"))
    lefts = sorted({spot.x for spot in waste.spots})
    assert len(lefts) == draw and lefts[-1] + layout.CARD_WIDTH < clubs.x
    assert all(right - left >= 22 for left, right in pairwise(lefts))


def test_the_caption_has_the_counts_and_the_rules():
    view = played(7, Rules(3, 2, spaces="any"), ["draw"] * 10).view
    assert texts(klondike.picture(view).svg) == [
        "Stock: 21 cards · Waste: 3 cards",
        "Draw 3, 2 passes, any card fills a space · Pass 2",
    ]
    assert "21 korta" in texts(klondike.picture(view, lang="lt").svg)[0]
    assert texts(klondike.picture(Deal.from_seed(7)).svg) == [
        "Deal 7 · Stock: 24 cards · Waste: 0 cards"
    ]


def test_hidden_cards_show_only_if_asked_for():
    deal = Deal.from_seed(7)
    assert faces(klondike.picture(deal).svg) == {column[-1] for column in deal.columns}
    assert faces(klondike.picture(deal, reveal=True).svg) == set(DECK)
    assert texts(klondike.picture(deal, reveal=True).svg)[0].startswith("Shaded cards are")
    assert klondike.picture(midgame(5)).svg == klondike.picture(with_unseen_swapped(midgame(5))).svg
    with pytest.raises(ValueError, match=deal.stock[0]):
        klondike.picture(Game(deal).view, reveal=True)


def test_a_typed_position_and_its_game_reveal_the_same():
    game = Game.from_position(midgame(30))
    view = View.parse(str(game.deal), game.rules)
    assert klondike.picture(view, reveal=True).svg == klondike.picture(game, reveal=True).svg
    assert faces(klondike.picture(game, reveal=True).svg) >= set(unseen(midgame(30)))
    keys = [spot.key for pile in lay_out(game, reveal=True) for spot in pile.spots]
    assert len(set(keys)) == len(keys)


def test_the_caption_speaks_of_no_row_that_is_not_there():
    game = Game.from_position(
        "stock 0; foundations KC KD KH JS; 1:; 2: <KS> QS; 3:; 4:; 5:; 6:; 7:"
    )
    assert texts(klondike.picture(game, reveal=True).svg)[0] == "Shaded cards are face down."


def test_a_deal_draws_itself():
    assert image(Deal.from_seed(7)).width == image(Game(7)).width


def test_it_saves_as_svg_and_as_png_at_any_width(tmp_path):
    game = Game(7)
    drawn = klondike.picture(game, felt=False)
    game.play("draw")  # which the picture does not follow
    drawn.save(tmp_path / "a.SVG")
    assert "Waste: 0 cards" in texts((tmp_path / "a.SVG").read_bytes())[0]
    for width in (1, 333, 1601):
        drawn.save(tmp_path / "a.png", width=width)
        with Image.open(tmp_path / "a.png") as saved:
            assert saved.width == width and (width == 1 or saved.getpixel((0, 0))[3] == 0)
    klondike.picture(game).save(tmp_path / "a.png", width=333)
    with Image.open(tmp_path / "a.png") as saved:
        assert saved.getpixel((0, 0)) == saved.getpixel((332, saved.height - 1)) == (29, 107, 69)


@pytest.mark.parametrize(
    ("name", "width", "cause"),
    [("a.jpg", None, r"\.svg or \.png"), ("a.png", 0, "width"), ("a.svg", 99, "leave out width")],
)
def test_what_cannot_be_saved_is_refused(tmp_path, name, width, cause):
    with pytest.raises(ValueError, match=cause):
        klondike.picture(Game(7)).save(tmp_path / name, width)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("width", [0, 10_001, 10**6])
def test_an_image_has_a_stated_limit(width):
    with pytest.raises(ValueError, match=r"from 1 to 10,?000"):
        klondike.picture(Game(7)).image(width)


def test_a_gif_has_a_frame_for_each_position_all_of_one_size(tmp_path):
    klondike.replay(midgame(60).moves[56:], midgame(56)).save(tmp_path / "a.gif", width=300)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 5 and len({frame.size for frame in frames}) == 1
    assert frames[0].width == 300
    assert all(ImageChops.difference(*pair).getbbox() for pair in pairwise(frames))


def test_a_page_needs_no_network_and_keeps_names_as_text(tmp_path):
    replay = klondike.replay({"</script><b>\x00": midgame(3), "short": midgame(1)})
    replay.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.count("</script>") == 1 and "<b>" not in page and "\x00" not in page
    assert set(re.findall(r"https?://([^/]+)", page)) == {"www.w3.org"}  # namespaces
    with pytest.raises(ValueError, match=r"\.gif or \.html"):
        replay.save(tmp_path / "a.mp4")
