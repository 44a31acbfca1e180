"""A soup from the settings of the Random Soup panel, for a new run or in place of the one that a run has.

A run that the panel made keeps a copy of the settings, and a digest of the seed that they gave. Only while its seed
still has that digest can they replace it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from math import prod
from typing import Protocol

from ...engine import Box, Rule, Space, Torus, World
from ...engine.film.bake import Bake, bake_job
from ...engine.film.budget import largest_budget
from ...engine.film.view import View
from ...engine.jobs import Job, subtask
from ...engine.scenario import Part, Scenario
from ...engine.seeds.soups import lively_density, soup_job
from ..blender.updates import without_updates
from ..run import Run, scenarios, storage
from ..run.parts import parts_of
from ..run.styling import wanted_analyses
from ..scene import preferences
from ..scene.staging import scenes_of

ATTRIBUTE = "life3d_soup"
_COPIED = ("size", "automatic", "density", "symmetry", "stirring", "seed", "space")


class Recipe(Protocol):
    """The types of the settings that `features.soup` declares."""

    rule: str
    size: Sequence[int]
    automatic: bool
    density: float
    symmetry: str
    stirring: int
    seed: int
    space: str
    generations: int


class StoredRecipe(Recipe, Protocol):
    digest: str
    made_space: str
    changes: int
    made_changes: int


def stored(run: Run) -> StoredRecipe:
    recipe: StoredRecipe = getattr(run.object, ATTRIBUTE)
    return recipe


def is_soup(run: Run) -> bool:
    """Whether its seed is still the one that the panel made, so that nothing is lost by making another."""
    return bool(stored(run).digest) and stored(run).digest == _digest(run) and not parts_of(run)


def is_outdated(run: Run) -> bool:
    return stored(run).changes != stored(run).made_changes and is_soup(run)


def follow_lattice(run: Run) -> None:
    """A rule on other sites needs a soup of its own."""
    old, new = run.scenario.world.rule.lattice, scenarios.typed_rule(run).lattice
    if (old.flat, old.is_fcc) != (new.flat, new.is_fcc) and is_soup(run):
        stored(run).changes += 1


def sites(run: Run) -> int:
    return prod(_sides(stored(run), Rule.parse(stored(run).rule)))


def _digest(run: Run) -> str:
    def digest() -> str:
        seed = run.scenario.pattern
        return blake2b(seed.cells.tobytes() + seed.states.tobytes(), digest_size=12).hexdigest()

    return storage.cached(run.settings, "seed digest", digest)


def _sides(recipe: Recipe, rule: Rule) -> list[int]:
    width, height, depth = recipe.size
    return [width, height, 1 if rule.lattice.flat else depth]


def _world(recipe: Recipe) -> World:
    rule = Rule.parse(recipe.rule)
    sides = _sides(recipe, rule)
    room = [side + side % 2 * rule.lattice.is_fcc for side in sides]  # an FCC torus needs even sides
    return World(rule, {"open": None, "box": Box(*sides), "torus": Torus(*room)}[recipe.space])


def _typed_space(run: Run) -> Space:
    """The text of an object's shape cannot be read back."""
    space = run.scenario.world.space
    return space if run.settings.space == str(space) else Space.parse(run.settings.space)


def _soup_bake_job(recipe: Recipe, world: World, budget: int, bake: Callable[[Scenario], Job[Bake]]) -> Job[Bake]:
    """The settings are read at once, so the job holds nothing of Blender's."""
    rule, density = world.rule, None
    if not recipe.automatic:
        density = round(recipe.density / 100, 6)
    elif not recipe.stirring:
        density = lively_density(rule)
    seed = soup_job(_sides(recipe, rule), density, recipe.seed, rule.lattice, recipe.symmetry, recipe.stirring, budget)
    empty = Scenario(parts=(), world=world, generations=recipe.generations, title=f"Soup {recipe.seed}")

    def job() -> Job[Bake]:
        parts = (Part("Soup", (yield from subtask(seed, 0, 0.1))),)
        return (yield from subtask(bake(replace(empty, parts=parts)), 0.1, 1))

    return job()


class Making:
    """A soup for a new run."""

    def __init__(self, recipe: Recipe) -> None:
        self._values = {name: getattr(recipe, name) for name in _COPIED} | {"size": tuple(recipe.size)}
        self.job = _soup_bake_job(
            recipe, _world(recipe), largest_budget(), partial(bake_job, budget=preferences.budget())
        )

    def finish(self, run: Run) -> None:
        recipe = stored(run)
        with without_updates():
            for name, value in self._values.items():
                setattr(recipe, name, value)
        recipe.digest, recipe.made_space = _digest(run), run.settings.space


class Remaking:
    """A soup in place of a run's own, about the same centre. A space that was typed in the Run panel stays."""

    def __init__(self, run: Run, with_parents: bool, thrifty: bool) -> None:
        recipe, settings, old = stored(run), run.settings, run.scenario
        world, wanted, budget = _world(recipe), wanted_analyses(run, with_parents), settings.budget
        self._changes, self._title, self._shape = recipe.changes, old.title, View.of(old).shape
        self._space_is_typed = settings.space != recipe.made_space
        typed = _typed_space(run) if self._space_is_typed else None

        def bake(soup: Scenario) -> Job[Bake]:
            return bake_job(soup.with_world(space=typed), wanted, None, budget, thrifty)

        self.job = _soup_bake_job(recipe, world, budget, bake)

    def finish(self, run: Run, bake: Bake) -> None:
        """For once the bake is in the run. Names and a shape that the user has not chosen follow the soup."""
        recipe = stored(run)
        recipe.digest, recipe.made_changes = _digest(run), self._changes
        if not self._space_is_typed:
            recipe.made_space = str(bake.scenario.world.space)
        for block in (run.object, *scenes_of(run)):
            if block.name.partition(".")[0] == self._title != bake.scenario.title:
                block.name = bake.scenario.title
        if run.settings.shape == self._shape != (shape := View.of(bake.scenario).shape):
            run.settings.shape = shape
