"""Random soups."""

import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.engine import FCC, Pattern, Torus, soup


def test_the_soup_maker():
    chosen = bpy.context.window_manager.life3d_soup
    bpy.ops.life3d.soup()
    assert Run(seen.active()).table.history.populations[10] > 500
    chosen.rule, chosen.size, chosen.space, chosen.generations = "FCC 3333", (9, 9, 7), "torus", 3
    chosen.automatic, chosen.density, chosen.symmetry, chosen.stirring, chosen.seed = False, 5, "xy", 2, 7
    bpy.ops.life3d.soup(staged=True)
    run = seen.active()
    assert seen.cells(run, 0) == soup((9, 9, 7), 0.05, 7, FCC, "xy", 2) != Pattern()
    assert Run(run).scenario.world.space == Torus(10, 10, 8)
    chosen.rule = "walrus"
    with pytest.raises(RuntimeError, match="walrus"):
        bpy.ops.life3d.soup()
