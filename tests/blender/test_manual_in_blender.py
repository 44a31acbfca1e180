import re
import subprocess
from pathlib import Path

import bpy
import numpy as np
import own_nodes
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.hints import CHOICES

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    pytest.param(block, id=page.name)
    for page in sorted(DOCS.rglob("*.md"))
    for block in re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    if "bpy.ops" in block
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_manuals_scripts_make_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert any(block.life3d.format for block in bpy.data.objects)


@pytest.mark.skipif(not bpy.app.binary_path, reason="The bpy module has no command line")
def test_blender_offers_the_life3d_command(tmp_path):
    command = [bpy.app.binary_path, "--command", "life3d", "render", "figure-10", "--blend", tmp_path / "scene.blend"]
    subprocess.run(command, check=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert len(bpy.data.scenes) == 1 and bpy.context.scene.life3d.staged


def test_the_recipe_for_own_nodes_sizes_cells_by_age():
    run = seen.add(own_nodes.PRESET, generations=8)
    tree = own_nodes.add_to(run)
    page = (DOCS / "guide" / "nodes.md").read_text("utf-8")
    named = [node.bl_label for node in tree.nodes] + [f"{name} to {value}" for name, value in own_nodes.RANGE.items()]
    named += [presets.load(own_nodes.PRESET).title, f"type `{own_nodes.ATTRIBUTE}`"]
    assert [words for words in named if words not in page] == []

    assert bpy.ops.life3d.simulate() == {"FINISHED"}  # which must keep the modifier
    timing.go_to(Run(run), bpy.context.scene, 8)
    places, scales = seen.instances(run)
    generations = [set(seen.expected(run, generation)) for generation in range(9)]  # no cell of this rule dies
    sites = [tuple(site) for site in (np.round(places).astype(int) + Run(run).origin).tolist()]
    ages = [sum(site in cells for cells in generations) - 1 for site in sites]
    assert set(sites) == generations[8] and set(ages) == set(range(9))
    limits = list(own_nodes.RANGE.values())
    assert scales == pytest.approx(Run(run).input("Size") * np.interp(ages, limits[:2], limits[2:]), abs=1e-4)
    assert list(map(seen.attribute(run, own_nodes.ATTRIBUTE).get, sites)) == ages  # through Instances to Points


def test_every_panel_and_look_has_its_picture_in_the_guide():
    """A heading that only holds other panels needs none. tools/gallery.py makes them."""
    ours = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LIFE3D_PT_")]
    panels = {panel.__name__.removeprefix("LIFE3D_PT_") for panel in ours if panel.bl_region_type == "UI"}
    wanted = {f"panel-{name}" for name in panels - {"make", "find"}} | {f"look-{look}" for look in CHOICES["look"]}
    guide = " ".join(page.read_text("utf-8") for page in (DOCS / "guide").glob("*.md"))
    assert set(re.findall(r"/images/((?:panel|look)-\w+)\.webp", guide)) == wanted
