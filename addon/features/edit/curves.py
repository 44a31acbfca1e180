"""The colour curves of a view as plain values, which can be compared and given to another view or to a node."""

from typing import Any, NamedTuple

_SETTINGS = ("tone", "extend", "use_clip", "clip_min_x", "clip_min_y", "clip_max_x", "clip_max_y")

Point = tuple[float, float, str]  # with the type of its handle
_LINE = (0.0, 0.0, "AUTO"), (1.0, 1.0, "AUTO")


class Curves(NamedTuple):
    black_level: tuple[float, ...]
    white_level: tuple[float, ...]
    settings: tuple[object, ...]
    channels: tuple[tuple[Point, ...], ...]

    @staticmethod
    def of(mapping: Any) -> "Curves":
        channels = (tuple((*point.location, point.handle_type) for point in each.points) for each in mapping.curves)
        settings = tuple(getattr(mapping, name) for name in _SETTINGS)
        return Curves(mapping.black_level[:], mapping.white_level[:], settings, tuple(channels))

    def in_two_steps(self) -> tuple["Curves", "Curves"]:
        """A view applies the combined curve after those of red, green and blue, but a node applies it before them."""
        *own, combined = self.channels
        last = Curves((0, 0, 0), (1, 1, 1), self.settings, (_LINE, _LINE, _LINE, combined))
        return self._replace(channels=(*own, _LINE)), last

    def write(self, mapping: Any) -> None:
        mapping.black_level, mapping.white_level = self.black_level, self.white_level
        for name, value in zip(_SETTINGS, self.settings, strict=True):
            setattr(mapping, name, value)
        for curve, points in zip(mapping.curves, self.channels, strict=True):
            while len(curve.points) > len(points):
                curve.points.remove(curve.points[1])  # Blender keeps the two at the ends
            while len(curve.points) < len(points):
                curve.points.new(0, 0)
            for point, (x, y, handle) in zip(curve.points, points, strict=True):
                point.location, point.handle_type = (x, y), handle
        mapping.update()
