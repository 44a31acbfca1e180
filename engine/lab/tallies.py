"""What a long search has found so far, kept so that it can be resumed, or merged with other machines' searches.

A tally holds the survey of each portion apart, by its seed and number. So soups that two tallies both have are counted
once. Its file is lines of JSON: the settings, then each new species and each portion as it ends. Lines are only ever
added, so an interruption loses just the portions under way, and a last line that was cut short is dropped.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from ..analysis.recognition import Kind
from ..analysis.species import Species
from ..errors import LifeError, is_whole
from ..jobs import Job
from ..lattices import vector
from ..pattern import Pattern
from ..rules import Rule
from ..world import World
from .parallel import parallel_job
from .soup_series import MAX_SOUPS, AnyRecipe, recipe_for
from .survey_results import COUNTS, Lifespan, Survey

FORMAT = 1  # it also stands for how soups and rules are made, and cut into portions
MAX_PORTIONS = 1_000_000  # in one search
_MARK = "life3d tally"


class Tally:
    """With a `path`, it starts from what that file has, if it exists, and adds to the file as it goes."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = None if path is None else Path(path)
        self.settings: dict[str, object] = {}
        self.portions: dict[tuple[int, int], Survey] = {}  # by seed and number
        self._species: dict[tuple[Rule, str], Species] = {}  # those that have a line
        self._cut_at: int | None = None  # where the file's unfinished last line begins
        self._line_break = b""  # if the last line lacks only that
        if self.path and self.path.exists():
            self._read(self.path)

    def surveys(self) -> list[Survey]:
        """The total for each recipe: in a survey that is one for each seed, and in a hunt one for each rule."""
        totals: dict[AnyRecipe, Survey] = {}
        for _, found in sorted(self.portions.items()):
            totals.setdefault(found.recipe, Survey(found.recipe)).add(found)
        return list(totals.values())

    def fill_job(
        self,
        settings: Mapping[str, object],
        seed: int,
        portions: range,
        work: Callable[[int], Job[Survey]],
        is_done: Callable[[int, Survey], bool],
        executor: Executor | None,
    ) -> Job[None]:
        """Do the portions that it lacks, or of which it has too little."""
        if len(portions) > MAX_PORTIONS:
            raise LifeError(f"A tally takes up to {MAX_PORTIONS:,} portions of soups at a time. Ask for fewer soups")
        self._agree(settings)
        due = [one for one in portions if not ((found := self.portions.get((seed, one))) and is_done(one, found))]
        numbers = iter(due)
        yield from parallel_job(work, due, lambda found: self._add(seed, next(numbers), found), executor)

    def merge(self, other: "Tally") -> None:
        """Take in what another search with the same settings found."""
        if other.settings:
            self._agree(other.settings)
        for (seed, portion), found in sorted(other.portions.items()):
            self._add(seed, portion, found)

    def _agree(self, settings: Mapping[str, object]) -> None:
        if not self.settings:
            self._write([{_MARK: FORMAT, **settings}])
            self.settings = dict(settings)
        for name, value in settings.items():
            if (held := self.settings.get(name)) != value:
                held, value = ("the default" if one is None else one for one in (held, value))
                raise LifeError(f"{self.path or 'The tally'} is of another search: its {name} is {held}, not {value}")

    def _is_news(self, seed: int, portion: int, found: Survey) -> bool:
        """A portion's first soups are always the same, so the longer of two has all of the shorter."""
        return (seed, portion) not in self.portions or found.soups > self.portions[seed, portion].soups

    def _add(self, seed: int, portion: int, found: Survey) -> None:
        if self._is_news(seed, portion, found):
            if self.path:
                lines = [line for species in found.species for line in self._lines_for(species)]
                self._write([*lines, {"seed": seed, "portion": portion, **_survey_data(found)}])
            self.portions[seed, portion] = found

    def _lines_for(self, species: Species) -> Iterator[dict[str, object]]:
        if (species.rule, species.code) not in self._species:
            self._species[species.rule, species.code] = species
            for other in species.emits:
                yield from self._lines_for(other)
            yield _species_data(species)

    def _write(self, lines: list[dict[str, object]]) -> None:
        if self.path:
            text = "".join(json.dumps(line, separators=(",", ":"), default=int) + "\n" for line in lines)
            with self.path.open("ab") as file:
                if self._cut_at is not None:
                    file.truncate(self._cut_at)
                file.write(self._line_break + text.encode())
            self._cut_at, self._line_break = None, b""

    def _read(self, path: Path) -> None:
        with path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                try:
                    if line.strip():
                        self._read_line(json.loads(line, parse_constant=int))  # which refuses NaN
                    self._line_break = b"" if line.endswith(b"\n") else b"\n"
                except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
                    if not self.settings:
                        raise LifeError(f"{path} is {error if isinstance(error, LifeError) else 'no tally'}") from None
                    if line.endswith(b"\n"):
                        raise LifeError(f"{path}: line {number:,} is damaged") from None
                    self._cut_at = file.tell() - len(line)

    def _read_line(self, data: dict[str, Any]) -> None:
        if not self.settings:
            if _count(data.pop(_MARK)) > FORMAT:
                raise LifeError("a tally in a newer format. Update Life3D to read it")
            self.settings = {"search": data["search"]} | data
        elif "code" in data:
            species = _species_from(data, self._species)
            self._species[species.rule, species.code] = species
        else:
            key, found = (_count(data["seed"], 2**128), _count(data["portion"])), _survey_from(data, self._species)
            own = {"rule": str(found.recipe.rule), "size": found.recipe.size, "symmetry": found.recipe.symmetry}
            if found.recipe.seed != key[0] or any(self.settings.get(name, own[name]) != own[name] for name in own):
                raise ValueError
            if self._is_news(*key, found):
                self.portions[key] = found


