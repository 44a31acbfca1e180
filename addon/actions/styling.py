"""Making a run's modifier, materials and scenes follow its settings."""

from typing import Any

import numpy as np

from ...engine import LifeError
from .. import ownership, storage, timing
from ..instancing import modifier
from ..materials import surface
from ..quiet import quietly
from ..staging import stage
from ..view import CHOICES

MAX_STACKED = 2_000_000  # cells
_PACE = "pace"


def restyle(run: Any) -> None:
    storage.check(run)
    choose_shape_and_colour(run)
    surface.dress(run)


def choose_shape_and_colour(run: Any, chosen: str = "") -> None:
    """The setting that the user has just `chosen` counts for more than what they typed in the modifier."""
    for name in ("shape", "colour"):
        number = list(CHOICES[name]).index(getattr(storage.settings(run), name))
        modifier.put_if_ours(run, {name.title(): number}, always=name == chosen)


def rechoose(name: str, run: Any) -> None:
    restyle(run)
    choose_shape_and_colour(run, name)


def restack(run: Any, always: bool = False) -> None:
    layers = 0
    if storage.settings(run).stack:
        populations = storage.table(run).history.populations
        whole = populations.sum(dtype=np.int64) <= MAX_STACKED
        layers = len(populations) if whole else max(1, MAX_STACKED // int(populations.max()))
    modifier.put_if_ours(run, {"Stack": layers}, always)


def relight(run: Any) -> None:
    restyle(run)
    for scene in stage.scenes_of(run):
        stage.light(scene)


def repaint(run: Any) -> None:
    restyle(run)
    surface.apply_palette(run)
    surface.match_swatches(run)


def recoat(run: Any) -> None:
    restyle(run)
    surface.apply_material(run)


def switch_stack(run: Any) -> None:
    storage.check(run)
    restack(run, always=True)
    stage.refresh(run)


def retime(run: Any) -> None:
    """Follow Start Frame and Frames Each. A value that cannot be followed is put back."""
    storage.check(run)
    stored = storage.settings(run)
    start, frames = ownership.recorded(run, _PACE) or (stored.start, stored.frames)
    try:
        if stored.start != start and not timing.is_ours(run):
            timing.shift_keys(run, stored.start)
        stage.refresh(run)
    except LifeError:
        with quietly():
            stored.start, stored.frames = int(start), frames
        raise
    record_pace(run)


def record_pace(run: Any) -> None:
    ownership.record(run, _PACE, (storage.settings(run).start, storage.settings(run).frames))
