"""Finding out what a seed does, and whether it has a name."""

from bpy.types import UILayout

from ...engine import LifeError
from ...engine.analysis.objects import splitting
from ...engine.analysis.recognition import Identity, Kind, identifying, limit_for
from ...engine.analysis.tally import listing, outlook
from ...engine.jobs import Job, subtask
from ...engine.scenario import Scenario
from ..blender.context import Context
from ..blender.translations import pgettext_rpt
from ..ui.active_run import active_run, changeable_run
from ..ui.panels import Section, paragraph
from ..ui.state import WindowState
from ..ui.tasks import Task


class LastAnswer(WindowState):
    stamp: str = ""  # of the simulation that was asked about
    text: str = ""


def _naming_job(scenario: Scenario) -> Job[str]:
    seed, world, limit = scenario.pattern, scenario.world, limit_for(scenario.generations)
    found = yield from subtask(identifying(seed, world, limit), 0, 0.5)
    if found.kind == Kind.EXTINCT:
        return pgettext_rpt("Dies out at generation {number:,}").format(number=found.settles)
    if found.kind == Kind.SCATTERING:
        return outlook(found)
    if found.objects:
        return ". ".join((_with_names(_fate(found), found.objects[0].name), outlook(found)))
    settled = yield from subtask(world.advancing(seed, found.settles), 0.5, 0.6)
    objects = yield from subtask(splitting(settled, world, barriers=scenario.barriers), 0.6, 1)
    names = listing(one.species for one in objects)
    if found.kind != Kind.UNRESOLVED:
        return _with_names(_fate(found), names)
    if names:
        text = pgettext_rpt("Does not repeat as a whole within {count:,} generations. It holds: {names}")
    else:
        text = pgettext_rpt("Does not repeat as a whole within {count:,} generations")
    return text.format(count=limit, names=names)


def _fate(found: Identity) -> str:
    text = pgettext_rpt("Becomes a {kind} at generation {number:,}") if found.settles else pgettext_rpt("A {kind}")
    return text.format(kind=found.description, number=found.settles)


def _with_names(fate: str, names: str | None) -> str:
    return pgettext_rpt("{fate}: {names}").format(fate=fate, names=names) if names else fate


class LIFE3D_OT_identify_seed(Task[str]):
    """Find out whether the seed dies, stands, oscillates, travels, fires or scatters, and whether it has a name"""

    bl_idname = "life3d.identify_seed"
    bl_label = "Identify Seed"
    bl_options = set()
    doing = "Identifying"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not changeable_run(context).scenario.pattern:
            raise LifeError("The seed has no cells")

    def start(self, context: Context) -> Job[str]:
        run = changeable_run(context)
        self._stamp = run.settings.stamp
        return _naming_job(run.scenario)

    def finish(self, context: Context, answer: str) -> None:
        last = LastAnswer.get()
        last.stamp, last.text = self._stamp, answer
        self.report({"INFO"}, answer)


class IdentifySection(Section):
    PANEL, ORDER = "seed", 4

    def fill(self, context: Context, layout: UILayout) -> None:
        layout.operator("life3d.identify_seed", icon="VIEWZOOM")
        if (run := active_run(context)) and run.settings.stamp == LastAnswer.get().stamp:
            paragraph(context, layout, LastAnswer.get().text)


CLASSES = (LIFE3D_OT_identify_seed,)
