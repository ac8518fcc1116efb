"""Paints a drawing from art.py with Pillow, which reads no SVG itself.

It knows what those drawings need: groups, ``use``, shapes without holes, flat colours, round
strokes, and translate, scale and rotate.
"""

import math
import re
from functools import cache
from xml.etree import ElementTree

from fontTools.misc.bezierTools import segmentPointAtT
from fontTools.misc.transform import Transform
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from fontTools.svgLib.path.shapes import PathBuilder
from PIL import Image, ImageDraw

from klondike.board.art import drawings, parts

_OVERSAMPLING = 6
_CURVE_STEPS = 10

Point = tuple[float, float]


@cache
def sprite(name: str, colour: str, scale: float) -> Image.Image:
    """The named drawing in the middle of a clear image a little larger than a card."""
    width, height = (round(side * scale) * _OVERSAMPLING for side in (110, 150))
    image = Image.new("RGBA", (width, height))
    centred = Transform().translate(width / 2, height / 2).scale(scale * _OVERSAMPLING)
    style = {"color": colour, "fill": "none", "stroke": "none", "stroke-width": "1"}
    drawing = ElementTree.fromstring(f"<g>{drawings()[name]}</g>")
    _paint(ImageDraw.Draw(image), drawing, centred, style)
    return image.reduce(_OVERSAMPLING)


@cache
def _elements() -> dict[str, ElementTree.Element]:
    return {f"#{e.get('id')}": e for e in ElementTree.fromstring(parts()).iterfind(".//*[@id]")}


def _paint(
    canvas: ImageDraw.ImageDraw, element: ElementTree.Element, at: Transform, style: dict[str, str]
) -> None:
    style = {key: element.get(key, inherited) for key, inherited in style.items()}
    for step, text in re.findall(r"(\w+)\((.*?)\)", element.get("transform", "")):
        numbers = [float(number) for number in text.split()]
        at = getattr(at, step)(*(map(math.radians, numbers) if step == "rotate" else numbers))
    if children := [_elements()[link]] if (link := element.get("href")) else list(element):
        for child in children:
            _paint(canvas, child, at, style)
        return

    fill, stroke = (style[k].replace("currentColor", style["color"]) for k in ("fill", "stroke"))
    width = float(style["stroke-width"]) * math.hypot(at.xx, at.xy)
    for outline in _outlines(element):
        points = at.transformPoints(outline)
        if fill != "none":
            canvas.polygon(points, fill)
        if stroke != "none":
            canvas.line(points, stroke, round(width))
            for point in points:
                canvas.circle(point, max(width - 1, 0) / 2, stroke)


@cache
def _outlines(shape: ElementTree.Element) -> list[list[Point]]:
    """A path, rectangle or circle as runs of straight lines."""
    builder, pen = PathBuilder(), RecordingPen()
    builder.add_path_from_element(shape)
    parse_path(builder.paths[0], pen)
    outlines: list[list[Point]] = []
    for step, points in pen.value:
        if step == "moveTo":
            outlines.append([*points])
        elif step == "lineTo":
            outlines[-1] += points
        elif points:
            curve = (outlines[-1][-1], *points)
            steps = range(1, _CURVE_STEPS + 1)
            outlines[-1] += [segmentPointAtT(curve, i / _CURVE_STEPS) for i in steps]
    return outlines
