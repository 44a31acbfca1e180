"""The things worth watching in a survey, each as a scenario."""

from dataclasses import dataclass

from ..analysis.motion import Kind
from ..analysis.species import Species
from ..hints import ViewHints
from ..pattern import Pattern
from ..scenario import Part, Scenario
from ..seeds.placing import GENERATIONS
from ..world import World
from .findings import Lifespan, Survey
from .soup_series import AnyRecipe

KINDS = (Kind.GUN, Kind.REPLICATOR, Kind.PUFFER, Kind.RAKE, Kind.GLIDER, Kind.OSCILLATOR)  # the most prized first
_LAPS = 5  # periods that are shown
_MIN_GENERATIONS, _MAX_GENERATIONS = 40, 120  # for which an object is shown, if it has a period or less in them
_AFTERMATH = 12  # generations that are shown of a soup after it has settled


def best_species(found: Survey) -> list[Species]:
    """All but the still lifes, by `KINDS`. Of one kind, the smallest come first."""
    listed = (species for species in found.species if species.kind in KINDS)
    return sorted(listed, key=lambda one: (KINDS.index(one.kind), one.population, one.period, one.code))


def soup_scenario(recipe: AnyRecipe, number: int, generations: int = GENERATIONS) -> Scenario:
    parts, world = (Part("Soup", recipe.soup(number)),), World(recipe.rule)
    return Scenario(parts=parts, world=world, generations=generations, title=f"Soup {number}", credit=_credit(recipe))


def _credit(recipe: AnyRecipe) -> str:
    density = "" if recipe.density is None else f", density {recipe.density}"
    symmetry = "" if recipe.symmetry == "none" else f", symmetry {recipe.symmetry}"
    return f"Life3D's soup survey: size {recipe.size}{density}, seed {recipe.seed}{symmetry}"


@dataclass(frozen=True)
class Find:
    """An object, or a soup that lived long. `soups` had it, and the first of those is number `soup`."""

    recipe: AnyRecipe
    soup: int
    what: Species | Lifespan
    soups: int = 1

    @staticmethod
    def of(found: Survey, species: Species) -> "Find":
        return Find(found.recipe, found.first[species], species, found.found_in[species])

    @property
    def pattern(self) -> Pattern:
        return self.what.pattern if isinstance(self.what, Species) else self.recipe.soup(self.soup)

    @property
    def title(self) -> str:
        if isinstance(self.what, Lifespan):
            return "Longest life"
        return self.what.name or self.what.description.partition(",")[0].capitalize()

    @property
    def facts(self) -> str:
        """Such as `10 cells, c/4 diagonal`."""
        if isinstance(self.what, Lifespan):
            return f"{self.what.generations:,} generations"
        return ", ".join(filter(None, (f"{self.what.population:,} cells", self.what.speed)))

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
