"""Species with their counts, and the table that they make."""

from collections import Counter
from typing import Any

from ..display.tables import ShownAsTable, Table, counted
from .species import Species

CENSUS_COLUMNS = ("count", "name", "kind", "period", "population", "speed", "code", "apgcode")


class Census(ShownAsTable, Counter[Species]):
    """How many objects there are of each species."""

    def commonest_first(self) -> list[tuple[Species, int]]:
        """Unresolved cells come last."""
        return sorted(self.items(), key=lambda row: (not row[0].period, -row[1], row[0].population, row[0].code))

    def __add__(self, other: Counter[Species]) -> "Census":  # type: ignore[override]
        return Census(super().__add__(other))

    def __sub__(self, other: Counter[Species]) -> "Census":
        return Census(super().__sub__(other))

    def _table(self) -> Table:
        title = f"Census: {counted(self.total(), 'object')} of {len(self):,} species"
        rows = (census_row(species, count) for species, count in self.commonest_first())
        return Table(title, [name.title() for name in CENSUS_COLUMNS], rows, len(self))


def census_row(species: Species, count: int) -> tuple[Any, ...]:
    """In the columns of `CENSUS_COLUMNS`."""
    return count, str(species), str(species.kind), *(getattr(species, name) for name in CENSUS_COLUMNS[3:])
