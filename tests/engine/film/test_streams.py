"""A gun's streams, and a camera that keeps them all in sight."""

import numpy as np
import pytest
from baked import preset_bake

from life3d.engine.film import framing
from life3d.engine.film.shots import MOMENTS, Brief, compose
from life3d.engine.film.streams import streams
from life3d.engine.film.viewpoints import Lens, camera_axes, picture


@pytest.mark.parametrize(
    ("name", "lines", "spacing"), [("fountain-gun", 3, 12), ("gun-eater", 1, 18), ("figure-10", 0, 0)]
)
def test_streams_are_found_with_their_spacing(name, lines, spacing):
    found = streams(preset_bake(name).table)
    assert (len(found.lines), found.spacing) == (lines, pytest.approx(spacing, abs=1))


@pytest.mark.parametrize("lens", [Lens(0.36, 0.2025), Lens(0.2025, 0.36)], ids=["wide", "upright"])
def test_six_streams_stay_apart_and_in_the_picture(lens):
    table = preset_bake("fountain-gun").table
    moments = framing.moments(table, np.linspace(0, table.generations, MOMENTS), "orbit", framing.Shown())
    brief = Brief("orbit", lens, np.empty((0, 3)), streams=streams(table).lines)
    shot = compose(np.linspace(1, 300, MOMENTS), moments, brief)
    second_gliders = 22 * np.vstack([np.eye(3), -np.eye(3)])
    for azimuth, elevation, distance in zip(shot.azimuth, shot.elevation, shot.distance, strict=True):
        places = picture(second_gliders, camera_axes(azimuth, elevation), distance, lens)
        angles = np.sort(np.degrees(np.arctan2(*(places * lens[:2]).T)))
        assert np.diff(angles, append=angles[0] + 360).min() > 30
    assert np.abs(places).max() < 1
