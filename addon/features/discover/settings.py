"""`WindowManager.life3d_discover`: what to search, and what the search has found so far."""

from bpy.props import IntProperty
from bpy.types import WindowManager

from ....engine.jobs import Job
from ....engine.lab.finds import Find, finds_in
from ....engine.lab.hunt import MAX_RULES
from ....engine.lab.soup_series import MAX_SOUPS, AnyRecipe
from ....engine.lab.survey_results import Lifespan, Survey
from ....engine.lab.tallies import Tally
from ...blender.context import Context
from ...blender.settings import Settings
from ...ui.properties import choice, rule_field
from ...ui.state import WindowState

ROWS = 4  # finds on a page


def _stay_in_list(settings: "Discover", _context: Context) -> None:
    if settings.page > (last := Discoveries.get().pages):
        settings.page = last


class Discover(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_discover"

    mode: choice(
        "Search",
        "What to search",
        {
            "survey": ("Survey", "Run many symmetric soups under one rule, and list what comes out of them"),
            "hunt": ("Rule Hunt", "Try random rules, in search of guns, puffers and gliders"),
        },
    )
    rule: rule_field("The rule to survey", default="4555")
    symmetry: choice(
        "Symmetry",
        "Which symmetries the soups take in turn",
        {
            "polar": ("For Gliders", "Those that one glider can have"),
            "any": ("Every Group", "Every symmetry group of the lattice. Guns come from the largest"),
            "C1": ("None", "Soups without symmetry, which seldom make anything rare"),
        },
    )
    soups: IntProperty(name="Soups", description="How many to run", default=500_000, min=1, max=MAX_SOUPS)
    lattice: choice(
        "Lattice",
        "Where the rules run",
        {
            "cubic": ("Cubic", "26 neighbours, in three dimensions"),
            "fcc": ("FCC", "12 neighbours, as in a stack of spheres"),
            "2d": ("2D", "8 neighbours, as in Conway's Life"),
        },
    )
    rules: IntProperty(name="Rules", description="How many to try", default=100, min=1, soft_max=5000, max=MAX_RULES)
    seed: IntProperty(
        name="Seed", description="Another gives other soups and rules. It goes up as a search ends", min=0
    )
    page: IntProperty(name="Page", description="Step through the finds", default=1, min=1, update=_stay_in_list)


def discover_settings(context: Context) -> Discover:
    return Discover.of(context.window_manager)


class Discoveries(WindowState):
    """It grows as a search runs, so that Esc loses nothing. Searches for the same `subject` add to it."""

    def __init__(self) -> None:
        self.shown_key = self.shown_stamp = ""  # of the find that was last played, and of its run
        self.begin(())

    def begin(self, subject: tuple[str, ...]) -> None:
        self.subject, self.tally, self.soups = subject, Tally(), 0
        self.finds: list[Find] = []  # the best first

    @property
    def is_hunt(self) -> bool:
        return self.subject[:1] == ("hunt",)

    @property
    def pages(self) -> int:
        return max(1, -(-len(self.finds) // ROWS))

    def watching(self, search: Job[object]) -> Job[None]:
        """The search, with its finds listed as they come."""
        listed = dict(self.tally.portions)
        try:
            for done in search:
                if len(listed) < len(self.tally.portions):
                    self._list_news(listed)
                yield done
        finally:
            search.close()
            self._list_news(listed)

    def _list_news(self, listed: dict[tuple[int, int], Survey]) -> None:
        by_key = {find.key: find for find in self.finds}
        for portion, found in self.tally.portions.items():
            if listed.get(portion) is not found:
                self.soups += found.soups - (listed[portion].soups if portion in listed else 0)
                by_key = {find.key: find for find in finds_in(found)} | by_key
                listed[portion] = found
        self.finds = sorted(by_key.values(), key=lambda find: find.rank)

    def note_lifespan(self, recipe: AnyRecipe, lifespan: Lifespan) -> None:
        """List a long-lived soup, unless one that lived longer is there."""
        if all(lifespan > find.what for find in self.finds if isinstance(find.what, Lifespan)):
            others = [find for find in self.finds if not isinstance(find.what, Lifespan)]
            self.finds = sorted([Find(recipe, lifespan.soup, lifespan), *others], key=lambda find: find.rank)


CLASSES = (Discover,)
