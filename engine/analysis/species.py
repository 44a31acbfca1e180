"""Objects up to symmetry, phase and position, and the names of the known ones."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from ..barriers import lift, project
from ..errors import LifeError
from ..lattices import Vector, vector
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import BARRIER_RULE, CONWAY
from .apgcodes import apgcode
from .motion import Kind, Motion, kind_of
from .orientations import standard_form
from .repeats import AT_REST

FOLDER = Path(__file__).parents[2] / "presets" / "species"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Species(Motion):
    """Species of one rule are equal if their `code` is.

    `phases` start with `pattern`, a phase of least `population` in a standard orientation, to which
    `displacement` belongs. A gun, rake or puffer `emits` objects in each period, and its phases are
    without those that have left it. A replicator has one phase, of which it makes copies. Cells that
    repeat nothing are `unresolved`, have no phases, and are told apart by population alone.
    """

    rule: Rule
    code: str
    population: int
    phases: tuple[Pattern, ...] = ()
    emits: tuple["Species", ...] = ()

    @staticmethod
    def of(phases: Sequence[Pattern], displacement: Vector, rule: Rule, emits: tuple["Species", ...] = ()) -> "Species":
        """The species of the object that goes through `phases`, and has then moved by `displacement`."""
        least, period = min(map(len, phases)), len(phases)
        form, symmetry, first = min(
            (*standard_form(phase, rule.lattice), at) for at, phase in enumerate(phases) if len(phase) == least
        )
        next_period = [phase.shift(displacement) for phase in phases[:first]]
        cycle = [phase.transform(symmetry) for phase in (*phases[first:], *next_period)]
        corner = np.array(cycle[0].bounds[0], np.int64)
        if rule.lattice.is_fcc:
            corner[0] -= corner.sum(dtype=np.int64) & 1  # so that the cells stay on the lattice
        kind = _kind_of_emitter(displacement, emits) if emits else kind_of(period, displacement)
        prefix = {Kind.STILL: "s", Kind.OSCILLATOR: "p", Kind.GLIDER: "g"}.get(kind, str(kind))
        return Species(
            kind,
            period,
            vector(np.array(symmetry, np.int64) @ displacement),
            rule=rule,
            code=f"{prefix}{period if period > 1 or emits else least}-{blake2b(form, digest_size=5).hexdigest()}",
            population=least,
            phases=tuple(phase.shift(-corner) for phase in cycle),
            emits=emits,
        )

    @staticmethod
    def replicator(pattern: Pattern, period: int, rule: Rule) -> "Species":
        form = Species.of([pattern], AT_REST, rule)
        return replace(form, kind=Kind.REPLICATOR, period=period, code=f"replicator{period}-{form.code[-10:]}")

    @staticmethod
    def unresolved(population: int, rule: Rule) -> "Species":
        return Species(Kind.UNRESOLVED, rule=rule, code=f"u{population}", population=population)

    @property
    def pattern(self) -> Pattern:
        return self.phases[0] if self.phases else Pattern()

    @cached_property
    def name(self) -> str:
        """Empty unless it is a known one. Under 5766, Conway's objects are known in two planes."""
        name = _name_of(self.phases, self.rule)
        if not name and self.rule == BARRIER_RULE:
            # The two planes may lie across any axis.
            for axes in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
                flat = [project(Pattern(phase.cells[:, axes])) for phase in self.phases]
                if all(flat) and (name := _name_of([phase for phase in flat if phase], CONWAY)):
                    break
        return name

    @cached_property
    def apgcode(self) -> str:
        """Catagolue's name for a still life, oscillator or glider of a 2D rule, such as `xq4_153`. Otherwise empty."""
        repeats_exactly = self.kind in (Kind.STILL, Kind.OSCILLATOR, Kind.GLIDER)
        return apgcode(self.phases, self.displacement, self.rule) if repeats_exactly else ""

    def __repr__(self) -> str:
        return f"<Species {self.code}: {self}>"

    def _repr_svg_(self) -> str | None:
        """For Jupyter."""
        return self.pattern._repr_svg_(self.rule.lattice) if self.phases else None

    def __str__(self) -> str:
        if self.name or not self.period:
            return self.name or f"{self.population:,} active cell{'s' if self.population > 1 else ''}"
        return f"{self.population:,}-cell {self.description.partition(',')[0]}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Species) and (self.code, self.rule) == (other.code, other.rule)

    def __hash__(self) -> int:
        return hash(self.code)


def _kind_of_emitter(displacement: Vector, emits: Sequence[Species]) -> Kind:
    if not any(displacement):
        return Kind.GUN
    return Kind.RAKE if all(one.kind is Kind.GLIDER for one in emits) else Kind.PUFFER


def _name_of(phases: Sequence[Pattern], rule: Rule) -> str:
    for phase in phases:
        if (names := _names_by_form(rule, len(phase))) and (name := names.get(standard_form(phase, rule.lattice)[0])):
            return name
    return ""


@cache
def _names_by_form(rule: Rule, population: int) -> dict[bytes, str]:
    same_size = {name: cells for name, cells in known(rule).items() if len(cells) == population}
    return {standard_form(cells, rule.lattice)[0]: name for name, cells in same_size.items()}


@cache
def known(rule: Rule) -> dict[str, Pattern]:
    """One phase of each named object of a rule."""
    return {name: pattern_from_table(entry) for name, entry in _library().get(rule, {}).items()}


def known_rules() -> tuple[Rule, ...]:
    """The rules that have named objects."""
    return tuple(_library())


@cache
def nameable(rule: Rule) -> dict[str, Pattern]:
    """The `known` objects and, under 5766, Conway's in two planes. Some of those live only between barriers."""
    lifted = {name: lift(cells) for name, cells in known(CONWAY).items()} if rule == BARRIER_RULE else {}
    return lifted | known(rule)


def named(name: str, rule: Rule) -> Pattern:
    if name not in nameable(rule):
        raise LifeError(f'Rule {rule.name} has no object called "{name}"')
    return nameable(rule)[name]


def pattern_from_table(entry: Mapping[str, Any]) -> Pattern:
    """The cells of a TOML table: its list of `cells`, or its `rows` of `.` and `O` with the top one first."""
    if "rows" not in entry:
        return Pattern(entry["cells"], entry.get("states"))
    rows = entry["rows"].split()[::-1]
    if set("".join(rows)) - set(".O"):
        raise LifeError("Rows are drawn with . and O only")
    return Pattern((x, y, 0) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O")


@cache
def _library() -> dict[Rule, dict[str, Any]]:
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml")))
    return {Rule.parse(data["rule"]): data["species"] for data in files}
