"""What the user prefers for new runs and scenes. Nothing that exists already reads it, nor does `life3d render`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bpy.types import Scene

from ...engine.film.bake import Bake
from ...engine.film.palettes import USUAL_BRAND
from ...engine.film.view import View
from ...engine.hints import web_colours
from ..blender.context import current_context
from ..run import Run
from .settings import scene_settings

EXTENSION = __name__.partition(".addon.")[0]
FULL_HD = 1920, 1080
UNSET = "unset"  # a choice that is left to the preset, or to the machine


class Preferences:
    """The types and defaults of those that `features.preferences` declares."""

    look: str = UNSET
    palette: str = UNSET
    brand_colour: Sequence[float] = tuple(level / 255 for level in bytes.fromhex(web_colours(USUAL_BRAND)[0]))
    budget: int = 0
    size: Sequence[int] = FULL_HD
    captions: str = UNSET
    quality: str = UNSET
    format: str = "mp4"


def preferences() -> Preferences:
    """Blender keeps none for an add-on that a script has enabled for one session."""
    addon: Any = current_context().preferences.addons.get(EXTENSION)
    chosen: Preferences = addon.preferences if addon else Preferences()
    return chosen


def budget() -> int | None:
    """None leaves it to the seed and the machine."""
    return preferences().budget or None


def give_budget(run: Run, bake: Bake) -> None:
    """A new run that has more cells already keeps the budget that they need, or Simulate would cut it short."""
    if (wanted := budget()) and wanted >= len(bake.table.history.births):
        run.settings.budget = wanted


def film_size() -> tuple[int, int]:
    width, height = preferences().size
    return width, height


def give_output(scene: Scene) -> None:
    chosen = preferences()
    settings: Any = scene_settings(scene)
    settings.format = chosen.format
    if chosen.quality != UNSET:
        settings.quality = chosen.quality


def captioned(view: View) -> View:
    captions = preferences().captions
    return view if captions == UNSET else replace(view, captions=captions == "on")


def styled(bake: Bake) -> Bake:
    """Colours that were given to the parts or by a brand stay, with the look that was chosen to show them."""
    chosen, view = preferences(), captioned(bake.view)
    if not (view.colours or view.brand):
        if chosen.look != UNSET:
            view = replace(view, look=chosen.look)
        if chosen.palette != UNSET:
            view = replace(view, palette=chosen.palette)
        if chosen.palette == "brand":
            view = replace(view, brand="#" + bytes(round(255 * share) for share in chosen.brand_colour).hex())
    return replace(bake, view=view)
