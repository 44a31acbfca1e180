"""Making a run's modifier, materials and scenes follow its settings."""

from typing import Any

from .. import storage
from ..instancing import modifier
from ..materials import surface
from ..staging import stage
from ..view import CHOICES

MAX_STACKED = 2_000_000  # cells


def restyle(run: Any) -> None:
    storage.check(run)
    stored = storage.settings(run)
    modifier.put(run, {name.title(): list(CHOICES[name]).index(getattr(stored, name)) for name in ("shape", "colour")})
    surface.dress(run)


def restack(run: Any) -> None:
    layers = 0
    if storage.settings(run).stack:
        populations = storage.table(run).history.populations
        whole = populations.sum() <= MAX_STACKED
        layers = len(populations) if whole else max(1, MAX_STACKED // int(populations.max()))
    modifier.put(run, {"Stack": layers})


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


def retime(run: Any) -> None:
    storage.check(run)
    restack(run)
    stage.refresh(run)
