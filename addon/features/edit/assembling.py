"""Making an edit, and putting a shot at its end."""

from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from ....engine import LifeError
from ...blender import compat, strips
from ...blender.compat import Strip
from ...blender.tags import tags
from ...blender.translations import pgettext_rpt
from ...scene.settings import scene_settings
from . import cards, fitting
from .fitting import EDIT, OURS

USUAL_NAME = "Edit"
_LONGEST_TEXT = 500  # bytes; Blender 4 cuts a text strip short soon after
_PICTURE_CHANNELS = 5  # two shots with their Speed Controls, and a cross-fade
_COPIED = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")


@dataclass(frozen=True)
class Entrance:
    """How a shot begins. Times are in seconds."""

    title: str = ""
    subtitle: str = ""
    hold: float = 2.0  # for which the card is seen alone
    fade: float = 0.5
    sound: str = ""  # the path of a file that starts with the card, or else with the shot


def current_edit() -> Scene | None:
    """The one of ours that was last added to."""
    ours = [scene for scene in bpy.data.scenes if EDIT in tags(scene) and can_be_added_to(scene)]
    return max(ours, key=lambda scene: tags(scene)[EDIT], default=None)


def can_be_added_to(scene: Scene) -> bool:
    """A scene that was made with an edit's settings has its tag too, and may since have become a shot."""
    return scene.is_editable and (strips.is_edit(scene) or not scene.camera)


def check_shot(shot: Scene) -> None:
    if strips.is_edit(shot) or (EDIT in tags(shot) and not shot.camera):
        raise LifeError(
            pgettext_rpt("{name} is an edit itself. Add a scene that shows what its camera sees").format(name=shot.name)
        )
    if not shot.camera:
        raise LifeError(pgettext_rpt("The scene {name} has no camera").format(name=shot.name))


def new_edit(name: str, first_shot: Scene, size: tuple[int, int] | None = None) -> Scene:
    """An empty one with the frame rate of its first shot, and by default with its size."""
    edit = bpy.data.scenes.new(name)
    edit[EDIT], edit.sync_mode, edit.render.filepath = 0, "AUDIO_SYNC", "//frames/"
    for setting in (*_COPIED, "fps", "fps_base", "dither_intensity"):
        setattr(edit.render, setting, getattr(first_shot.render, setting))
    if size:
        edit.render.resolution_x, edit.render.resolution_y, edit.render.resolution_percentage = *size, 100
    scene_settings(edit).quality = scene_settings(first_shot).quality
    return edit


def add_shot(edit: Scene, shot: Scene, entrance: Entrance) -> str | None:
    """After all other pictures. Returns a warning, if there is one."""
    check_shot(shot)
    title, subtitle = entrance.title.strip(), entrance.subtitle.strip()
    if max(len(title.encode()), len(subtitle.encode())) > _LONGEST_TEXT:
        raise LifeError(
            pgettext_rpt("That is too long for a title card: keep each text to {most} letters or fewer").format(
                most=_LONGEST_TEXT
            )
        )
    if entrance.sound:
        _check_sound(entrance.sound)
    fitting.fit(edit)
    fade, hold = (round(seconds * strips.frame_rate(edit)) for seconds in (entrance.fade, entrance.hold))
    before, length, card = _last_picture(edit), fitting.length_in(edit, shot), None
    into_shot = min(fade, length // 2)
    if title or subtitle:
        into_card = _fade_out_of(before, fade)
        span = _next_frames(edit, into_card, into_card + max(1, hold) + into_shot)
        card = cards.add_card(edit, shot, span, title, subtitle)
        card[OURS] = True
        _cross_fade(edit, before, card)
        before = card
    else:
        into_shot = _fade_out_of(before, into_shot)
    strip = _add_scene(edit, shot, _next_frames(edit, into_shot, length))
    _cross_fade(edit, before, fitting.retimed(edit, strip))
    if entrance.sound:
        _add_sound(edit, entrance.sound, strips.frames(card or strip).start)
    if EDIT in tags(edit):
        edit[EDIT] = tags(current_edit() or edit)[EDIT] + 1
    else:
        edit.frame_end = max(edit.frame_end, strips.frames(strip).stop - 1)
    return fitting.fit(edit)


def _last_picture(edit: Scene) -> Strip | None:
    """Of those that end last, the lowest, with any effect on it. Higher ones are overlays."""
    end = fitting.end_of(edit)
    last = [each for each in strips.top_level(edit) if each.type != "SOUND" and strips.frames(each).stop == end]
    shown = [strip for strip in last if not strip.mute and not any(strips.inputs(other) == [strip] for other in last)]
    return min(shown, key=lambda strip: strip.channel, default=None)


def _fade_out_of(before: Strip | None, fade: int) -> int:
    """Half of a strip is left for the fade into it."""
    return min(fade, len(strips.frames(before)) // 2) if before else 0


def _next_frames(edit: Scene, fade: int, length: int) -> range:
    start = fitting.end_of(edit) - fade
    return range(start, start + length)


def _add_scene(edit: Scene, shot: Scene, span: range) -> Strip:
    whole = range(span.start, max(span.stop, span.start + shot.frame_end - shot.frame_start + 1))
    strip = compat.strips(edit).new_scene(shot.name, shot, strips.free_channel(edit, whole), span.start)
    strips.set_length(strip, len(span))
    fitting.adopt_shot(strip)
    return strip


def _cross_fade(edit: Scene, before: Strip | None, after: Strip) -> None:
    if before and (span := strips.overlap(strips.frames(before), strips.frames(after))):
        channel = strips.free_channel(edit, span, max(before.channel, after.channel))
        fade = compat.new_effect(compat.strips(edit), "Cross-fade", "CROSS", channel, span, before, after)
        fade[OURS], fade.blend_type = True, "REPLACE"  # or Blender would render what lies beneath it again


def _check_sound(path: str) -> None:
    if not Path(path).is_file():
        raise LifeError(pgettext_rpt("The sound file {path} does not exist").format(path=path))
    trial = bpy.data.scenes.new("Trial")
    strip = compat.strips(trial).new_sound("Trial", path, 1, 1)  # which takes any file, and gives it one frame
    is_sound = len(strips.frames(strip)) > 1
    bpy.data.batch_remove([trial, strip.sound])
    if not is_sound:
        raise LifeError(pgettext_rpt("{path} is not a sound that Blender can read").format(path=path))


def _add_sound(edit: Scene, path: str, start: int) -> None:
    """Above the channels that pictures take, since a long one would split them. It is packed, to play anywhere."""
    channel = strips.free_channel(edit, range(start, 2**31), _PICTURE_CHANNELS)
    strip = compat.strips(edit).new_sound(Path(path).name, path, channel, start)
    strip[OURS] = True
    strip.sound.pack()
