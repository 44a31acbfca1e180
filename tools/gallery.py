"""Make the manual's pictures and the presets' thumbnails. It needs ffmpeg, and for screenshots what tests/window needs.

History keeps every version of a picture, so by default only those that are missing are made. Name jobs to make
all of theirs again, as in `python tools/gallery.py screenshots`. They are thumbnails, gallery, lesson, sheets
and screenshots.
"""

import re
import shlex
import subprocess
import sys
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ROOT
from environment import blender_for, python_with, with_blender
from installed import profile, python

IMAGES = ROOT / "docs" / "images"
_PICTURE = re.compile(r"!\[[^]]*\]\((images/[^)]+)\)<br>`life3d ((?:render|spell) [^`]+)`")
_LESSON = re.compile(r"(?s)## A lesson film.*?```python\n(.*?)```")
_EVERY_SHOT = """
edit = bpy.data.scenes["Edit"]
edit.frame_start, edit.frame_step = 150, 176
bpy.ops.life3d.render(scene="Edit", filepath={film!r}, quality="draft")
"""


def gallery(program: str, blender: str, everything: bool) -> None:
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


def lesson(program: str, blender: str, everything: bool) -> None:
    """Six frames of the film whose script is in docs/reference/scripting.md."""
    image = IMAGES / "lesson.webp"
    if everything or not image.exists():
        (script,) = _LESSON.findall((ROOT / "docs" / "reference" / "scripting.md").read_text("utf-8"))
        with TemporaryDirectory() as folder, profile(blender or program, not blender) as environment:
            code = script + _EVERY_SHOT.format(film=(film := str(Path(folder, "lesson.mp4"))))
            subprocess.run(python(blender or program, not blender, code), env=environment, check=True)
            sheet = ["-vf", "scale=640:-1,tile=2x3:padding=4", "-frames:v", "1", "-quality", "88"]
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", film, *sheet, image], check=True)


def _render_with(script: str, program: str, blender: str, *arguments: object) -> None:
    """Call the `render` of one of these tools, inside Blender."""
    code = f"import sys; sys.path.insert(0, {str(ROOT / 'tools')!r}); import {script}; {script}.render{arguments!r}"
    with profile(blender or program, not blender) as environment:
        subprocess.run(python(blender or program, not blender, code), env=environment, check=True)


def thumbnails(program: str, blender: str, everything: bool) -> None:
    _render_with("thumbnails", program, blender, str(ROOT / "presets" / "thumbnails"), not everything)


def sheets(program: str, blender: str, everything: bool) -> None:
    """The guide's pictures of looks, shapes and colours, each of labelled tiles."""
    with TemporaryDirectory() as folder:
        _render_with("sheets", program, blender, folder, [] if everything else [at.stem for at in IMAGES.iterdir()])
        for sheet in Path(folder).iterdir():
            count = len(list(sheet.iterdir()))
            columns = 3 if count in (6, 9) else min(count, 4)
            tiling = ["-vf", f"tile={columns}x{ceil(count / columns)}", "-frames:v", "1", "-quality", "85"]
            image = IMAGES / f"{sheet.name}.webp"
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", sheet / "%d.png", *tiling, image], check=True)


def screenshots(program: str, blender: str, everything: bool) -> None:
    script = [program, ROOT / "tools" / "screenshots.py", blender, IMAGES]
    subprocess.run([*script, *([] if everything else ["--missing"])], check=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (thumbnails, gallery, lesson, sheets, screenshots)}
    named = sys.argv[1:]
    if not set(named) <= set(jobs):
        sys.exit(__doc__)
    venv = python_with(ROOT / ".venv", "--editable", ".[test]")
    for name in named or jobs:
        jobs[name](venv, blender_for(venv), bool(named))
