"""A census as rows, for tables, files and lists."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from .objects import Located
from .species import Species

CENSUS_COLUMNS = ("count", "name", "kind", "period", "population", "speed", "code")


def tally(objects: Iterable[Located]) -> list[tuple[Species, int]]:
    """Each species and its count: the commonest first, and unresolved cells last."""
    counts = Counter(found.species for found in objects)
    return sorted(counts.items(), key=lambda row: (not row[0].period, -row[1], row[0].population, row[0].code))


def census_rows(objects: Iterable[Located]) -> list[tuple[Any, ...]]:
    """The `tally` in the columns of `CENSUS_COLUMNS`."""
    return [
        (count, str(species), str(species.kind), species.period, species.population, species.speed, species.code)
        for species, count in tally(objects)
    ]
