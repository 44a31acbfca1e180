"""Smooths a draft's edges at half the cost, where OpenGL runs on the CPU.

For five samples, Workbench draws the scene five times, blends each into the picture, and then searches that for edges.
A graphics card hardly notices. Without one it is quicker to draw once, twice as wide and twice as high, and to scale
that down. The large picture leaves Blender as an uncompressed EXR, since Python cannot read a render's pixels.
"""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, Scene

from ...engine import LifeError
from ...engine.lattices import Array
from ..blender import arrays, compat, strips
from ..blender.context import required

_MOST_PIXELS = 1920 * 1080  # of the film; a larger one would need too much memory
_NEAR = 4  # the weight of a pixel's own two samples in a row, against 1 for each of the next two
# An ordered dither, from -1/2 to 1/2. A PNG takes longer over noise.
_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float64) - 7.5) / 16


def suits(scene: Scene) -> bool:
    """Not if anything is measured in pixels or needs Workbench's samples, nor with an alpha channel to keep."""
    render, display = scene.render, required(scene.display)
    shading, (width, height) = required(display.shading), strips.pixels(scene)
    cameras = [block.data for block in scene.objects if block.type == "CAMERA"] + [required(scene.camera).data]
    obstacles = (
        render.use_compositing and compat.compositor(scene),
        render.use_stamp or render.use_border or render.use_freestyle or render.film_transparent,
        shading.show_cavity or shading.show_object_outline,
        shading.use_dof and any(isinstance(each, bpy.types.Camera) and required(each.dof).use_dof for each in cameras),
        any(block.type == "GREASEPENCIL" for block in scene.objects),
        scene.animation_data,  # such as of its exposure, which a copy of the scene would not follow
    )
    return display.render_aa == "5" and width * height <= _MOST_PIXELS and not any(obstacles)


class Supersampler:
    """Making one changes the scene's size and format. `scratch` is a file that it may write."""

    def __init__(self, scene: Scene, scratch: Path) -> None:
        render, (width, height) = scene.render, strips.pixels(scene)
        render.resolution_x, render.resolution_y, render.resolution_percentage = 2 * width, 2 * height, 100
        required(scene.display).render_aa = "OFF"
        self._scratch, self._scene, self._as_it_was = scratch, scene, scene.copy()
        compat.set_file_format(scene, "OPEN_EXR")
        settings = render.image_settings
        settings.color_management = "FOLLOW_SCENE"
        settings.exr_codec, settings.color_depth, settings.color_mode = "NONE", "32", "RGB"
        self._image = bpy.data.images.new("Frame", width, height, float_buffer=True)
        self._rows = np.empty((2 * height, 2 + 3 * 2 * width), np.float32)
        self._pixels = np.ones((height, width, 4), np.float32)
        # Blender dithers only its own renders. A step in the root of a colour is about a step on the screen.
        pattern = np.tile(_BAYER, (height // 4 + 1, width // 4 + 1))[:height, None, :width]
        self._dither = (pattern * render.dither_intensity / 255).astype(np.float32)

    def save(self, result: Image, path: Path) -> None:
        """At the scene's own size and in its own format. It averages roots, or a flash would outshine its edge."""
        large = self._read(result)
        roots = halved(np.sqrt(np.abs(large, out=large), out=large)) + self._dither
        for channel in range(3):
            np.square(roots[::-1, 2 - channel], out=self._pixels[..., channel])
        arrays.write_pixels(self._image, self._pixels)
        self._image.save_render(str(path), scene=self._as_it_was)

    def _read(self, result: Image) -> Array:
        """[row from the top, BGR, column]. The file ends in its rows, each after its number and its size."""
        result.save_render(str(self._scratch), scene=self._scene)
        with self._scratch.open("rb") as file:
            file.seek(max(0, self._scratch.stat().st_size - self._rows.nbytes))
            file.readinto(self._rows.data)
        self._scratch.unlink()
        if not np.array_equal(self._rows[:, 0].view(np.int32), np.arange(len(self._rows), dtype=np.int32)):
            raise LifeError("A frame could not be written. Is the disk full?")
        return self._rows[:, 2:].reshape(len(self._rows), 3, -1)


def halved(picture: Array) -> Array:
    """Along its first axis and its last, by a filter four samples wide."""
    return _halved_rows(_halved_rows(picture).T).T * np.float32((2 * _NEAR + 2) ** -2)


def _halved_rows(picture: Array) -> Array:
    """Weighted sums. The first row and the last stand in for those beyond them."""
    even, odd = picture[::2], picture[1::2]
    sums: Array = even + odd
    sums *= _NEAR
    sums[1:] += odd[:-1]
    sums[:-1] += even[1:]
    sums[0] += even[0]
    sums[-1] += odd[-1]
    return sums
