"""Every panel, opened and drawn in a real window. The fixture fails on any traceback."""

OPEN_ALL = """

ours = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LIFE3D_PT_")]
drawn, refusals = set(), []

def watched(fill):
    def watching(panel, context, layout):
        try:
            fill(panel, context, layout)
        except Exception as error:
            refusals.append(repr(error))
            raise
        drawn.add(type(panel).__name__)
    return watching

ours.sort(key=lambda panel: hasattr(panel, "bl_parent_id"))
for panel in reversed(ours):
    bpy.utils.unregister_class(panel)
for panel in ours:
    # Blender remembers by its id that a panel is closed.
    options = getattr(panel, "bl_options", set()) - {"DEFAULT_CLOSED"}
    panel.bl_options, panel.fill, panel.bl_idname = options, watched(panel.fill), panel.__name__ + "_open"
    if hasattr(panel, "bl_parent_id"):
        panel.bl_parent_id += "_open"
    bpy.utils.register_class(panel)
"""
STEPS = [
    "bpy.ops.life3d.add(preset='conway-glider')",
    "bpy.ops.life3d.new_scene(preset='figure-10'); bpy.ops.life3d.collide(); bpy.ops.life3d.edit_parts()",
    "bpy.ops.life3d.explain_cell(); bpy.ops.life3d.add_slicer(); bpy.ops.life3d.explode()",
    "bpy.ops.life3d.colour_by_fate()",
    "active().life3d.shape = 'object'",
    "timing.curve(Run(active())).keyframe_points[0].co.x = 0",
]


def test_every_panel_draws(window):
    window.ask(OPEN_ALL)
    window.until("choose_tab()")
    for step in STEPS:
        window.ask(f"{step}; sidebar().tag_redraw()")
        window.settle()
    assert window.ask("refusals") == []
    assert window.ask("sorted(drawn)") == window.ask("sorted(panel.__name__ for panel in ours)")
    assert window.ask("len(drawn)") >= 18
