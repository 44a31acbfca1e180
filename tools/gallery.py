"""Render the pictures of docs/gallery.md, and the presets' thumbnails. It needs ffmpeg.

Only missing pictures are rendered, since history keeps every version. `--all` renders them all again.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ROOT
from environment import blender_for, python_with, with_blender
from installed import profile, python

_PICTURE = re.compile(r"!\[[^]]*\]\((images/[^)]+)\)<br>`life3d ((?:render|spell) [^`]+)`")
_EVERY_SHOT = """
edit = bpy.data.scenes["Edit"]
edit.frame_start, edit.frame_step = 150, 176
bpy.ops.life3d.render(scene="Edit", filepath={film!r}, quality="draft")
"""


def pictures(program: str, blender: str, everything: bool) -> None:
    """Each picture on the page is followed by the command that makes it."""
    for image, command in _PICTURE.findall((ROOT / "docs" / "gallery.md").read_text("utf-8")):
        if everything or not (ROOT / "docs" / image).exists():
            arguments = shlex.split(command)
            moving = arguments[-1].endswith(".mp4")
            # A draft's edges are rough, so it is rendered large and scaled down.
            size = "1024x576" if "--quality" not in arguments else "512x288" if moving else "640x360"
            with TemporaryDirectory() as folder:
                render = [program, "-m", "life3d", *arguments, "--size", size]
                subprocess.run(render, cwd=folder, env=with_blender(blender), check=True)
                source = ["-i", Path(folder, arguments[-1]), *(["-vf", "scale=512:-1"] if moving else [])]
                encoding = ["-c:v", "libwebp", "-loop", "0", "-quality", "80" if moving else "88"]
                subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *encoding, ROOT / "docs" / image], check=True)


def screenshot(program: str, blender: str, everything: bool) -> None:
    """The README's picture of the sidebar, from the test that clicks it."""
    image = ROOT / "docs" / "images" / "sidebar.webp"
    if everything or not image.exists():
        with TemporaryDirectory() as folder:
            test = [program, "-m", "pytest", "-q", "tests/window/test_first_video.py"]
            subprocess.run(test, cwd=ROOT, env=with_blender(blender) | {"SCREENSHOTS": folder}, check=True)
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", Path(folder, "sidebar.png"), image], check=True)


def lesson(program: str, blender: str, everything: bool) -> None:
    """Six frames of the film whose script is in docs/explaining.md."""
    image = ROOT / "docs" / "images" / "lesson.webp"
    if everything or not image.exists():
        (script,) = re.findall(
            r"(?s)```python\n(import bpy.*?)```", (ROOT / "docs" / "explaining.md").read_text("utf-8")
        )
        with TemporaryDirectory() as folder, profile(blender or program, not blender) as environment:
            code = script + _EVERY_SHOT.format(film=(film := str(Path(folder, "lesson.mp4"))))
            subprocess.run(python(blender or program, not blender, code), env=environment, check=True)
            sheet = ["-vf", "scale=640:-1,tile=2x3:padding=4", "-frames:v", "1", "-quality", "88"]
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", film, *sheet, image], check=True)


def thumbnails(program: str, blender: str, everything: bool) -> None:
    script, folder = str(ROOT / "tools" / "thumbnails.py"), str(ROOT / "presets" / "thumbnails")
    code = f"import runpy; runpy.run_path({script!r})['render']({folder!r}, {not everything})"
    with profile(blender or program, not blender) as environment:
        subprocess.run(python(blender or program, not blender, code), env=environment, check=True)


if __name__ == "__main__":
    venv = python_with(ROOT / ".venv", "--editable", ".[test]")
    for make in (thumbnails, pictures, lesson, screenshot):
        make(venv, blender_for(venv), "--all" in sys.argv[1:])
