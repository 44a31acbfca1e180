"""A census as rows, for tables, files and lists, and in words."""

from collections.abc import Iterable
from typing import Any

from .censuses import CENSUS_COLUMNS, Census, census_row
from .motion import Kind
from .objects import Located
from .recognition import Identity
from .species import Species

__all__ = ["CENSUS_COLUMNS", "census_rows", "listing", "outlook", "tally"]

MAX_LISTED = 4  # species in a sentence


def tally(objects: Iterable[Located]) -> list[tuple[Species, int]]:
    """Each species and its count: the commonest first, and unresolved cells last."""
    return Census(found.species for found in objects).commonest_first()


def census_rows(objects: Iterable[Located]) -> list[tuple[Any, ...]]:
    """The `tally` in the columns of `CENSUS_COLUMNS`."""
    return [census_row(species, count) for species, count in tally(objects)]


def listing(species: Iterable[Species]) -> str:
    """Such as `8 x Block, Loaf`. Unresolved cells are left out."""
    counts = Census(species).commonest_first()
    known = [f"{count:,} x {one}" if count > 1 else str(one) for one, count in counts if one.period]
    return ", ".join(known[:MAX_LISTED]) + (" and more" if len(known) > MAX_LISTED else "")


def outlook(found: Identity, start: int = 0) -> str:
    """What comes of a pattern that has `objects`, in a sentence or two. It was identified in generation `start`."""
    if found.kind is Kind.SCATTERING:
        parted = f"Its objects never meet again: {listing(found.objects)}"
        return f"It has a lifespan of {start + found.settles:,}. {parted}" if found.settles else parted
    first = found.objects[0]
    if found.kind is Kind.REPLICATOR:
        return f"It makes copies of itself in {first.period:,} generations"
    deed = "leaves" if found.kind is Kind.PUFFER else "fires"
    output = f"{deed} {listing(first.emits)} every {first.period:,} generations"
    return f"It {output}" if len(found.objects) == 1 else f"It holds {listing(found.objects)}. One {output}"
