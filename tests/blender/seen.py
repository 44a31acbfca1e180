"""What Blender really shows, read from the evaluated scene."""

from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon.blender.nodes import Tree
from bl_ext.user_default.life3d.addon.run import Run, placement, timing
from bl_ext.user_default.life3d.addon.scene import roles
from bl_ext.user_default.life3d.addon.scene.new_scene import create_scene, show_scene
from bl_ext.user_default.life3d.addon.scene.runs import add_run
from bl_ext.user_default.life3d.addon.ui.active_run import active_run
from bl_ext.user_default.life3d.engine import Pattern, World
from bl_ext.user_default.life3d.engine.analysis.objects import split
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.hints import ViewHints
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.scenario import Part, Scenario
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector


def active():
    """The object of the run that the sidebar is about, or None."""
    run = active_run(bpy.context)
    return run and run.object


def add(preset="figure-10", **options):
    assert bpy.ops.life3d.add(preset=preset, **options) == {"FINISHED"}
    return bpy.context.view_layer.objects.active


def new_scene(preset="figure-10", **options):
    assert bpy.ops.life3d.new_scene(preset=preset, **options) == {"FINISHED"}
    return active()


def matrices(run):
    """The matrix in the scene of each of the run's instances."""
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array([i.matrix_world.copy() for i in shown if i.is_instance and i.parent.original == run]).reshape(
        -1, 4, 4
    )


def instances(run):
    """The site, less the run's origin, and the scale of each of the run's instances."""
    found = matrices(run)
    local = np.linalg.inv(Run(run).to_world) @ found
    return local[:, :3, 3], local[:, 0, 0]


def real_mesh(run):
    """All that it shows but for its instances."""
    return run.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def vertices(run):
    """Those of `real_mesh`, as sites."""
    return np.array([vertex.co for vertex in real_mesh(run).vertices]).reshape(-1, 3) + Run(run).origin


def cells(run, generation=None):
    """The sites that hold an instance: now, or on the frame of a generation."""
    if generation is not None:
        timing.go_to(Run(run), bpy.context.scene, generation)
    places, scales = instances(run)
    shown = Pattern(np.round(places).astype(int) + Run(run).origin)
    assert len(shown) == len(places) and (scales > 0).all()
    return shown


def expected(run, generation):
    """The engine's sites for the run's stored scenario."""
    scenario = Run(run).scenario
    return Pattern(scenario.world.advance(scenario.pattern, generation).cells)


def _bake(seed, world, generations, view):
    return finish(
        bake_job(Scenario(parts=(Part("Seed", seed),), world=world, generations=generations, view=ViewHints.of(view)))
    )


def add_scenario(seed, world, generations, **view):
    return add_run(bpy.context, _bake(seed, world, generations, view)).object


def stage_scenario(seed, world, generations, **view):
    show_scene(create_scene(_bake(seed, world, generations, view)), bpy.context.window)
    return active()


def datablocks():
    kinds = "objects meshes materials node_groups actions scenes worlds cameras lights images collections"
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds.split()}


def on_screen(places):
    """Where points of the scene fall in the camera's frame, whose edges are at -1 and 1."""
    scene = bpy.context.scene
    seen = np.array([world_to_camera_view(scene, scene.camera, Vector(place)) for place in places])
    assert (seen[:, 2] > scene.camera.data.clip_start).all() and (seen[:, 2] < scene.camera.data.clip_end).all()
    return 2 * seen[:, :2] - 1


def caption_places():
    shown = roles.find(bpy.context.scene, "Captions").evaluated_get(bpy.context.evaluated_depsgraph_get())
    return on_screen([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def assert_action_in_view(run, frame):
    """Barriers and gliders that have flown off are no part of the action, unless they are all there is.

    A camera that follows must hold one whole object.
    """
    scene, table = bpy.context.scene, Run(run).table
    scene.frame_set(frame)
    generation = timing.nearest_generation(Run(run), scene)
    rows, move = table.rows(generation), scene.life3d.camera
    for aside in (7, 6) if move not in ("collision", "follow") else (7,):
        rows = rows[table.kind[rows] != aside] if (table.kind[rows] != aside).any() else rows
    groups = [table.site[rows]] if len(rows) else []
    if move == "follow" and groups:
        objects = split(Pattern(groups[0].astype(np.int64)), World(Run(run).scenario.world.rule))
        groups = [found.pattern.cells for found in objects]
    matrix, height = Run(run).to_world, (0, 0, generation * run.life3d.stack)
    samples = (sites[:: 1 + len(sites) // 2000] + height for sites in groups)
    shares = [(np.abs(on_screen(placement.moved(sites, matrix))).max(axis=1) < 1).mean() for sites in samples]
    assert max(shares, default=1) > 0.995, (frame, shares)


def assert_well_exposed(run, frame):
    """The cells, if there are any, cover some of the picture, and are neither black nor white."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.film_transparent = roles.find(scene, "Guide").hide_render = True
    scene.render.use_compositing = False
    image = picture("CYCLES", samples=2, channels=4)
    if len(Run(run).table.rows(round(timing.generation_at(Run(run), frame)))):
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
    sites = [tuple(round(c) + at for c, at in zip(v.co, Run(run).origin, strict=True)) for v in mesh.vertices]
    values = dict(zip(sites, (item.value for item in mesh.attributes[name].data), strict=True))
    run.modifiers.remove(probe)
    return values
