"""The rule that the user is working on: the active run's or, with no run, a draft."""

from ...engine import Rule
from ..blender.context import Context
from ..run import Run, scenarios
from .active_run import active_run
from .state import WindowState


class RuleDraft(WindowState):
    text: str = "4555"


def current_rule(context: Context) -> Rule:
    return rule_of(active_run(context))


def rule_of(run: Run | None) -> Rule:
    return scenarios.typed_rule(run) if run else Rule.parse(RuleDraft.get().text)
