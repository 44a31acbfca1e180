"""The colours of cells. They are sRGB, written as on the web."""

from typing import NamedTuple

import numpy as np

from ..hints import web_colours
from ..lattices import Array

BARRIER = "65748f"
USUAL_BRAND = "2f8fe8"
# Ottosson's Oklab, in which even steps look even: from linear RGB to cone responses, and from their cube roots.
_TO_CONES = np.array(
    [
        (0.4122214708, 0.5363325363, 0.0514459929),
        (0.2119034982, 0.6806995451, 0.1073969566),
        (0.0883024619, 0.2817188376, 0.6299787005),
    ],
    float,
)
_TO_OKLAB = np.array(
    [
        (0.2104542553, 0.7936177850, -0.0040720468),
        (1.9779984951, -2.4285922050, 0.4505937099),
        (0.0259040371, 0.7827717662, -0.8086757660),
    ],
    float,
)
_LIGHTEST, _DARKEST = 0.94, 0.42  # lightnesses that still show on a white stage, and on a dark one


class Palette(NamedTuple):
    gradient: tuple[str, ...]  # evenly spaced, from young to old
    kinds: tuple[str, ...]  # in the order of `Behaviour`, without barriers


_FOUNDALIS = ("f5392f", "2b5cf2", "19d2ee", "35d05a", "ffdd33", "ff9420", "a450ff")
_CALM = ("ee6f5e", "5f8fe0", "62cdd6", "79c67e", "f0d468", "f0a156", "b384ea")  # the same hues
PALETTES = {
    "ember": Palette(("ffd75e", "ff8f33", "f0436a", "a336c4", "4a55ea"), _FOUNDALIS),
    "lagoon": Palette(("e4fa9a", "4fe0a8", "14b4cc", "1f74d8", "3a48c8"), _FOUNDALIS),
    # Samples of van der Walt and Smith's viridis, and Okabe and Ito's set.
    "safe": Palette(
        ("fde725", "5ec962", "21918c", "3b528b", "482475"),
        ("d55e00", "0072b2", "56b4e9", "009e73", "f0e442", "e69f00", "cc79a7"),
    ),
    "dusk": Palette(("fbcf96", "f59c78", "e8708f", "9f80e4", "58b6e6"), _CALM),
    "glacier": Palette(("f4f8fb", "b5e3ee", "6fbbdc", "4a86c2", "45599c"), _CALM),
    "moss": Palette(("f0e2a0", "bccb72", "74ab68", "3f8a70", "2f6668"), _CALM),
    "terracotta": Palette(("f5e3c3", "ecb27c", "d9784f", "a84a3c", "70403f"), _CALM),
    "orchid": Palette(("fde0dc", "f7a1bb", "dc62ae", "9c4fc0", "5f4bb0"), _CALM),
    "sorbet": Palette(("faeb96", "fbbb94", "f4a0bf", "b9a8f0", "8fe0cf"), _CALM),
    "graphite": Palette(("ff8a3c", "e6ddd4", "b4b3b4", "86888e", "5f636c"), _CALM),
}


def palette(name: str, brand: str = "") -> Palette:
    """`brand` has the colours for the palette of that name."""
    return brand_palette(*web_colours(brand or USUAL_BRAND)) if name == "brand" else PALETTES[name]


def brand_palette(first: str, second: str | None = None) -> Palette:
    """Two colours are its ends, and meet in a paler middle. One is its middle, between a tint and a shade of it."""
    start = _oklab(first)
    if second:
        end = _oklab(second)
        middle = _with_lightness((start + end) / 2, min(max(start[0], end[0]) + 0.1, _LIGHTEST), 1)
        stops = start, middle, end
    elif not _DARKEST < start[0] < _LIGHTEST - 0.06:  # it has only tints, or only shades
        other = _with_lightness(start, _DARKEST + _LIGHTEST - np.clip(start[0], _DARKEST, _LIGHTEST), 0.5)
        stops = start, (start + other) / 2, other
    else:
        tint, shade = (start[0] + 2 * _LIGHTEST) / 3, min(start[0] - 0.1, _DARKEST + 0.05)
        stops = _with_lightness(start, tint, 0.4), start, _with_lightness(start, shade, 0.7)
    steps = stops[0], (stops[0] + stops[1]) / 2, stops[1], (stops[1] + stops[2]) / 2, stops[2]
    return Palette(tuple(map(_from_oklab, steps)), (_CALM[0], second or _CALM[1], *_CALM[2:-1], first))


def linear(colour: str) -> tuple[float, ...]:
    """Blender's linear RGBA for a colour such as "ff8800"."""
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    return *(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels), 1.0


def web(channels: Array) -> str:
    """The inverse of `linear`."""
    return as_digits(to_srgb(channels[:3]))


def to_srgb(channels: Array) -> Array:
    """From linear. What is out of range is clipped."""
    clipped = np.clip(channels, 0, 1)
    encoded: Array = np.where(clipped <= 0.0031308, clipped * 12.92, 1.055 * clipped ** (1 / 2.4) - 0.055)
    return encoded


def as_digits(srgb: Array) -> str:
    return bytes(np.rint(srgb * 255).astype(np.uint8)).hex()


def _oklab(colour: str) -> Array:
    coordinates: Array = _TO_OKLAB @ np.cbrt(_TO_CONES @ linear(colour)[:3])
    return coordinates


def _from_oklab(coordinates: Array) -> str:
    return web(np.linalg.solve(_TO_CONES, np.linalg.solve(_TO_OKLAB, coordinates) ** 3))


def _with_lightness(coordinates: Array, lightness: float, saturation: float) -> Array:
    return np.array([lightness, *coordinates[1:] * saturation], float)
