"""What Blender really shows, read from the evaluated scene."""

from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon import storage, timing
from bl_ext.user_default.life3d.addon.actions import runs, scenes
from bl_ext.user_default.life3d.addon.bake import baking
from bl_ext.user_default.life3d.addon.nodes import Tree
from bl_ext.user_default.life3d.engine import Pattern
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.scenario import Part, Scenario


def add(preset="figure-10", **options):
    assert bpy.ops.life3d.add(preset=preset, **options) == {"FINISHED"}
    return bpy.context.view_layer.objects.active


def new_scene(preset="figure-10", **options):
    assert bpy.ops.life3d.new_scene(preset=preset, **options) == {"FINISHED"}
    return runs.active(bpy.context)


def instances(run):
    """The place and the scale of each of the run's instances, in the run's own space."""
    inverse = run.matrix_world.inverted()
    matrices = np.array(
        [
            inverse @ instance.matrix_world
            for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if instance.is_instance and instance.parent.original == run
        ]
    ).reshape(-1, 4, 4)
    return matrices[:, :3, 3], matrices[:, 0, 0]


def cells(run, generation=None):
    """The sites that hold an instance: now, or on the frame of a generation."""
    if generation is not None:
        bpy.context.scene.frame_set(timing.frame_of(run, generation))
    places, scales = instances(run)
    shown = Pattern(np.round(places).astype(int) + storage.origin(run))
    assert len(shown) == len(places) and (scales > 0).all()
    return shown


def expected(run, generation):
    """The engine's sites for the run's stored scenario."""
    scenario = storage.scenario(run)
    return Pattern(scenario.world.advance(scenario.pattern, generation).cells)


def _bake(seed, world, generations, view):
    return finish(baking(Scenario(parts=(Part("Seed", seed),), world=world, generations=generations, view=view)))


def add_scenario(seed, world, generations, **view):
    return runs.add(bpy.context, _bake(seed, world, generations, view))


def stage_scenario(seed, world, generations, **view):
    scenes.show(scenes.create(_bake(seed, world, generations, view)), bpy.context.window)
    return runs.active(bpy.context)


def datablocks():
    kinds = "objects meshes materials node_groups actions scenes worlds cameras lights images collections"
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds.split()}


def on_screen(places):
    """Where points of the scene fall in the camera's frame, whose edges are at -1 and 1."""
    scene = bpy.context.scene
    inverse = np.array(scene.camera.matrix_world.inverted())
    local = places @ inverse[:3, :3].T + inverse[:3, 3]
    corner = np.abs(scene.camera.data.view_frame(scene=scene)[0])
    assert (-local[:, 2] > scene.camera.data.clip_start).all() and (-local[:, 2] < scene.camera.data.clip_end).all()
    return local[:, :2] / -local[:, 2:] / (corner[:2] / corner[2])


def assert_action_in_view(run, frame):
    """Barriers and gliders that have flown off are no part of the action, unless they are all there is."""
    scene, table = bpy.context.scene, storage.table(run)
    scene.frame_set(frame)
    generation = round(timing.generation_at(run, frame))
    rows = table.rows(generation)
    if not len(rows):
        return
    for aside in (7, 6) if scene.life3d.camera != "collision" else (7,):
        rows = rows[table.kind[rows] != aside] if (table.kind[rows] != aside).any() else rows
    inside = (
        np.abs(on_screen(table.position[rows] + run.location + (0, 0, generation * run.life3d.stack))).max(axis=1) < 1
    )
    assert inside.mean() > (0.995 if scene.life3d.camera != "follow" else 0), (frame, inside.mean())


def assert_well_exposed(run, frame):
    """The cells, if there are any, cover some of the picture, and are neither black nor white."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.film_transparent = scene.objects["Guide"].hide_render = True
    scene.render.use_compositing = False
    image = picture("CYCLES", samples=2, channels=4)
    if len(storage.table(run).rows(round(timing.generation_at(run, frame)))):
        cells = image[image[..., 3] > 0.2][:, :3]
        assert len(cells) and cells.max(axis=1).mean() > 0.15 and cells.min(axis=1).mean() < 0.85, frame


def picture(engine, size=(96, 54), samples=4, channels=3):
    """The current frame, as an array of display colours."""
    scene = bpy.context.scene
    scene.render.engine, (scene.render.resolution_x, scene.render.resolution_y) = engine, size
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    with TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return pixels(scene.render.filepath)[..., :channels]


def pixels(path):
    image = bpy.data.images.load(str(path))
    values = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)
    bpy.data.images.remove(image)
    return values


def attribute(run, name):
    """{site: value} of an attribute that shaders read, through a modifier that turns the cells into vertices."""
    group = bpy.data.node_groups.new("Probe", "GeometryNodeTree")
    with Tree(group) as tree:
        points = tree.add("GeometryNodeInstancesToPoints", tree.input("Geometry", "Geometry"))
        tree.output("Geometry", tree.add("GeometryNodePointsToVertices", points))
    probe = run.modifiers.new("Probe", "NODES")
    probe.node_group = group
    mesh = run.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    sites = [tuple(round(c) + at for c, at in zip(v.co, storage.origin(run), strict=True)) for v in mesh.vertices]
    values = dict(zip(sites, (item.value for item in mesh.attributes[name].data), strict=True))
    run.modifiers.remove(probe)
    return values