def _species_data(species: Species) -> dict[str, object]:
    data = {name: getattr(species, name) for name in ("code", "kind", "period", "displacement", "population")}
    phases = [[[*cell, state] for cell, state in zip(one, one.states.tolist(), strict=True)] for one in species.phases]
    return data | {"rule": str(species.rule), "emits": [one.code for one in species.emits], "phases": phases}


def _species_from(data: dict[str, Any], known: Mapping[tuple[Rule, str], Species]) -> Species:
    rule = Rule.from_stored(data["rule"])
    phases = tuple(Pattern([cell[:3] for cell in one], [cell[3] for cell in one]) for one in data["phases"])
    for phase in phases:
        World(rule).check(phase)
    return Species(
        Kind(data["kind"]),
        _count(data["period"]),
        vector(data["displacement"]),
        rule=rule,
        code=str(data["code"]),
        population=_count(data["population"]),
        phases=phases,
        emits=tuple(known[rule, code] for code in data["emits"]),
    )


def _survey_data(found: Survey) -> dict[str, object]:
    recipe = found.recipe
    return {
        "recipe": [str(recipe.rule), recipe.size, recipe.density, recipe.seed, recipe.symmetry],
        **{name: getattr(found, name) for name in COUNTS},
        "species": {one.code: [count, found.found_in[one], found.first[one]] for one, count in found.species.items()},
        "slowest": found.slowest,
    }


@lru_cache(maxsize=64)
def _recipe_from(rule: str, size: int, density: float | None, seed: int, symmetry: str) -> AnyRecipe:
    return recipe_for(Rule.from_stored(rule), size, density, seed, symmetry)


def _survey_from(data: dict[str, Any], known: Mapping[tuple[Rule, str], Species]) -> Survey:
    found = Survey(_recipe_from(*data["recipe"]))
    for name in COUNTS:
        setattr(found, name, _count(data[name]))
    for code, (count, soups, first) in data["species"].items():
        species = known[found.recipe.rule, code]
        found.species[species], found.found_in[species] = _count(count, 2**63), _count(soups)
        found.first[species] = _count(first)
    found.slowest = [Lifespan(_count(age, 10**7), _count(number)) for age, number in data["slowest"]]
    return found


def _count(value: Any, most: int = MAX_SOUPS) -> int:
    if not is_whole(value, 0, most):
        raise ValueError
    return int(value)
