"""The list of a scene's labels, which holds the user's own texts, and the empties that go with the objects."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import FCurve, Object, Scene

from ....engine.film.labels import Label, labels_job
from ....engine.jobs import finish
from ...blender import compat
from ...blender.context import required
from ...blender.tags import tags
from ...blender.updates import without_updates
from ...run import Run, storage
from ..settings import LabelRow, scene_settings
from .label_shapes import course, layer_course, layer_step

_KEY, _PLACE, _LAYER = "life3d_label", "life3d_label_place", "life3d_layer"  # on an empty
_HAS_EMPTIES = "life3d_has_empties"  # on a run
PRESENT = "present"  # its custom property, which is 1 while its object is there


def labels_of(run: Run, found: list[Label] | None = None) -> list[Label]:
    """They are looked for once for each simulation, unless they have been `found` already."""
    return storage.cached(
        run.settings, "labels", lambda: finish(labels_job(run.scenario, run.table)) if found is None else found
    )


def _places(labels: Sequence[Label]) -> dict[str, str]:
    """By key, which of its species each is, in the order in which they appear."""
    counts, places = Counter[str](), {}
    for label in sorted(labels, key=lambda label: (label.stays[0].first, label.stays[0].start.tolist())):
        counts[label.species.code] += 1
        places[label.key] = f"{label.species.code} {counts[label.species.code]}"
    return places


def _heirs(earlier: Sequence[tuple[str, str]], labels: Sequence[Label]) -> list[Label | None]:
    """For each key and place of an earlier simulation, the object on that path, or else the one in that place."""
    places, free = _places(labels), {label.key: label for label in labels}
    same = [free.pop(key, None) for key, _ in earlier]
    by_place = {places[key]: label for key, label in free.items()}
    return [label or by_place.pop(place, None) for label, (_, place) in zip(same, earlier, strict=True)]


def relist(scene: Scene, labels: Sequence[Label]) -> None:
    """A text of the user's whose object is gone stays at the list's end, unseen, in case the object comes back."""
    rows, places = scene_settings(scene).label_rows, _places(labels)
    edited = [(row.key, row.place, row.text, row.name) for row in rows if row.text != row.name]
    heirs = _heirs([(key, place) for key, place, *_ in edited], labels)
    texts = {heir.key: text for heir, (_, _, text, _) in zip(heirs, edited, strict=True) if heir}
    rows.clear()
    with without_updates():
        for label in sorted(labels, key=lambda label: (label.stays[0].first, label.name, places[label.key])):
            row = rows.add()
            row.key, row.place, row.name = label.key, places[label.key], label.name
            row.text, row.first, row.last = texts.get(label.key, label.name), label.stays[0].first, label.stays[-1].last
        for heir, values in zip(heirs, edited, strict=True):
            if not heir:
                row = rows.add()
                (row.key, row.place, row.text, row.name), row.first = values, -1


def listed(scene: Scene) -> list[LabelRow]:
    """Those whose object is in the run."""
    return [row for row in scene_settings(scene).label_rows if row.first >= 0]


def labelled(scene: Scene, labels: Sequence[Label]) -> list[tuple[Label, str]]:
    """Each that has a text, with that text. Those that the user has named come first."""
    texts = {row.key: row.text for row in listed(scene)}
    pairs = [(label, texts.get(label.key, label.name)) for label in labels]
    return sorted((pair for pair in pairs if pair[1].strip()), key=lambda pair: pair[1] == pair[0].name)


def empties_of(run: Run) -> list[Object]:
    children = run.object.children if _HAS_EMPTIES in tags(run.object) else ()  # finding them reads the whole file
    return [child for child in children if _KEY in tags(child) and child.is_editable]


def add_empties(scene: Scene, run: Run, labels: Sequence[Label]) -> None:
    """One for each object that has none."""
    taken, texts = {empty[_KEY] for empty in empties_of(run)}, {row.key: row.text for row in listed(scene)}
    for label in labels:
        if label.key not in taken:
            run.object[_HAS_EMPTIES] = True
            empty = bpy.data.objects.new(texts.get(label.key, "").strip() or label.name, None)
            empty.parent, empty.empty_display_size = run.object, float(label.reach.max())
            empty[_KEY], empty[_PLACE], empty[PRESENT] = label.key, "", 0.0
            run.object.users_collection[0].objects.link(empty)
    steer_empties(run, labels)


def steer_empties(run: Run, labels: Sequence[Label]) -> None:
    """An empty whose object is gone stays where it is, since something may be following it."""
    empties, places = empties_of(run), _places(labels)
    earlier = list(dict.fromkeys((empty[_KEY], empty[_PLACE]) for empty in empties))  # duplicates go together
    heirs = dict(zip(earlier, _heirs(earlier, labels), strict=True))
    for empty in empties:
        if not (label := heirs[empty[_KEY], empty[_PLACE]]):
            for axis in range(3):
                empty.driver_remove("location", axis)
            _drive(empty, run, f'["{PRESENT}"]', -1, [(0, 0)])
            continue
        empty[_KEY], empty[_PLACE] = label.key, places[label.key]
        empty.matrix_parent_inverse.identity()
        (starts, velocity), end = course(run, label), run.table.generations
        times = [(stay.first or -end, stay.last) for stay in label.stays]  # from before 0, for a lead-in
        for axis in range(3):
            ends = zip(starts[:, axis], times, strict=True)
            _drive(empty, run, "location", axis, [(t, at + velocity[axis] * t) for at, both in ends for t in both])
        if run.has_input("Explode"):
            layers, climb = layer_course(run, label)
            _go_with_layer(
                empty, run, [(t, at + climb * t) for at, both in zip(layers, times, strict=True) for t in both]
            )
        changes = [change for first, last in times for change in ((first - 0.5, 1), (last + 0.5, 0))]
        # Of two changes at once, as at a torus's seam, the later holds.
        _drive(empty, run, f'["{PRESENT}"]', -1, [(-end - 1, 0), *dict(changes).items()], "CONSTANT")


def _go_with_layer(empty: Object, run: Run, layers: Sequence[tuple[float, float]]) -> None:
    """As far as Explode takes that. The expression is of the simple kind, which is no script."""
    empty[_LAYER] = 0.0
    _drive(empty, run, f'["{_LAYER}"]', -1, layers)
    for axis, step in enumerate(layer_step(run)):
        driver = required(follow_input(empty, "delta_location", axis, run, "Explode").driver)
        gap, layer = driver.variables[0], driver.variables.new()
        gap.name, layer.name = "gap", "layer"
        layer.targets[0].id, layer.targets[0].data_path = empty, f'["{_LAYER}"]'
        driver.type, driver.expression = "SCRIPTED", f"gap * layer * {step:.7f}"


def _drive(
    empty: Object, run: Run, path: str, index: int, keys: Sequence[tuple[float, float]], easing: Any = "LINEAR"
) -> None:
    """By a curve over the run's generation."""
    fcurve = follow_input(empty, path, index, run, "Generation")
    fcurve.keyframe_points.add(len(keys))
    for point, (generation, value) in zip(fcurve.keyframe_points, keys, strict=True):
        point.co.x, point.co.y, point.interpolation = generation, value, easing
    fcurve.extrapolation = "CONSTANT"
    fcurve.update()


def follow_input(block: Object, path: str, index: int, run: Run, name: str) -> FCurve:
    """Drive a property by an input of the run's modifier. The driver runs no script."""
    block.driver_remove(path, index)
    fcurve = required(block.animation_data_create()).drivers.new(path, index=max(index, 0))
    fcurve.keyframe_points.clear()
    driver = required(fcurve.driver)
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = run.object, compat.input_path(required(run.modifier), name)
    return fcurve
