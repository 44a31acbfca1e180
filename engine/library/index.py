"""What built-in presets there are. It reads only the head of each file and needs no numpy, so listing them is quick."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parents[2] / "presets"


class Summary(NamedTuple):
    name: str
    rule: str  # as `Rule` prints it
    generations: int
    title: str
    group: str
    story: str
    credit: str


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def _summary(name: str) -> Summary:
    head = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8").partition("\n[")[0])
    return Summary(name, *(head[field] for field in Summary._fields[1:]))


def summaries(words: str = "") -> list[Summary]:
    """Of the presets that mention each of the words, in any case, by group."""

    def mentions_all(preset: Summary) -> bool:
        text = f"{preset.name} {preset.title} {preset.group} {preset.rule} {preset.story} {preset.credit}".casefold()
        return all(word in text for word in words.casefold().split())

    return sorted(filter(mentions_all, map(_summary, names())), key=lambda preset: preset.group)
