"""Things that users have in their scenes. Each fills one tile of a small picture, so one film tests many."""

import sys

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon.blender import compat

TILE, COLUMNS, ROWS = 16, 6, 3  # pixels; a tile is 4 units wide
LAST = 6  # the scene's last frame


def studio():
    """An empty scene under a white sky, seen from the front."""
    bpy.data.batch_remove([thing for thing in bpy.data.objects if thing.type != "CAMERA"])
    scene = bpy.context.scene
    camera, render = scene.camera, scene.render
    camera.location, camera.rotation_euler = (0, -20, 0), (np.pi / 2, 0, 0)
    camera.data.type, camera.data.ortho_scale = "ORTHO", 4 * COLUMNS
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", TILE * COLUMNS, TILE * ROWS
    render.compositor_device, render.dither_intensity = "CPU", 0
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.adaptive_threshold = 2, False, 0.1
    scene.cycles.max_bounces, scene.frame_end, scene.gravity = 0, LAST, (0, 0, -40)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 1, 1, 1, 1
    scene.life3d.format = "frames"
    return scene


def centre(number):
    row, column = divmod(number, COLUMNS)
    return 4 * column + 2 - 2 * COLUMNS, 0, 4 * row + 2 - 2 * ROWS


def tile(picture, number):
    row, column = divmod(number, COLUMNS)
    return picture[..., row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE, :]


def cube(place):
    bpy.ops.mesh.primitive_cube_add(size=1.2, location=place)
    return _blackened(bpy.context.object)


def card(place):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2, location=place, rotation=(np.pi / 2, 0, 0))
    return _blackened(bpy.context.object)


def black():
    material = bpy.data.materials.new("Black")
    compat.cleared_node_tree(material)
    return material


def _blackened(thing):
    thing.data.materials.append(black())
    return thing


def show(image, place):
    material = bpy.data.materials.new(image.name)
    tree = compat.cleared_node_tree(material)
    texture, output = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeOutputMaterial")
    texture.image, tree.nodes.active = image, texture
    tree.links.new(texture.outputs["Color"], output.inputs["Surface"])
    card(place).data.materials[0] = material
    return texture


def paint(image, seed):
    pixels = np.random.default_rng(seed).random((image.size[0] * image.size[1], 4), np.float32)
    pixels[:, 3] = 1
    image.pixels.foreach_set(pixels.ravel())
    image.update()
    return image


def picture_file(path, seed):
    image = paint(bpy.data.images.new("", 2, 2), seed)
    image.save(filepath=str(path))
    bpy.data.images.remove(image)
    return f"//{path.name}"


def bake(thing, cache):
    with bpy.context.temp_override(point_cache=cache, active_object=thing):
        bpy.ops.ptcache.bake(bake=True)


def painted_image(place, _folder):
    show(paint(bpy.data.images.new("Painted", 3, 2), 1), place)


def painted_float_image(place, _folder):
    show(paint(bpy.data.images.new("Floats", 2, 3, float_buffer=True), 2), place)


def packed_image_resized_and_painted(place, folder):
    image = bpy.data.images.load(picture_file(folder / "packed.png", 3))
    image.pack()
    image.scale(3, 3)
    show(paint(image, 4), place)


def image_file_painted_over(place, folder):
    show(paint(bpy.data.images.load(picture_file(folder / "over.png", 5)), 6), place)


def image_at_a_relative_path(place, folder):
    show(bpy.data.images.load(picture_file(folder / "é #.png", 7)), place)


def image_sequence(place, folder):
    first, *_ = [picture_file(folder / f"step{frame}.png", frame) for frame in range(1, LAST + 1)]
    texture = show(bpy.data.images.load(first), place)
    texture.image.source, texture.image_user.frame_duration = "SEQUENCE", LAST


def keyed_cube(place, _folder):
    thing = cube(place)
    for frame, turn in ((-LAST, -2), (LAST, 1)):
        thing.rotation_euler.y = turn
        thing.keyframe_insert("rotation_euler", frame=frame)
    return thing


def linked_library(place, folder):
    thing = keyed_cube(place, folder)
    bpy.data.libraries.write(str(folder / "library.blend"), {thing})
    name = thing.name
    bpy.data.objects.remove(thing)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True, relative=True) as (_, linked):
        linked.objects = [name]
    bpy.context.scene.collection.objects.link(linked.objects[0])


def python_driver(place, _folder):
    cube(place).driver_add("rotation_euler", 1).driver.expression = "float(str(frame).strip()) / 5"


def driver_of_a_registered_script(place, _folder):
    text = bpy.data.texts.new("turn.py")
    text.write("import bpy\nbpy.app.driver_namespace['turn'] = lambda frame: frame / 4")
    text.use_module = True
    text.as_module()
    cube(place).driver_add("rotation_euler", 1).driver.expression = "turn(frame)"


def cloth(place, _folder):
    modifier = card(place).modifiers.new("Cloth", "CLOTH")
    modifier.point_cache.frame_end, modifier.settings.air_damping = LAST + 1, 0
    return modifier


def cloth_baked_to_disk(place, folder):
    modifier = cloth(place, folder)
    modifier.point_cache.use_disk_cache = True
    bake(modifier.id_data, modifier.point_cache)
    modifier.settings.effector_weights.gravity = 0  # so that simulating it again would show


def cloth_with_an_empty_disk_cache(place, folder):
    cloth(place, folder).point_cache.use_disk_cache = True


def soft_body(place, _folder):
    cube(place).modifiers.new("Soft", "SOFT_BODY").settings.use_goal = False


def rigid_body(place, _folder):
    cube(place)
    bpy.ops.rigidbody.object_add()


def particles(place, _folder):
    emitter = card(place)
    emitter.show_instancer_for_render = False
    settings = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    settings.count, settings.frame_end, settings.particle_size = 5, 3, 0.5
    settings.render_type, settings.instance_object = "OBJECT", cube((0, -50, 0))


def simulation_zone(place, _folder):
    tree = bpy.data.node_groups.new("Drift", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = "SimulationInput", "SetPosition", "SimulationOutput"
    start, move, end = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    start.pair_with_output(end)
    move.inputs["Offset"].default_value = 0.15, 0, 0
    chain = [tree.nodes.new("NodeGroupInput"), start, move, end, tree.nodes.new("NodeGroupOutput")]
    for number in range(4):
        tree.links.new(chain[number].outputs["Geometry"], chain[number + 1].inputs["Geometry"])
    modifier = cube(place).modifiers.new("Drift", "NODES")
    modifier.node_group = tree
    return modifier


def simulation_zone_baked_to_disk(place, folder):
    modifier = simulation_zone(place, folder)
    modifier.bake_target = "DISK"
    bpy.ops.object.simulation_nodes_cache_bake(selected=True)
    modifier.node_group.nodes["Set Position"].inputs["Offset"].default_value = 0, 0, 0


def liquid(place, _folder):
    if bpy.app.version < (5, 0) and sys.version_info >= (3, 12):
        return  # Debian's 4.3 aborts as soon as it starts a fluid
    drop, tank = cube(place), cube(place)
    drop.hide_render, tank.scale = True, (2.5, 2.5, 2.5)
    drop.modifiers.new("Fluid", "FLUID").fluid_type = "FLOW"
    drop.modifiers["Fluid"].flow_settings.flow_type = "LIQUID"
    tank.modifiers.new("Fluid", "FLUID").fluid_type = "DOMAIN"
    domain = tank.modifiers["Fluid"].domain_settings
    domain.domain_type, domain.resolution_max, domain.use_mesh = "LIQUID", 8, True
    domain.cache_directory = "//fluid"
