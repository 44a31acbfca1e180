"""Shapes that people reveal. Each function leaves its objects selected in an emptied scene, and returns them."""

import bpy

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200" viewBox="0 0 400 200">
<path fill="#ff6600" fill-rule="evenodd" d="M20 100a80 80 0 1 0 160 0a80 80 0 1 0-160 0zM45 100a55 55 0 1 0 110 0a55 55 0 1 0-110 0z"/>
<path fill="#ffcc00" d="M100 60l10 28h30l-24 18l9 29l-25-18l-25 18l9-29l-24-18h30z"/>
<path fill="#33aaff" d="M205 150l50-105l35 60l25-35l60 80zM205 168h170v5h-170zM345 40a10 10 0 1 0 20 0a10 10 0 1 0-20 0z"/>
</svg>"""  # noqa: E501


def _text(body, **settings):
    bpy.ops.object.text_add()
    for name, value in {"body": body, "align_x": "CENTER", **settings}.items():
        setattr(bpy.context.object.data, name, value)
    return [bpy.context.object]


def thin(_folder):
    return _text("Nova Life!", offset=-0.022)


def bold(_folder):
    return _text("NOVA", offset=0.03, extrude=0.08, space_character=1.15)


def svg(folder):
    (folder / "logo.svg").write_text(SVG)
    before = set(bpy.data.objects)
    bpy.ops.preferences.addon_enable(module="io_curve_svg")
    bpy.ops.import_curve.svg(filepath=str(folder / "logo.svg"))
    paths = sorted(set(bpy.data.objects) - before, key=lambda path: path.name)
    for block in bpy.context.view_layer.objects:
        block.select_set(block in paths)
    bpy.context.view_layer.objects.active = paths[0]
    return paths


def suzanne(_folder):
    bpy.ops.mesh.primitive_monkey_add()
    return [bpy.context.object]
