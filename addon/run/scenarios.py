"""A run's scenario as the sidebar has it now, and simulating a scenario for a run."""

from dataclasses import replace

from ...engine import Rule, Space
from ...engine.film.bake import Bake, bake_job
from ...engine.jobs import Job
from ...engine.scenario import Scenario
from . import Run
from .styling import wanted_analyses

PENDING_SETTINGS = ("rule", "space", "generations")  # the settings that wait for Simulate


def edited(run: Run) -> Scenario:
    """The run's scenario, with the rule, space and generations that the sidebar shows now."""
    scenario, settings = run.scenario, run.settings
    space = None if settings.space == str(scenario.world.space) else Space.parse(settings.space)
    scenario = replace(scenario.with_world(typed_rule(run), space), generations=settings.generations)
    first = run.original
    if first and first.world.rule == scenario.world.rule and _same_seed(first, scenario):
        return replace(scenario, parts=first.parts, story=first.story, view=first.view)
    return scenario


def typed_rule(run: Run) -> Rule:
    return run.scenario.parse_rule(run.settings.rule)


def _same_seed(first: Scenario, second: Scenario) -> bool:
    return [part.pattern for part in first.parts] == [part.pattern for part in second.parts]


def keep_original(run: Run, coming: Scenario) -> None:
    """Barriers, a story and an impact hold under one rule only. They are kept for when the user comes back to it."""
    settings = run.settings
    first = run.original or run.scenario
    if first.world.rule == coming.world.rule or not _same_seed(first, coming):
        settings.original = b""
    elif not settings.original and (first.story or first.view.stated() or first.barriers):
        settings.original = settings.scenario


def pending_values(run: Run) -> dict[str, str | int]:
    return {name: getattr(run.settings, name) for name in PENDING_SETTINGS}


def rebake_job(run: Run, scenario: Scenario, with_parents: bool = False, thrifty: bool = False) -> Job[Bake]:
    """Bake a scenario to go in this run. The job holds nothing of Blender's."""
    run.check_changeable()
    return bake_job(scenario, wanted_analyses(run, with_parents), run.origin, run.settings.budget, thrifty)
