"""TODO"""

from ...engine import LifeError, Pattern
from ...engine.analysis.recognition import LIMIT, Kind, identifying
from ...engine.analysis.tally import tally
from ...engine.jobs import Job, subtask
from ...engine.scenario import Scenario
from ...engine.seeds.lifting import splitting_between
from ..blender.context import Context
from ..ui.active_run import changeable_run
from ..ui.tasks import Task

identities: dict[str, str] = {}  # the latest answer, by the stamp of its run


def _naming_job(scenario: Scenario) -> Job[str]:
    seed, world = scenario.pattern, scenario.world
    found = yield from subtask(identifying(seed, world), 0, 0.5)
    if found.kind == Kind.EXTINCT:
        return f"Dies out at generation {found.settles:,}"
    fate = (
        f"Becomes a {found.description} at generation {found.settles:,}" if found.settles else f"A {found.description}"
    )
    barriers = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    objects = yield from subtask(splitting_between(world.advance(seed, found.settles), world, barriers), 0.5, 1)
    known = [
        f"{count} x {species}" if count > 1 else str(species) for species, count in tally(objects) if species.period
    ]
    names = ", ".join(known[:4]) + " and more" * (len(known) > 4)
    if found.kind == Kind.UNRESOLVED:
        return f"Does not repeat as a whole within {LIMIT} generations" + f". It holds: {names}" * bool(known)
    return fate + f": {names}" * bool(known)


class LIFE3D_OT_identify_seed(Task):
    """Find out whether the seed dies, stands, oscillates or travels, and whether it has a name"""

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

    def finish(self, _context: Context, answer: str) -> None:
        identities.clear()
        identities[self._stamp] = answer
        self.report({"INFO"}, answer)


CLASSES = (LIFE3D_OT_identify_seed,)
