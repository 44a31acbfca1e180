"""What a film is made of: a lone scene, or an edit with the scenes of its strips, however deeply they are nested."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

import bpy
from bpy.types import Scene

from ...engine import LifeError
from ..blender import compat, strips
from ..blender.compat import Strip
from ..blender.translations import pgettext_rpt


def sequencers(scene: Scene) -> list[Scene]:
    """The scene, and every other whose strips it plays."""
    found = [scene]
    for each in found:  # it grows meanwhile
        for strip in strips.playing(each):
            if strip.type == "SCENE" and strip.scene_input == "SEQUENCER" and strip.scene and strip.scene not in found:
                found.append(strip.scene)
    return found


def all_strips(scene: Scene) -> Iterator[Strip]:
    return (strip for each in sequencers(scene) for strip in strips.playing(each))


def shots(scene: Scene) -> list[Scene]:
    """The scenes that an engine renders for this one's film."""
    return list(dict.fromkeys(strip.scene for strip in _shot_strips(scene))) if strips.is_edit(scene) else [scene]


def _shot_strips(scene: Scene) -> list[Strip]:
    return [each for each in all_strips(scene) if each.type == "SCENE" and each.scene_input == "CAMERA" and each.scene]


def check(scene: Scene, with_sound: bool) -> None:
    """Refuse what Blender would leave blank or silent without a word."""
    if not (is_edit := strips.is_edit(scene)) and not scene.camera:
        raise LifeError("The scene has no camera")
    for strip in all_strips(scene):
        is_needed = with_sound if strip.type == "SOUND" else is_edit
        if is_needed and strips.overlap(strips.frames(strip), _frames_played(strip.id_data, scene)):
            _check_strip(strip)


def _frames_played(holder: Scene, film: Scene) -> range:
    return range(film.frame_start, film.frame_end + 1) if holder == film else range(-(2**31), 2**31)


def _check_strip(strip: Strip) -> None:
    if strip.type == "SCENE":
        if not strip.scene:
            raise LifeError(
                pgettext_rpt("The scene of the strip {name} was deleted. Delete or mute that strip").format(
                    name=strip.name
                )
            )
        if strip.scene_input == "CAMERA" and not strip.scene_camera and not strip.scene.camera:
            raise LifeError(pgettext_rpt("The scene {name} has no camera").format(name=strip.scene.name))
    elif (file := _file_of(strip)) and not file.exists():
        raise LifeError(
            pgettext_rpt("The strip {name} needs {file}, which does not exist").format(name=strip.name, file=file)
        )


def _file_of(strip: Strip) -> Path | None:
    """Of an image sequence, the first."""
    match strip.type:
        case "MOVIE":
            return Path(bpy.path.abspath(strip.filepath, library=strip.id_data.library))
        case "IMAGE":
            return Path(bpy.path.abspath(strip.directory, library=strip.id_data.library), strip.elements[0].filename)
        case "SOUND" if strip.sound and not strip.sound.packed_file:
            return Path(bpy.path.abspath(strip.sound.filepath, library=strip.sound.library))
    return None


def scale(edit: Scene, factor: float) -> None:
    """By the percentage, since only that scales the strips too."""
    for each in sequencers(edit):
        each.render.resolution_percentage = ceil(each.render.resolution_percentage * factor)


def shrink_shots(edit: Scene) -> None:
    """Render no shot with more pixels than the edit shows of it, and enlarge its strips to make up for that."""
    shot_strips, nested = _shot_strips(edit), sequencers(edit)
    for shot in shots(edit):
        own = [strip for strip in shot_strips if strip.scene == shot]
        if shot not in nested and all(map(_can_be_rescaled, own)):
            largest = max(max(abs(strip.transform.scale_x), abs(strip.transform.scale_y)) for strip in own)
            share, before = min(1, largest * edit.render.resolution_percentage / 100), strips.pixels(shot)
            shot.render.resolution_percentage = max(1, ceil(shot.render.resolution_percentage * share - 1e-3))
            after = strips.pixels(shot)
            for strip in own:
                strip.transform.scale_x *= before[0] / after[0]
                strip.transform.scale_y *= before[1] / after[1]


def _can_be_rescaled(strip: Strip) -> bool:
    """A crop and a pivot are measured in the shot's pixels, and keyframes would undo the new scale."""
    data, crop, path = strip.id_data.animation_data, strip.crop, strip.path_from_id()
    curves = [*compat.fcurves(data), *(data.drivers if data else ())]
    is_keyed = any(curve.data_path.startswith((f"{path}.transform", f"{path}.crop")) for curve in curves)
    is_cropped = any((crop.min_x, crop.max_x, crop.min_y, crop.max_y))
    return not is_keyed and not is_cropped and strip.transform.origin[:] == (0.5, 0.5)
