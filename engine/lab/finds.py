"""The things worth watching in a survey, each as a scenario."""

from dataclasses import dataclass
from functools import cached_property

from ..analysis.motion import Kind
from ..analysis.species import Species
from ..hints import ViewHints
from ..pattern import Pattern
from ..scenario import Part, Scenario
from ..seeds.placing import GENERATIONS
from ..world import World
from .soup_series import AnyRecipe
from .survey_results import Lifespan, Survey

KINDS = (Kind.GUN, Kind.REPLICATOR, Kind.PUFFER, Kind.RAKE, Kind.GLIDER, Kind.OSCILLATOR)  # the most prized first
_LAPS = 5  # periods that are shown
_MIN_GENERATIONS, _MAX_GENERATIONS = 40, 120  # for which an object is shown, if it has a period or less in them
_AFTERMATH = 12  # generations that are shown of a soup after it has settled


def soup_scenario(recipe: AnyRecipe, number: int, generations: int = GENERATIONS) -> Scenario:
    parts, world = (Part("Soup", recipe.soup(number)),), World(recipe.rule)
    return Scenario(parts=parts, world=world, generations=generations, title=f"Soup {number}", credit=_credit(recipe))


def _credit(recipe: AnyRecipe) -> str:
    density = "" if recipe.density is None else f", density {recipe.density}"
    symmetry = "" if recipe.symmetry == "none" else f", symmetry {recipe.symmetry}"
    return f"Life3D's soup survey: size {recipe.size}{density}, seed {recipe.seed}{symmetry}"


@dataclass(frozen=True)
class Find:
    """An object, or a soup that lived long. `soup` is the number of the first that had it."""

    recipe: AnyRecipe
    soup: int
    what: Species | Lifespan

    @cached_property
    def key(self) -> str:
        """Tells it from other finds, whichever soup had it."""
        what = (
            self.what.code
            if isinstance(self.what, Species)
            else f"{self.recipe.symmetry} {self.recipe.seed} {self.soup}"
        )
        return f"{self.recipe.rule} {what}"

    @property
    def travels(self) -> bool:
        return isinstance(self.what, Species) and bool(self.what.speed)

    @property
    def rank(self) -> tuple[int, int, str]:
        """The least is the best: by `KINDS`, and then the smallest."""
        if isinstance(self.what, Lifespan):
            return KINDS.index(Kind.OSCILLATOR), 0, ""
        return KINDS.index(self.what.kind), self.what.population, self.key

    @property
    def pattern(self) -> Pattern:
        return self.recipe.soup(self.soup) if isinstance(self.what, Lifespan) else self.what.pattern

    @property
    def title(self) -> str:
        if isinstance(self.what, Lifespan):
            return "Longest life"
        return self.what.name or self.what.description.partition(",")[0].capitalize()

    @property
    def facts(self) -> list[str]:
        """Such as `10 cells` and `c/4 diagonal`."""
        if isinstance(self.what, Lifespan):
            return [f"{self.what.generations:,} generations", f"Soup {self.soup:,}"]
        shots = len(self.what.emits) if self.what.kind is Kind.GUN else 0
        doing = f"Fires {shots:,} glider{'s' * (shots > 1)}" if shots else self.what.speed
        return list(filter(None, (f"{self.what.population:,} cells", doing)))

    def scenario(self) -> Scenario:
        if isinstance(self.what, Lifespan):
            return soup_scenario(self.recipe, self.soup, self.what.generations + _AFTERMATH)
        species, rule = self.what, self.recipe.rule
        generations = min(max(_LAPS * species.period, _MIN_GENERATIONS), max(_MAX_GENERATIONS, species.period))
        return Scenario(
            parts=(Part(self.title, species.pattern),),
            world=World(rule),
            generations=generations,
            title=self.title,
            story=f"A {species.description}, of {species.population:,} cells under rule {rule}.",
            credit=f"{_credit(self.recipe)}, soup {self.soup}",
            view=ViewHints(colour="kind") if species.emits else ViewHints(),
        )


def finds_in(found: Survey) -> list[Find]:
    """All its species but the still lifes, the best first."""
    listed = (species for species in found.species if species.kind in KINDS)
    finds = (Find(found.recipe, found.first[species], species) for species in listed)
    return sorted(finds, key=lambda find: find.rank)
