import re
import subprocess
from pathlib import Path

import bpy
import pytest

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    pytest.param(block, id=page.name)
    for page in sorted(DOCS.glob("*.md"))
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
