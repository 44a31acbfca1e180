"""Keeps an edit in step with its shots: their lengths, frame rates, sizes and views.

Each strip that we made has a record of what we last gave it. A shot that the user has trimmed keeps its length, and one
that they have scaled keeps its share of the picture.
"""

from bpy.types import Scene

from ...blender import compat, ownership, strips
from ...blender.compat import Strip
from ...blender.context import required
from ...blender.tags import tags
from ...blender.translations import pgettext_rpt
from . import views

EDIT = "life3d_edit"  # on a scene that we made
OURS, _LENGTH, _SCALE = "life3d_strip", "life3d_length", "life3d_scale"
_END = "frame end"


def adopt_shot(strip: Strip) -> None:
    strip[OURS], strip[_LENGTH], strip[_SCALE] = True, len(strips.frames(strip)), 1.0


def shot_strips(edit: Scene) -> list[Strip]:
    """Those that we added, in order."""
    return [strip for strip in strips.top_level(edit) if _LENGTH in strip and views.shot_of(strip)]


def length_in(edit: Scene, shot: Scene) -> int:
    """The frames of the edit that take as long as the shot."""
    return max(1, round((shot.frame_end - shot.frame_start + 1) * strips.frame_rate(edit) / strips.frame_rate(shot)))


def outdated(edit: Scene) -> list[Strip]:
    """The untrimmed strips whose shots now have another length."""
    untrimmed = [strip for strip in shot_strips(edit) if len(strips.frames(strip)) == strip[_LENGTH]]
    return [strip for strip in untrimmed if _wanted_length(edit, strip) != strip[_LENGTH]]


def fit(edit: Scene, moving_all: bool = False) -> str | None:
    """A new length that would move strips of the user's waits for `moving_all`. Returns a warning, if there is one."""
    if not (shots := shot_strips(edit)):
        return None
    if EDIT in tags(edit):
        views.choose(edit, [required(views.shot_of(strip)) for strip in shots])
    unlike = [strip.name for strip in shots if not views.match(edit, strip)]
    for strip in shots:
        _fit_size(edit, strip)
    for strip in outdated(edit):
        if moving_all or all(OURS in later for later in _following(edit, strip)):
            _fit_length(edit, strip)
    if EDIT in tags(edit) and ownership.claim(edit, _END, edit.frame_end, last := end_of(edit) - 1):
        edit.frame_end = last
    if unlike:
        warning = pgettext_rpt("{name} will look different in the edit. Give the two the same Color Management")
        return warning.format(name=unlike[0])
    return None


def end_of(edit: Scene) -> int:
    """The frame after the last picture. Music may go on beyond it."""
    ends = [strips.frames(strip).stop for strip in strips.top_level(edit) if strip.type != "SOUND"]
    return max(ends, default=edit.frame_start)


def retimed(edit: Scene, strip: Strip) -> Strip:
    """The strip that shows a shot at its own speed: a Speed Control over it, if the frame rates differ."""
    factor = strips.frame_rate(required(views.shot_of(strip))) / strips.frame_rate(edit)
    speeds = (other for other in strips.top_level(edit) if other.type == "SPEED" and strips.inputs(other) == [strip])
    speed = next(speeds, None) or (_add_speed(edit, strip) if factor != 1 else None)
    if speed and OURS in speed:
        speed.speed_factor = factor
    return speed or strip


def _add_speed(edit: Scene, strip: Strip) -> Strip:
    span = strips.frames(strip)
    channel = strips.free_channel(edit, span, strip.channel)
    speed = compat.new_effect(compat.strips(edit), "Frame Rate", "SPEED", channel, span, strip)
    speed[OURS], speed.blend_type, speed.speed_control = True, "REPLACE", "MULTIPLY"
    for fade in strips.top_level(edit):
        if OURS in fade and fade.type == "CROSS" and strip in (shown := strips.inputs(fade)):
            setattr(fade, f"input_{shown.index(strip) + 1}", speed)
            fade.channel = strips.free_channel(edit, strips.frames(fade), max(channel, fade.channel))
    return speed


def _wanted_length(edit: Scene, strip: Strip) -> int:
    """A shot that has become shorter than its cross-fades holds its last frame."""
    fades = [other for other in strips.top_level(edit) if OURS in other and other.type == "CROSS"]
    fading = sum(len(strips.overlap(strips.frames(fade), strips.frames(strip))) for fade in fades)
    return max(length_in(edit, required(views.shot_of(strip))), fading)


def _following(edit: Scene, strip: Strip) -> list[Strip]:
    """What starts after it does, and lasts beyond its end. Effects follow their inputs by themselves."""
    span, others = strips.frames(strip), [other for other in strips.top_level(edit) if not strips.inputs(other)]
    return [other for other in others if (its := strips.frames(other)).start > span.start and its.stop > span.stop]


def _fit_length(edit: Scene, strip: Strip) -> None:
    length, following = _wanted_length(edit, strip), _following(edit, strip)
    growth, channels = length - strip[_LENGTH], [(each, each.channel) for each in strips.top_level(edit)]
    for later in reversed(following) if growth > 0 else ():
        strips.move(later, growth)
    strips.reload(strip)
    strips.set_length(strip, length)
    for later in following if growth < 0 else ():
        strips.move(later, growth)
    for each, channel in channels:  # Blender lifts strips that overlap for a moment
        each.channel = channel
    strip[_LENGTH] = length
    retimed(edit, strip)


def _fit_size(edit: Scene, strip: Strip) -> None:
    """Show the whole shot, as large as it goes."""
    width, height = strips.pixels(required(views.shot_of(strip)))
    scale = min(edit.render.resolution_x / width, edit.render.resolution_y / height)
    if inner := views.carried(strip):  # a carrier has the edit's size
        inner.transform.scale_x = inner.transform.scale_y = scale
        scale = 1.0
    if scale != strip[_SCALE]:
        strip.transform.scale_x *= scale / strip[_SCALE]
        strip.transform.scale_y *= scale / strip[_SCALE]
        strip[_SCALE] = scale
