"""The stage of each look, as data. Colours are sRGB, written as on the web."""

from dataclasses import dataclass, replace
from typing import NamedTuple

CLAY, CLAY_SHARE = "dcd9d4", 0.92  # and how much of a cell's own colour it covers
_FRONT_LIGHT = 3.6  # times the usual fill, for what is seen square on: the key barely reaches that
SHEET = "9cc2ea"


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

    def lit_from_the_front(self) -> "Look":
        key, fill, rim = self.suns
        return replace(self, suns=(key, fill._replace(strength=fill.strength * _FRONT_LIGHT), rim))


def slanting_suns(key: float, fill: float, rim: float) -> tuple[Sun, Sun, Sun]:
    return Sun(-50, 58, key, "fffaf3", 16), Sun(65, 15, fill, "d5e3ff", 45), Sun(150, 38, rim, "e6eeff", 14)


def _soft_suns(key: float, fill: float, rim: float) -> tuple[Sun, Sun, Sun]:
    """A high, broad key keeps the shadow beneath the cells. The rim is low, and so barely lights the floor."""
    return Sun(-52, 66, key, "fff8f0", 17), Sun(-30, 8, fill, "ffffff", 40), Sun(118, 6, rim, "e2edff", 10)


LOOKS = {
    "studio": Look("414246", "212124", "515256", 0.0, "6f7178", "e8ecf4", 0.22, _soft_suns(2.7, 0.55, 4.5)),
    "neon": Look("0a0916", "000000", "24233a", 0.22, "3a3c70", "d8dcff", 0.03, slanting_suns(0.6, 0.1, 0), bloom=True),
    "glass": Look("cdd6e4", "8996ad", "c9d1de", 0.0, "8e9bb1", "1d2433", 0.45, slanting_suns(2.2, 0.5, 0.9)),
    "print": Look("ffffff", "ffffff", "ffffff", 0.0, "c3c8d0", "15181e", 0.45, slanting_suns(2.3, 0.2, 0), "Standard"),
    "clay": Look("77787a", "47484a", "848486", 0.0, "68686a", "f7f4ef", 0.4, _soft_suns(1.9, 0.35, 0.9)),
}
