"""A typed handle on a run's object."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Mesh, NodesModifier, Object
from mathutils import Matrix

from ...engine import LifeError, archive
from ...engine.film.bake import Bake
from ...engine.film.palettes import web
from ...engine.film.table import Table
from ...engine.lattices import Vector, vector
from ...engine.scenario import Scenario
from ..blender import compat, ownership
from ..blender.context import required
from ..blender.objects import data_of, is_shared, world_matrix
from . import placement, storage
from .instancing.modifier import find_modifier
from .settings import RunSettings, run_settings


@dataclass(frozen=True)
class Run:
    """It holds nothing but the object, and so is valid only as long as that is: not past an undo."""

    object: Object

    @staticmethod
    def of(block: Object | None) -> Run | None:
        """None if the object is no run."""
        return Run(block) if block and block.type == "MESH" and run_settings(block).format > 0 else None

    @staticmethod
    def among(blocks: Iterable[Object]) -> list[Run]:
        return [run for run in map(Run.of, blocks) if run]

    @property
    def name(self) -> str:
        return self.object.name

    @property
    def mesh(self) -> Mesh:
        return data_of(self.object, Mesh)

    @property
    def settings(self) -> RunSettings:
        return run_settings(self.object)

    @property
    def scenario(self) -> Scenario:
        """What the cells were computed from, whatever has been typed in the sidebar since."""
        return storage.cached(self.settings, "scenario", lambda: archive.unpack(self.settings.scenario))

    @property
    def original(self) -> Scenario | None:
        """The scenario under its first rule, while the run is under another."""
        packed = self.settings.original
        return storage.cached(self.settings, "original", lambda: archive.unpack(packed)) if packed else None

    @property
    def origin(self) -> Vector:
        """The site from which the mesh counts the others."""
        return vector(self.settings.origin.split())

    @property
    def table(self) -> Table:
        """The cells of every generation. Only the first call reads the mesh."""
        self.check_readable()
        return storage.cached(self.settings, "table", lambda: storage.read_table(self.mesh, self.scenario, self.origin))

    @property
    def to_local(self) -> Matrix:
        """From sites, less `origin`, to the object's own space: the identity, until a transform is applied."""
        noted = placement.noted(self.object)
        return noted if self.object.mode == "EDIT" else storage.read_placement(self.mesh, self.settings.vertices, noted)

    @property
    def to_world(self) -> Matrix:
        """From sites, less `origin`, to the scene."""
        return world_matrix(self.object) @ self.to_local

    def check_readable(self) -> None:
        if self.object.mode == "EDIT":
            raise LifeError("Switch to Object Mode first")
        storage.check_format(self.settings)
        if not storage.is_whole(self.mesh, self.settings.vertices):
            raise LifeError("This run's mesh has been edited. Simulate it again to restore it")

    def check_changeable(self) -> None:
        storage.check_format(self.settings)
        if self.object.library or self.object.override_library:
            raise LifeError("This run is linked from another file. Make it local to change it")
        if self.object.mode != "OBJECT":
            raise LifeError("Switch to Object Mode first")

    def store(self, bake: Bake) -> None:
        """Replace the cells. The mesh keeps its materials and placement, and other users of it keep their cells.

        Shape keys hold the old vertices, and so stay with the old mesh.
        """
        to_local, settings, old = self.to_local, self.settings, self.mesh
        self.object.add_rest_position_attribute = True
        if is_shared(old) or old.shape_keys:
            self.object.data = bpy.data.meshes.new(old.name)
            for material in old.materials:
                self.mesh.materials.append(material)
        settings.vertices = storage.write_table(self.mesh, bake.table, bake.lead_in, to_local)
        if not settings.format and bake.budget > settings.budget:  # a new run, which must simulate as far again
            settings.budget = bake.budget
        settings.format, settings.stamp = storage.FORMAT, uuid4().hex
        settings.scenario, settings.origin = archive.pack(bake.scenario), " ".join(map(str, bake.table.origin))
        settings.analysed, settings.note = set(bake.analysed), bake.note
        storage.clear_cache()
        storage.cached(settings, "scenario", lambda: bake.scenario)
        storage.cached(settings, "table", lambda: bake.table)

    @property
    def modifier(self) -> NodesModifier | None:
        """The one that shows the cells, unless the user has deleted it."""
        return find_modifier(self.object)

    @property
    def brand(self) -> str:
        """Its brand colours, as a hint has them."""
        settings = self.settings
        colours = (settings.brand_colour, settings.second_colour)[: 1 + settings.use_second_colour]
        return " ".join("#" + web(np.array(colour, float)) for colour in colours)

    def has_input(self, name: str) -> bool:
        """The modifier of an earlier release lacks some, until the user asks for one."""
        modifier = self.modifier
        return modifier is not None and name in required(required(modifier.node_group).interface).items_tree

    def input(self, name: str, default: int | None = 0) -> Any:
        """An input of the modifier."""
        return compat.get_input(required(self.modifier), name) if self.has_input(name) else default

    def set_inputs(self, values: Mapping[str, compat.InputValue]) -> None:
        if modifier := self.modifier:
            compat.set_inputs(modifier, {name: value for name, value in values.items() if self.has_input(name)})

    def set_owned_inputs(self, values: Mapping[str, ownership.Value], always: bool = False) -> None:
        """For inputs that follow a setting, unless the user has typed them into the modifier."""
        if modifier := self.modifier:
            ownership.write_inputs(modifier, {name: values[name] for name in filter(self.has_input, values)}, always)
