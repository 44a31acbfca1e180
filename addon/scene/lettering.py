"""The node group that sets the captions' text. Lengths are in halves of the picture's shorter side."""

from typing import NamedTuple

from ...engine.film.view import View
from ...engine.hints import RANGES
from ..blender import compat
from ..blender.nodes import Socket, Tree, shared
from . import lens

GROUP = "Life3D Captions"
USUAL: dict[str, str | float] = {"Counter": View.counter, "Size": View.caption_size}

_HEADING, _SUBHEADING, _COUNTER = 0.088, 0.053, 0.058  # the heights of their capitals
_LEADING, _GAP = 1.65, 0.052  # from line to line, in capitals; and from a paragraph's last line to the next's top
_DESCENT, _ADVANCE = 0.4, 0.8  # in capitals: below the line, and along it for an average letter
_TALLEST = 0.6  # the share of the text's area that the lines at its top may fill
# The shares of a portrait picture that Reels, Shorts and TikTok cover, or crop on a narrow phone.
_COVERED_TOP, _COVERED_BOTTOM, _COVERED_LEFT, _COVERED_RIGHT = 0.14, 0.35, 0.05, 0.12
_CLEARANCE = 0.02


class _Area(NamedTuple):
    """Where text may stand."""

    left: Socket
    top: Socket
    width: Socket
    height: Socket
    portrait: Socket


class _Paragraph(NamedTuple):
    """Letters that hang from the origin, and how far below it the next paragraph starts."""

    letters: Socket
    height: Socket


def _area(tree: Tree, chosen: Socket) -> _Area:
    corner = tree.group(lens.picture(), chosen)
    sides = tree.add("ShaderNodeSeparateXYZ", corner["Sides"])
    portrait = sides["Y"] > sides
    on_phone = portrait & (tree.math("LENGTH", chosen) <= 0.0)
    clear = (_CLEARANCE, -_CLEARANCE, 0)
    first = on_phone.pick(
        corner * (-1, 1, 0), corner["Sides"] * (2 * _COVERED_LEFT - 1, 1 - 2 * _COVERED_TOP, 0) + clear
    )
    last = on_phone.pick(
        corner * (1, -1, 0), corner["Sides"] * (1 - 2 * _COVERED_RIGHT, 2 * _COVERED_BOTTOM - 1, 0) - clear
    )
    start, extent = (tree.add("ShaderNodeSeparateXYZ", each) for each in (first, (last - first) * (1, -1, 0)))
    return _Area(start, start["Y"], extent, extent["Y"], portrait)


def filled(letters: Socket) -> Socket:
    """Each letter is filled alone, or two that overlap would cut holes in one another."""
    faces = letters.tree.add("GeometryNodeFillCurve", letters)
    compat.fill_overlaps(faces.node)
    return letters.tree.add("GeometryNodeRealizeInstances", faces)


def _far_corner(geometry: Socket) -> Socket:
    return geometry.tree.add("ShaderNodeSeparateXYZ", geometry.tree.add("GeometryNodeBoundBox", geometry)["Max"])


def _capital_height(tree: Tree) -> Socket:
    """Of the font at size 1. Blender scales a font by its tallest glyph, so that some come out half as large."""
    height = _far_corner(filled(tree.add("GeometryNodeStringToCurves", "H", 1.0)))["Y"]
    return (height > 0.0).pick(0.7, height)


def _paragraph(text: Socket, capital: Socket, unit: Socket, width: Socket, wrapped: bool = True) -> _Paragraph:
    """`unit` is from `_capital_height`. What cannot be wrapped to the width is shrunk to it."""
    tree = text.tree
    letters = tree.add(
        "GeometryNodeStringToCurves",
        text,
        capital / unit,
        Line_Spacing=unit * _LEADING,
        Text_Box_Width=width if wrapped else 0.0,
    )
    lines = tree.add("GeometryNodeAttributeStatistic", letters, None, letters["Line"], domain="INSTANCE")["Max"]
    faces = filled(letters)
    fit = (width / _far_corner(faces)).min(1)
    hung = tree.add("GeometryNodeTransform", faces, Translation=tree.xyz(y=capital * fit * -1), Scale=fit)
    return _Paragraph(hung, (lines * _LEADING + 1) * capital * fit)


