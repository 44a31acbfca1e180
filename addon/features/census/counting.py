"""The census that the sidebar lists.

It is taken in slices by a timer once the frame has come to rest, so scrubbing never waits for it.
"""

from time import monotonic

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup, WindowManager

from ....engine import Kind, LifeError
from ....engine.analysis.kinds import behaviour_of
from ....engine.analysis.objects import Located
from ....engine.analysis.species import Species
from ....engine.analysis.tally import tally
from ....engine.jobs import Job
from ...blender.context import Context, current_context
from ...blender.settings import Settings
from ...blender.translations import pgettext_iface
from ...run import Run, timing
from ...ui.active_run import active_run
from ...ui.state import WindowState
from ...ui.tasks import redraw_sidebars
from .objects import objects_job, population

MAX_AUTO_CELLS = 5000  # cells; a fuller generation is counted only on request
REST = 0.15  # seconds on one generation before its census begins
SLICE = 0.02


class _Counting(WindowState):
    moment: str = ""  # what the timer last saw
    job: Job[list[Located]] | None = None

    def __init__(self) -> None:
        self.objects: dict[str, list[Located]] = {}  # those listed, by the code of their species


def listed(context: Context) -> "Census":
    return Census.of(context.window_manager)


def moment(run: Run, generation: int) -> str:
    """Names one generation of one simulation."""
    return f"{run.settings.stamp} {generation}"


def objects_of(code: str) -> list[Located]:
    return _Counting.get().objects.get(code, [])


def is_current(context: Context, now: str) -> bool:
    return bool(listed(context).moment == now and len(_Counting.get().objects) == len(listed(context).rows))


def show(context: Context, now: str, objects: list[Located]) -> None:
    census = listed(context)
    census.moment, _Counting.get().objects = now, {}
    for found in objects:
        _Counting.get().objects.setdefault(found.species.code, []).append(found)
    census.rows.clear()
    for species, count in tally(objects):
        row = census.rows.add()
        row.name, row.code, row.count, row.kind = _label(species), species.code, count, behaviour_of(species)
    census.active = min(census.active, max(len(census.rows) - 1, 0))


def _label(species: Species) -> str:
    """Short enough for the sidebar. The magnifier's tooltip says the rest."""
    if species.name or species.kind in (Kind.STILL, Kind.UNRESOLVED):
        return str(species)
    period = pgettext_iface("Period {period}").format(period=species.period)
    what = period if species.kind is Kind.OSCILLATOR else pgettext_iface(species.kind.title())
    return pgettext_iface("{what}, {count:,} cells").format(what=what, count=species.population)


def request() -> None:
    """Bring the list up to date soon. Drawing may call this, though it may not change data."""
    if not bpy.app.timers.is_registered(_tick):
        _Counting.get().moment, _Counting.get().job = "", None
        bpy.app.timers.register(_tick)


def _tick() -> float | None:
    context, counting = current_context(), _Counting.get()
    if not (run := active_run(context)):
        return None
    try:
        generation = timing.nearest_generation(run, context.scene)
        now, windows = moment(run, generation), context.window_manager.windows
        if is_current(context, now) or population(run, generation) > MAX_AUTO_CELLS:
            return None
        if now != counting.moment or any(window.screen.is_animation_playing for window in windows):
            counting.moment, counting.job = now, None
            return REST
        counting.job, until = counting.job or objects_job(run, generation), monotonic() + SLICE
        while monotonic() < until:
            next(counting.job)
        return 0.001
    except LifeError:  # the panel says what is wrong with the run
        return None
    except StopIteration as end:
        show(context, now, end.value)
        redraw_sidebars()
        return None


class CensusRow(PropertyGroup):
    code: StringProperty(description="Tells this species from every other")
    count: IntProperty(name="Count", description="How many there are")
    kind: IntProperty(description="The behaviour that gives it its colour")
    visits: IntProperty(description="How many of them have been framed")


class Census(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_census"

    moment: StringProperty(description="The simulation and the generation that were counted")
    rows: CollectionProperty(type=CensusRow, description="The species, commonest first")
    active: IntProperty(name="Species", description="A species in this generation. The magnifier frames each in turn")


def unregister() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


CLASSES = (CensusRow, Census)
