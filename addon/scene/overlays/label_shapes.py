"""Labels as shapes: a tag for each different text, and a point for each stay of each object."""

from collections.abc import Sequence

import numpy as np

from ....engine.film import shapes
from ....engine.film.labels import Label
from ....engine.film.shapes import Font, Layer, Shape
from ....engine.film.table import Header
from ....engine.lattices import Array
from ...run import Run, placement
from .storage import Piece

HEIGHT = 0.092  # of a tag
_CAPITAL, _WIDEST, _LEADER = 0.043, 1.3, 0.0022
_LARGE = 8  # sites from its middle: an object that may not look like one thing
_NEVER = 1e6  # generations; an object of the first generation is there in a lead-in too


def course(run: Run, label: Label) -> tuple[Array, Array]:
    """In the run's own space, unexploded: where each stay would be in generation 0, and the object's velocity."""
    starts = np.array([stay.start for stay in label.stays], float) - run.origin
    return placement.moved(starts, run.to_local), placement.as_array(run.to_local)[:3, :3] @ _velocity(run, label)


def layer_course(run: Run, label: Label) -> tuple[Array, float]:
    """The same across the layers, counted from the one that Explode leaves in place."""
    axis = run.input("Axis")
    starts = np.array([stay.start[axis] for stay in label.stays], float) - run.origin[axis]
    return starts - run.table.index[Header.LOW + axis], float(_velocity(run, label)[axis])


def layer_step(run: Run) -> Array:
    """From one layer to the next, in the run's own space."""
    return placement.as_array(run.to_local)[:3, run.input("Axis")]


def _velocity(run: Run, label: Label) -> Array:
    velocity: Array = label.velocity + np.array([0, 0, bool(run.input("Stack"))], float)
    return velocity


def drawn(font: Font, run: Run, labelled: Sequence[tuple[Label, str]]) -> list[Shape]:
    """The earlier a label is, the less it gives way to others."""
    texts = list(dict.fromkeys(words for _, words in labelled))
    tags = [_tag(font, words) for words in texts]
    faces = [shape.marked(piece=Piece.TEXTS, text=number) for number, tag in enumerate(tags) for shape in tag]
    stays, kins = [], dict[tuple[str, str], int]()
    for label, words in labelled:
        number = texts.index(words)
        half = np.array([[tags[number][0].width, HEIGHT / 2, 0]], float)
        kin = kins.setdefault((words, label.species.code), len(kins))
        stays.append(_stays(run, label).marked(piece=Piece.STAYS, text=number, half=half, kin=kin))
    return faces + stays


def _tag(font: Font, words: str) -> list[Shape]:
    """Points with a `tail` of 1 go to the object. Those with a `span` then open into a bracket, over a large one."""
    letters = shapes.text(font, words, _CAPITAL, widest=_WIDEST)
    sides = [(-_LEADER, 0), (_LEADER, 0), (_LEADER, 0), (-_LEADER, 0)]
    return [
        *shapes.panel(0, 0, letters.width + 0.07, HEIGHT, 0.024),
        shapes.aligned(letters, 0, -letters.points[:, 1].max(initial=0) * 0.46, 0.5),
        shapes.polygon(sides, "ink", Layer.LEADER).marked(tail=np.array([1, 1, 0, 0], float)),
        shapes.disc(0, 0, 0.009, "ink", Layer.LEADER).marked(tail=1),
        *_bracket(),
    ]


def _bracket() -> list[Shape]:
    square = 0, 0, 2 * _LEADER, 2 * _LEADER, 0, "ink", Layer.LEADER
    right, low = np.array([1, -1, -1, 1], float), np.array([0, 0, -1, -1], float)  # for each corner of a box
    spans = (right, 0 * low), (0 * low - 1, low), (0 * low + 1, low)
    return [shapes.box(*square).marked(tail=1, span=np.column_stack([x, y, 0 * x])) for x, y in spans]


def _stays(run: Run, label: Label) -> Shape:
    (starts, velocity), end = course(run, label), run.table.generations
    first, last = np.array([stay[:2] for stay in label.stays], float).T
    x, y, z = (placement.as_array(run.to_local)[:3, :3] * label.reach).T[:, None]
    layers, climb = layer_course(run, label)
    return shapes.bare_points(len(starts)).marked(
        layer=layers,
        climb=climb,
        layer_step=layer_step(run)[None],
        parting=np.eye(3)[None, run.input("Axis")] * (1 - 0.5 / label.reach.clip(0.5)),  # gaps grow, and cells do not
        start=starts,
        velocity=velocity[None],
        reach_x=x,
        reach_y=y,
        reach_z=z,
        is_large=label.reach.max() >= _LARGE,
        since=np.where(first > 0, first - 0.5, -_NEVER),
        until=np.where(last < end, last + 0.5, _NEVER),
        easing=np.maximum(np.minimum(end / 50, (last - first) / 6), 0.5),  # generations: about four frames
    )
