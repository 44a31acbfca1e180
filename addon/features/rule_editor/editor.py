"""A rule as toggles, and in other notations. The toggles keep nothing of their own, so they cannot fall out of step."""

from contextlib import suppress
from typing import Any

from bpy.props import EnumProperty, IntProperty
from bpy.types import Object, PropertyGroup, UILayout, WindowManager

from ....engine import CUBIC, FCC, SQUARE, LifeError, Rule, cubic
from ....engine.lattices import MAX_STATES
from ...blender.context import Context, current_context
from ...blender.settings import Settings
from ...blender.translations import pgettext_iface
from ...run import Run
from ...ui import live
from ...ui.active_run import active_run
from ...ui.panels import Sidebar, paragraph, rule_in_words
from ...ui.properties import props, rule_field
from ...ui.rule_draft import RuleDraft, current_rule, rule_of

_COUNTS = len(CUBIC.offsets) + 1
_LATTICES = {
    CUBIC: ("Cubic", "Faces, edges and corners"),
    FCC: ("FCC", "Close-packed spheres"),
    SQUARE: ("Square (2D)", "One plane, as in Conway's Life"),
    cubic("001"): ("Faces", "Cubic, counting faces only: von Neumann's neighbourhood"),
    cubic("010"): ("Edges", "Cubic, counting edges only"),
    cubic("100"): ("Corners", "Cubic, counting corners only"),
    cubic("011"): ("No Corners", "Cubic, counting faces and edges"),
    cubic("101"): ("No Edges", "Cubic, counting faces and corners"),
    cubic("110"): ("No Faces", "Cubic, counting edges and corners"),
}


def _run_of(editor: PropertyGroup) -> Run | None:
    block = editor.id_data
    return Run.of(block) if isinstance(block, Object) else active_run(current_context())


def _text(editor: PropertyGroup) -> str:
    run = _run_of(editor)
    return run.settings.rule if run else RuleDraft.get().text


def _write(editor: PropertyGroup, text: str) -> None:
    if run := _run_of(editor):
        with suppress(LifeError):  # the Run panel says why a run cannot change
            run.check_changeable()
            run.settings.rule = text
    else:
        RuleDraft.get().text = text


def _read(editor: PropertyGroup) -> Rule:
    """Text that is no rule reads as an empty one. The panel shows its error in place of the toggles."""
    try:
        return rule_of(_run_of(editor))
    except LifeError:
        return Rule((), ())


def _change(editor: PropertyGroup, **changes: Any) -> None:
    rule = vars(_read(editor)) | changes
    counts = set(range(len(rule["lattice"].offsets) + 1))
    _write(editor, Rule(counts & rule["survive"], counts & rule["birth"] - {0}, rule["lattice"], rule["states"]).name)


def _as_toggles(counts: frozenset[int]) -> list[bool]:
    return [count in counts for count in range(_COUNTS)]


def _toggles(name: str, description: str) -> object:
    return props.BoolVectorProperty(
        name=name.title(),
        description=description,
        size=_COUNTS,
        get=lambda editor: _as_toggles(getattr(_read(editor), name)),
        set=lambda editor, values: _change(editor, **{name: {count for count, on in enumerate(values) if on}}),
        **live.on_live_change(),
    )


class _Editor(Settings):
    ATTRIBUTE = "life3d_rule"

    text: rule_field(
        "A rule's name, or any notation",
        get=_text,
        set=_write,
        **live.on_live_change(is_rule_field=True),
    )
    survive: _toggles("survive", "A live cell survives with this many live neighbours")
    birth: _toggles("birth", "An empty site is born with this many live neighbours. Birth on 0 would fill all of space")
    lattice: EnumProperty(
        name="Lattice",
        description="Which sites exist, and which are neighbours",
        items=[(name, name, f"{tip}. {len(lattice.offsets)} neighbours") for lattice, (name, tip) in _LATTICES.items()],
        get=lambda editor: list(_LATTICES).index(_read(editor).lattice),
        set=lambda editor, index: _change(editor, lattice=list(_LATTICES)[index]),
        **live.on_live_change(),
    )
    states: IntProperty(
        name="States",
        description="Counting the empty one. Above 2, a cell that fails to survive decays for the extra generations",
        min=2,
        max=MAX_STATES,
        soft_max=20,
        default=2,
        get=lambda editor: _read(editor).states,
        set=lambda editor, states: _change(editor, states=states),
        **live.on_live_change(),
    )


class RunRuleEditor(_Editor):
    """Blender makes an undo step for a property of an object, and none for one of the window."""

    OWNER = Object


class RuleEditor(_Editor):
    OWNER = WindowManager

    random_seed: IntProperty(name="Random Seed", description="Which rules Surprise Me tries next", min=0)


class LIFE3D_PT_rule_editor(Sidebar):
    bl_label = "Rule Editor"
    bl_options = {"DEFAULT_CLOSED"}
    bl_parent_id = "LIFE3D_PT_make"
    bl_order = 30

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        editor = RunRuleEditor.of(run.object) if run else RuleEditor.of(context.window_manager)
        layout.prop(editor, "text", text="")
        rule_in_words(context, layout, editor.text, lambda _: current_rule(context))
        rule, column = current_rule(context), layout.column()
        column.prop(editor, "lattice")
        column.prop(editor, "states")
        counts = range(len(rule.lattice.offsets) + 1)
        for name, label in (("survive", "Survives On"), ("birth", "Is Born On")):
            column = layout.column(align=True)
            column.use_property_split = False
            column.label(text=label)
            grid = column.grid_flow(row_major=True, columns=9 if len(counts) == 9 else 7, even_columns=True, align=True)
            for count in counts:
                button = grid.row(align=True)
                button.enabled = bool(count) or name == "survive"
                button.prop(editor, name, index=count, text=str(count), toggle=True)
        column = layout.column(align=True)
        for notation, text in rule.notations.items():
            line = pgettext_iface("{notation}: {rule}").format(notation=notation, rule=text)
            paragraph(context, column, line, translate=False).active = False
        if run:
            live.draw_status(context, layout, run)
            layout.operator("life3d.simulate", icon="FILE_REFRESH")
        else:
            layout.operator("life3d.new_scene", text="Try on a Soup", icon="SCENE_DATA").rule = str(rule)


CLASSES = (LIFE3D_PT_rule_editor, RuleEditor, RunRuleEditor)
