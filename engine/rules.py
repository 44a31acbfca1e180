"""Rules, and the notations that people write them in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from .errors import LifeError
from .lattices import CUBIC, FCC, MAX_STATES, SQUARE, Lattice, cubic

# Name: text. `Rule.parse` takes either.
NAMED_RULES = {
    "Life 4555": "4555",
    "Life 5766": "5766",
    "FCC 3333": "FCC 3333",
    "Conway's Life": "B3/S23",
    "FCC 4633": "FCC 4633",
    "Life 5655": "5655",
    "445": "4/4/5/M",
    "Amoeba": "9-26/5-7,12-13,15/5/M",
    "Architecture": "4-6/3/2/M",
    "3D Brain": "/4/2/M",
    "Builder": "2,6,9/4,6,8-9/10/M",
    "Clouds": "13-26/13-14,17-19/2/M",
    "Coral": "5-8/6-7,9,12/4/M",
    "Crystal Growth 1": "0-6/1,3/2/N",
    "Crystal Growth 2": "1-2/1,3/5/N",
    "Diamond Growth": "5-6/1-3/7/N",
    "Pyroclastic": "4-7/6-8/10/M",
    "Slow Decay": "13-26/10-26/3/M",
}
_ALIASES = {name.upper(): text for name, text in NAMED_RULES.items()} | dict.fromkeys(
    ("LIFE", "CONWAY", "2333"), "B3/S23"
)
# Bays writes these four digits for a rule that is not on the cubic lattice.
_ELSEWHERE = {"3333": "FCC 3333", "4633": "FCC 4633", "3434": "B34/S34"}
_GOLLY_LATTICES = {"": CUBIC, "F": cubic("001"), "C": cubic("100"), "E": cubic("010"), "H": FCC}
_SOFTOLOGY_LATTICES = {"M": CUBIC, "N": cubic("001")}

_COUNTS = r"([\d,.\- ]*)"
_PREFIX = re.compile(r"(?:LIFE[. ]([01]{3})[ .:]|(FCC|2D))\s*|LIFE\s*(?=[\d(])")
_BAYS = re.compile(r"R?\s*\(?\s*(?:(\d)(\d)(\d)(\d)|(\d+)[ ,]+(\d+)[ ,]+(\d+)[ ,]+(\d+))\s*\)?")
_GOLLY = re.compile(rf"3D{_COUNTS}/{_COUNTS}([FVCEHM]?)")
_SOFTOLOGY = re.compile(rf"{_COUNTS}/{_COUNTS}/(\d+)/(M|N|VN)")
_STATES = r"(?:/[CG]?(\d+))?"
_BIRTH_FIRST = re.compile(rf"B{_COUNTS}[/_]?S{_COUNTS}{_STATES}")
_SURVIVE_FIRST = re.compile(rf"S?{_COUNTS}(?:/B?|B){_COUNTS}{_STATES}")


@dataclass(frozen=True, init=False)
class Rule:
    """A live cell stays on a count in `survive`; an empty site is born on a count in `birth`.

    Above two `states`, a cell that fails to survive decays for `states - 2` generations,
    neither counting as a neighbour nor leaving its site free.
    """

    survive: frozenset[int]
    birth: frozenset[int]
    lattice: Lattice
    states: int

    def __init__(self, survive: Iterable[int], birth: Iterable[int], lattice: Lattice = CUBIC, states: int = 2) -> None:
        vars(self).update(
            survive=frozenset(map(int, survive)), birth=frozenset(map(int, birth)), lattice=lattice, states=states
        )
        most = len(lattice.offsets)
        for count in sorted(self.survive | self.birth, reverse=True):
            if not 0 <= count <= most:
                raise LifeError(f"A cell has {most} neighbours on this lattice, so it cannot count {count}")
        if 0 in self.birth:
            raise LifeError("Birth on 0 neighbours would fill all of space at once")
        if not 2 <= states <= MAX_STATES:
            raise LifeError(f"A rule has 2 to {MAX_STATES} states, not {states}")

    @staticmethod
    def parse(text: str, lattice: Lattice | None = None) -> Rule:
        """Read a rule's name or any of its notations.

        `lattice` is for text that names none, where the context does: a 2D file, say.
        """
        if len(text) > 400:
            raise LifeError("A rule is at most 400 characters long")
        try:
            return _parse(text, lattice)
        except LifeError as error:
            raise LifeError(f'Rule "{text.strip()}": {error}') from None

    @property
    def notations(self) -> dict[str, str]:
        """The rule in each notation that can express it, the customary one first."""
        lattice, survive, birth = self.lattice, _ranges(self.survive), _ranges(self.birth)
        prefix = {"fcc": "FCC ", "square": "2D "}.get(lattice.name, f"Life.{lattice.neighbourhood} ")
        states = f"/C{self.states}" if self.states > 2 else ""
        texts = {}
        if lattice.flat:
            survive, birth = ("".join(map(str, sorted(counts))) for counts in (self.survive, self.birth))
        elif self.states == 2 and survive and birth and "," not in survive + birth:
            ends = [str(end(counts)) for counts in (self.survive, self.birth) for end in (min, max)]
            texts["Bays"] = "".join(ends) if len("".join(ends)) == 4 else f"({' '.join(ends)})"
        for letter, known in _SOFTOLOGY_LATTICES.items():
            if lattice == known:
                texts["Softology"] = f"{survive}/{birth}/{self.states}/{letter}"
        texts["B/S"] = f"B{birth}/S{survive}{states}"
        for letter, known in _GOLLY_LATTICES.items():
            if lattice == known and self.states == 2:
                texts["Golly 3D"] = f"3D{survive}/{birth}{letter}".replace("-", "..")
        return {name: text if self._is(text) else prefix + text for name, text in texts.items()}

    def _is(self, text: str) -> bool:
        try:
            return _parse(text, None) == self
        except LifeError:
            return False

    def __str__(self) -> str:
        return next(iter(self.notations.values()))

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


def _parse(text: str, lattice: Lattice | None) -> Rule:
    text = " ".join(text.upper().translate(str.maketrans("\u2013\u2212\u2019", "--'")).split())
    text = _ALIASES.get(text, text) if lattice is None or not text.isdigit() else text
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
        if prefix[1]:
            lattice = cubic(prefix[1])
        elif prefix[2]:
            lattice = FCC if prefix[2] == "FCC" else SQUARE
    if match := _BAYS.fullmatch(text):
        return _bays([digits for digits in match.groups() if digits], lattice)
    text = re.sub(r" ?([/A-Z]) ?", r"\1", text)
    if match := _GOLLY.fullmatch(text):
        letter = match[3].replace("V", "F").replace("M", "")
        return Rule(_counts(match[1]), _counts(match[2]), _GOLLY_LATTICES[letter])
    if match := _SOFTOLOGY.fullmatch(text):
        return Rule(_counts(match[1]), _counts(match[2]), _SOFTOLOGY_LATTICES[match[4][-1]], int(match[3]))
    if match := _BIRTH_FIRST.fullmatch(text):
        return _lettered(match[2], match[1], int(match[3] or 2), lattice)
    if lattice and (match := re.fullmatch(rf"B{_COUNTS}", text)):  # as some 2D files write B234/S
        return _lettered("", match[1], 2, lattice)
    if match := _SURVIVE_FIRST.fullmatch(text):
        return _lettered(match[1], match[2], int(match[3] or 2), lattice)
    if re.fullmatch(r"[BS\d/]*/[BS\d/]*[HV]", text):
        raise LifeError("Hexagonal and von Neumann neighbourhoods in 2D are not supported")
    if re.fullmatch(r"B(\d-?[ACEIJKNQRTWYZ]*)*[/_]?S(\d-?[ACEIJKNQRTWYZ]*)*(/[CG]?\d+)?", text):
        raise LifeError("Non-totalistic rules are not supported")
    if re.match(r"R\d+,C\d", text):
        raise LifeError("Larger than Life rules are not supported")
    raise LifeError("Not a rule that Life3D runs. It takes the likes of 4555, FCC 3333, B3/S23, 3D4,5/5 and 4/4/5/M")


def _bays(ends: list[str], lattice: Lattice | None) -> Rule:
    digits = "".join(ends)
    if lattice is None and digits in _ELSEWHERE:
        raise LifeError(f"This could be {_ELSEWHERE[digits]} or Life.111 {digits}: write one of those")
    if lattice is None and digits == "2333":
        lattice = SQUARE
    return Rule(_counts("-".join(ends[:2])), _counts("-".join(ends[2:])), lattice or CUBIC)


def _lettered(survive: str, birth: str, states: int, lattice: Lattice | None) -> Rule:
    """Digits run together in 2D, where S23 is 2 and 3, but not in 3D, where it is 23."""
    digits_only = re.fullmatch(r"\d*", survive + birth)
    if lattice is None:
        ordered = all(list(part) == sorted(set(part)) for part in (survive, birth))
        small = digits_only and int(survive or 0) <= 26 and int(birth or 0) <= 26
        lattice = SQUARE if digits_only and "9" not in survive + birth and (ordered or not small) else CUBIC
        if lattice.flat:
            # Under a birth count of 4 or more nothing in 2D can grow, so 3D is as likely meant.
            solid = None
            if small and int(birth or 0) >= 4:
                solid = Rule(_counts(survive), _counts(birth), CUBIC, states)
            elif (survive, birth) in (("45", "5"), ("567", "6"), ("56", "5")):
                solid = Rule(map(int, survive), map(int, birth), CUBIC, states)
            if solid:
                flat = f"2D B{birth}/S{survive}" + (f"/C{states}" if states > 2 else "")
                usual = f"{_ranges(solid.survive)}/{_ranges(solid.birth)}/{states}/M"
                raise LifeError(f"This could be {flat} or, in 3D, {usual}: write one of those")
    if lattice.flat and digits_only:
        return Rule(map(int, survive), map(int, birth), lattice, states)
    return Rule(_counts(survive), _counts(birth), lattice, states)


def _counts(text: str) -> set[int]:
    counts: set[int] = set()
    for item in re.sub(r" ?(-|\.\.) ?", "-", text).replace(",", " ").split():
        if not (match := re.fullmatch(r"(\d+)(?:-(\d+))?", item)):
            raise LifeError(f"{item} is neither a count nor a range such as 5-7")
        low, high = int(match[1]), int(match[2] or match[1])
        if low > high:
            raise LifeError(f"The range {low} to {high} runs backwards")
        counts.update(range(low, min(high, 26) + 1), [high])
    return counts


def _ranges(counts: Iterable[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(counts)), lambda at: at[1] - at[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
