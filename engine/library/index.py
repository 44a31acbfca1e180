"""What built-in presets there are. It reads only the head of each file and needs no numpy, so listing them is quick."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..rule_names import full_name

FOLDER = Path(__file__).parents[2] / "presets"
# What a newcomer sees first: varied, good to look at, and quick to load.
START_HERE = (
    "figure-10",
    "5766-implosion",
    "fcc-implosion",
    "compass-gun",
    "4555-kaleidoscope",
    "crystal-growth-1",
    "clouds",
    "445",
    "4555-glider",
    "4555-knot",
    "gosper-gun-tower",
    "gun-between-barriers",
)
# In the order of every list, each with what it holds.
GROUPS = {
    "Showpieces": "Many gliders, timed to make one spectacle",
    "Collisions": "What happens when a glider hits something",
    "Gliders": "Shapes that travel",
    "Glider Guns": "Shapes that fire gliders for ever, in three dimensions",
    "Oscillators and Still Lifes": "Shapes that repeat, or never change",
    "Growing Shapes": "Crystals, clouds and corals, each under a rule of its own",
    "Soups": "Random cells, and what they settle into",
    "Conway: Small Patterns": "Still lifes, oscillators and long-lived seeds of the 2D game",
    "Conway: Spaceships and Guns": "What travels in the 2D game, and what leaves a trail",
    "Conway: Between Barriers": "The 2D game, played inside the 3D rule 5766",
}


class Summary(NamedTuple):
    name: str
    rule: str  # as `Rule` prints it
    generations: int
    title: str
    group: str
    story: str
    credit: str

    def mentions(self, words: str) -> bool:
        """Each of them, in any case."""
        texts = self.name, self.title, self.group, self.rule, full_name(self.rule), self.story, self.credit
        text = " ".join(texts).casefold()
        return all(word in text for word in words.casefold().split())


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def summary(name: str) -> Summary:
    head = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8").partition("\n[")[0])
    return Summary(name, *(head[field] for field in Summary._fields[1:]))


def summaries(words: str = "") -> list[Summary]:
    """Of the presets that mention the words, by group and title."""
    found = (preset for preset in map(summary, names()) if preset.mentions(words))
    return sorted(found, key=lambda preset: (list(GROUPS).index(preset.group), preset.title))
