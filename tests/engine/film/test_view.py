"""The defaults for what a scenario's hints leave out."""

from dataclasses import asdict, replace

import pytest

from life3d.engine import World, presets
from life3d.engine.film.view import MANY_CELLS, View
from life3d.engine.hints import ViewHints
from life3d.engine.scenario import Scenario


def view_of(rule="4555", generations=20, peak=0, **hints):
    scenario = Scenario(parts=(), world=World(rule), generations=generations, view=ViewHints(**hints))
    return View.of(scenario, peak=peak)


def test_defaults_suit_the_run():
    plain = view_of()
    usual = View(shape="cube", colour="age", camera="orbit", frames=8, motion="bud", ribbons=0, flash=False, trails=0)
    assert plain == usual == view_of(heavy=True)
    assert view_of("FCC 3333") == replace(plain, shape="sphere")
    assert view_of("445") == replace(plain, colour="state")
    assert view_of(peak=MANY_CELLS + 1) == replace(plain, shape="points")
    assert view_of(camera="follow") == replace(plain, camera="follow", trails=6)
    assert view_of(impact=0) == replace(plain, impact=0, colour="glider", camera="collision", ribbons=1000, flash=True)
    assert view_of(brand="#f60") == replace(plain, brand="#f60", palette="brand")
    assert View.of(presets.load("gun-in-slab").scenario).camera == "rise"


def test_no_collision_or_showpiece_has_fewer_than_three_frames_a_generation():
    assert view_of(impact=5, generations=5000).frames == 3
    films = [preset for preset in presets.search() if preset.group in ("Collisions", "Showpieces")]
    assert len(films) > 20 and min(View.of(preset.scenario).frames for preset in films) >= 3


@pytest.mark.parametrize(("generations", "frames"), [(0, 8), (27, 8), (54, 4), (720, 1), (721, 0.5), (7200, 0.1)])
def test_a_longer_run_is_played_faster(generations, frames):
    assert view_of(generations=generations).frames == frames


def test_every_stated_hint_wins():
    assert view_of(impact=3, trails=0).trails == 0
    for preset in map(presets.load, presets.names()):
        view = View.of(Scenario(parts=(), world=preset.world, generations=1, view=preset.view))
        assert asdict(view).items() >= replace(preset.view, heavy=None).stated().items()
