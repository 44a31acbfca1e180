"""Evidence on Bays's Definition 1: a rule is a Game of Life if gliders arise in soups and no soup grows for ever."""

from concurrent.futures import Executor
from dataclasses import dataclass

from ..analysis.species import Species
from ..jobs import Job, finish, subtask
from ..rules import Rule
from .survey import DEFAULT_LIMIT, Recipe, Survey, check_soup_count, surveying

# The side of a soup, and how many are tried at each density. Some rules grow only from 30 across.
GROWTH_TRIALS = ((6, 100), (12, 16), (24, 2), (40, 1))
DENSITIES = (0.1, 0.2, 0.35, 0.5, 0.8)
GLIDER_TRIALS = ((5, 0.3), (6, 0.2), (5, 0.45))  # (side, density): small soups give the most gliders for the work
SOUPS = 60_000
FLAT_SOUPS = 600  # each lives far longer
FLAT_LIMIT = 20_000
BRIEF_LIMIT = 120  # generations, once the rule is known to grow


@dataclass(frozen=True, repr=False)
class Evidence:
    """What some soups did. It proves nothing: a rarer glider, or a larger soup that grows, may exist."""

    rule: Rule
    surveys: tuple[Survey, ...]

    def __repr__(self) -> str:
        return f"<Evidence from {self.soups:,} soups: {self.rule.name} {self.verdict}>"

    @property
    def soups(self) -> int:
        return sum(survey.soups for survey in self.surveys)

    @property
    def grew(self) -> int:
        return sum(survey.grew for survey in self.surveys)

    @property
    def unsettled(self) -> int:
        return sum(survey.unsettled for survey in self.surveys)

    @property
    def with_gliders(self) -> int:
        return sum(survey.with_gliders for survey in self.surveys)

    @property
    def gliders(self) -> list[Species]:
        return list(dict.fromkeys(species for survey in self.surveys for species in survey.gliders))

    @property
    def bounded(self) -> bool | None:
        """False if a soup outgrew its budget, true if every one died or settled, and else None."""
        if self.grew:
            return False
        return None if self.unsettled else True

    @property
    def verdict(self) -> str:
        if self.grew:
            return "fails: soups grew past their budget"
        if not self.with_gliders:
            return "fails: no glider appeared"
        return "passes" if self.bounded else "undecided: gliders appeared, but some soups had not settled"


def examine(rule: Rule, soups: int | None = None, seed: int = 0, executor: Executor | None = None) -> Evidence:
    """Try soups of many sizes and densities for growth, then `soups` small ones for gliders.

    The first part stops once a soup has grown or failed to settle. If one grew, the rule cannot pass
    and each soup is slow, so the second part is brief.
    """
    return finish(examining(rule, soups, seed, executor))


def examining(rule: Rule, soups: int | None = None, seed: int = 0, executor: Executor | None = None) -> Job[Evidence]:
    """`examine` as a job."""
    check_soup_count(SOUPS if soups is None else soups)
    trials = [(Recipe(rule, size, density, seed), count) for size, count in GROWTH_TRIALS for density in DENSITIES]
    limit, surveys = FLAT_LIMIT if rule.lattice.flat else DEFAULT_LIMIT, list[Survey]()
    for done, (recipe, count) in enumerate(trials):
        job = surveying(recipe, count, limit, executor=executor)
        surveys.append((yield from subtask(job, done / len(trials) / 2, (done + 1) / len(trials) / 2)))
        if surveys[-1].grew or surveys[-1].unsettled:
            break
    usual = FLAT_SOUPS if rule.lattice.flat else SOUPS
    if surveys[-1].grew:
        usual, limit = usual // 10, BRIEF_LIMIT
    soups = usual if soups is None else soups
    for done, (size, density) in enumerate(GLIDER_TRIALS):
        if count := (soups + done) // len(GLIDER_TRIALS):
            job = surveying(Recipe(rule, size, density, seed + 1), count, limit, executor=executor)
            surveys.append(
                (
                    yield from subtask(
                        job, (1 + done / len(GLIDER_TRIALS)) / 2, (1 + (done + 1) / len(GLIDER_TRIALS)) / 2
                    )
                )
            )
    return Evidence(rule, tuple(surveys))