def _moved(geometry: Socket, x: Socket | None, y: Socket, scale: Socket | None = None) -> Socket:
    return geometry.tree.add("GeometryNodeTransform", geometry, Translation=geometry.tree.xyz(x, y), Scale=scale)


def _has_text(text: Socket) -> Socket:
    return text.tree.add("FunctionNodeStringLength", text) > 0


def _largest_size(title: Socket, subtitle: Socket, width: Socket, room: Socket, joined: Socket) -> Socket:
    """About the size at which the lines fill their room. Text that was shrunk only after wrapping would be a column.

    Their height is `wrapped * size**2 + fixed * size`, since larger letters make both more lines and taller ones.
    """
    tree = title.tree
    first, second = (tree.add("FunctionNodeStringLength", text) for text in (title, subtitle))
    wrapped = (first * _HEADING**2 + second * _SUBHEADING**2) * (_ADVANCE * _LEADING) / width
    fixed = joined * (_COUNTER + _GAP) + (_HEADING + _SUBHEADING + _GAP)
    return room * 2 / (fixed + tree.math("SQRT", fixed * fixed + wrapped * room * 4))


@shared(GROUP, revision=3)
def group(tree: Tree) -> None:
    """A title with a line beneath it, and a run's generation."""
    tree.input("Geometry", "Geometry")
    run, title, subtitle = tree.input("Run", "Object"), tree.input("Title", "String"), tree.input("Subtitle", "String")
    corner = tree.input("Corner", "Vector", "The text's top right; zero for automatic")
    ink, rig = tree.input("Ink", "Material"), tree.input("Camera", "Object", "The object's parent")
    guide = tree.input("Guide", "Object", "The floor, which must not hide the text")
    word = tree.input("Counter", "String", "The word before the generation", default_value=USUAL["Counter"])
    least, most = RANGES["caption_size"]
    size = tree.input("Size", "Float", default_value=USUAL["Size"], min_value=least, max_value=most)
    with tree.frame("Area for text"):
        area = _area(tree, corner)
        # The counter joins the title where a phone's controls or a nearer floor would hide it.
        joined = area.portrait * 1.0 + lens.has_depth_of_field(tree) > 0.0
        room = area.height * _TALLEST
        size = size.min(_largest_size(title, subtitle, area.width, room, joined))
    with tree.frame("Title"):
        unit, gap = _capital_height(tree), size * _GAP
        heading = _paragraph(title, size * _HEADING, unit, area.width)
        subheading = _paragraph(subtitle, size * _SUBHEADING, unit, area.width)
        second = (heading.height + gap) * _has_text(title)
        third = second + (subheading.height + gap) * _has_text(subtitle)
    with tree.frame("Generation"):
        clock = tree.add("GeometryNodeObjectInfo", run)["Geometry"].sample(tree.attribute("life_generation"), 0)
        nearest = tree.add("FunctionNodeValueToString", tree.math("FLOOR", clock + 0.5))
        words = _has_text(word).pick("", tree.add("GeometryNodeStringJoin", " ", [word, nearest]))
        capital = size * _COUNTER
        counter = _paragraph(words, capital, unit, area.width, wrapped=False)
    with tree.frame("Place in the area"):
        lines = tree.join(
            heading.letters,
            _moved(subheading.letters, None, second * -1),
            joined.pick(None, _moved(counter.letters, None, third * -1)),
        )
        accents = _far_corner(lines)["Y"].max(0)
        fit = (room / (accents + third + capital * (1 + _DESCENT) * joined)).min(1)
        at_top = _moved(lines, area.left, area.top - accents * fit, fit)
        at_foot = joined.pick(_moved(counter.letters, area.left, area.top - area.height + counter.height), None)
    text = tree.add("GeometryNodeSetMaterial", tree.join(at_top, at_foot), Material=ink)
    tree.output("Geometry", tree.group(lens.held(), text, rig, run, guide))
