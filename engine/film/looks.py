"""The looks and palettes, as data. Colours are sRGB, written as on the web."""

from dataclasses import dataclass
from typing import NamedTuple


def linear(colour: str) -> tuple[float, ...]:
    """Blender's linear RGBA for a colour such as "ff8800"."""
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    return *(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels), 1.0


class Palette(NamedTuple):
    gradient: tuple[str, ...]  # evenly spaced, from young to old
    kinds: tuple[str, ...]  # in the order of `Behaviour`, without barriers


_FOUNDALIS = ("f5392f", "2b5cf2", "19d2ee", "35d05a", "ffdd33", "ff9420", "a450ff")
PALETTES = {
    "ember": Palette(("ffd75e", "ff8f33", "f0436a", "a336c4", "4a55ea"), _FOUNDALIS),
    "lagoon": Palette(("e4fa9a", "4fe0a8", "14b4cc", "1f74d8", "3a48c8"), _FOUNDALIS),
    # Samples of van der Walt and Smith's viridis, and Okabe and Ito's set.
    "safe": Palette(
        ("fde725", "5ec962", "21918c", "3b528b", "482475"),
        ("d55e00", "0072b2", "56b4e9", "009e73", "f0e442", "e69f00", "cc79a7"),
    ),
}
PALETTES["dusk"] = PALETTES["ember"]
BARRIER = "65748f"


class Sun(NamedTuple):
    azimuth: float  # degrees from the camera, towards its right
    elevation: float
    strength: float
    colour: str
    softness: float  # degrees across


@dataclass(frozen=True)
class Look:
    centre: str  # the backdrop, in the middle of the frame
    corner: str
    floor: str
    gloss: float  # of the floor
    marks: str
    ink: str  # captions
    ambient: float
    suns: tuple[Sun, Sun, Sun]  # key, fill and rim
    view_transform: str = "Khronos PBR Neutral"
    bloom: bool = False


def _suns(key: float, fill: float, rim: float) -> tuple[Sun, Sun, Sun]:
    return Sun(-50, 58, key, "fffaf3", 16), Sun(65, 15, fill, "d5e3ff", 45), Sun(150, 38, rim, "e6eeff", 14)


LOOKS = {
    "studio": Look("2b3346", "11141d", "3a4358", 0.0, "5a6785", "e8ecf4", 0.3, _suns(2.7, 0.55, 1.3)),
    "neon": Look("0a0916", "000000", "24233a", 0.22, "3a3c70", "d8dcff", 0.03, _suns(0.6, 0.1, 0.0), bloom=True),
    "glass": Look("cdd6e4", "8996ad", "c9d1de", 0.0, "8e9bb1", "1d2433", 0.45, _suns(2.2, 0.5, 0.9)),
    "print": Look("ffffff", "ffffff", "ffffff", 0.0, "c3c8d0", "15181e", 0.45, _suns(2.3, 0.2, 0.0), "Standard"),
}
