"""Rules, and the notations that people write them in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from numbers import Integral
from typing import NamedTuple

from .errors import LifeError
from .lattices import CUBIC, FCC, MAX_STATES, SQUARE, Lattice, cubic
from .rule_names import FLAT_TEXT_BY_NAME, TEXT_BY_NAME, name_key, short_name

# Bays writes these four digits for a rule that is not on the cubic lattice.
_BAYS_ON_OTHER_LATTICES = {"3333": "FCC 3333", "4633": "FCC 4633", "3434": "2D B34/S34"}
_GOLLY_LATTICES = {"": CUBIC, "F": cubic("001"), "C": cubic("100"), "E": cubic("010"), "H": FCC}
_SOFTOLOGY_LATTICES = {"M": CUBIC, "N": cubic("001")}

_COUNTS = r"([\d,.\- ]*)"
_LABEL = re.compile(r"(?:RULE|BAYS(?:'S?)?)\b ?[:=]? ?")
_PREFIX = re.compile(r"(?:LIFE[. ]([01]{3})[ .:]|(FCC|2D))\s*|(3D) ?(?:LIFE ?)?(?=[BS(]|\d{4}$)|LIFE\s*(?=[\d(])")
_BAYS = re.compile(r"R?\s*\(?\s*(?:(\d)(\d)(\d)(\d)|(\d+)[ ,]+(\d+)[ ,]+(\d+)[ ,]+(\d+))\s*\)?")
_GOLLY = re.compile(rf"3D{_COUNTS}/{_COUNTS}([FVCEHM]?)")
_SOFTOLOGY = re.compile(rf"{_COUNTS}/{_COUNTS}/(\d+)/(M|MOORE|N|VN|(?:VON)?NEUMANN)")
_STATES = r"(?:/[CG]?(\d+))?"
_BIRTH_FIRST = re.compile(rf"B{_COUNTS}[/_]?S{_COUNTS}{_STATES}")
_SURVIVE_FIRST = re.compile(rf"S?{_COUNTS}(?:/B?|B){_COUNTS}{_STATES}")
_STORED_FLAT = re.compile(r"B1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?(/C\d+)?")
_TEENS = range(12, 20)  # as likely one count as two digits. From 23 on, a count on its own is of no use


class _Context(NamedTuple):
    """What is known of the lattice, apart from the rule's text. `Rule.parse` explains the fields."""

    lattice: Lattice | None = None
    replacing: Rule | None = None
    solid: bool = False

    @property
    def flat(self) -> bool:
        lattice = self.lattice or (self.replacing and self.replacing.lattice)
        return bool(lattice and lattice.flat)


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
        survive, birth = list(survive), list(birth)
        for number in (*survive, *birth, states):
            if not isinstance(number, Integral):
                raise LifeError(f"A rule's counts and its number of states are whole numbers, not {number!r}")
        vars(self).update(
            survive=frozenset(map(int, survive)), birth=frozenset(map(int, birth)), lattice=lattice, states=int(states)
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
    def parse(
        text: str | int, lattice: Lattice | None = None, *, replacing: Rule | None = None, solid: bool = False
    ) -> Rule:
        """Read a rule's name or any of its notations. Text that can mean two rules is refused, naming both.

        `lattice` is for text that names none, where a file's format does. `replacing` is the rule that a seed
        has had so far, and `solid` says that the seed is not in the plane z = 0. Those two only settle text such
        as B45/S5, which 2D and 3D programs both write. `Scenario.parse_rule` supplies them.
        """
        if not isinstance(text, str | Integral):
            raise LifeError(f'A rule is text such as "4555" or "B3/S23", not {text!r:.40}')
        text = str(text)
        if len(text) > 400:
            raise LifeError("A rule is at most 400 characters long")
        try:
            return _parse(text, _Context(lattice, replacing, solid))
        except LifeError as error:
            raise LifeError(f'Rule "{text.strip()}": {error}') from None

    @staticmethod
    def from_stored(text: str) -> Rule:
        """The inverse of `str`, for any release. There, B/S in bare digits is always 2D."""
        return Rule.parse(text, SQUARE if _STORED_FLAT.fullmatch(text) else None)

    @property
    def name(self) -> str:
        """What to call it, such as "Clouds", or "4555" if it has no other name. `parse` reads it back.

        This is for people. Files and data take `str`, which other programs can read.
        """
        return short_name(str(self))

    @property
    def heading(self) -> str:
        """Such as "Rule 4555" or "Rule: Clouds"."""
        name = self.name
        return f"Rule {name}" if name == str(self) or name.isdigit() else f"Rule: {name}"

    @property
    def notations(self) -> dict[str, str]:
        """The rule in each notation that can express it, the customary one first."""
        lattice, survive, birth = self.lattice, _ranges(self.survive), _ranges(self.birth)
        texts = {}
        if lattice.flat:
            survive, birth = ("".join(map(str, sorted(counts))) for counts in (self.survive, self.birth))
        elif self.states == 2 and survive and birth and "," not in survive + birth:
            ends = [str(end(counts)) for counts in (self.survive, self.birth) for end in (min, max)]
            texts["Bays"] = "".join(ends) if len("".join(ends)) == 4 else f"({' '.join(ends)})"
        for letter, known in _SOFTOLOGY_LATTICES.items():
            if lattice == known:
                texts["Softology"] = _softology_text(self, letter)
        texts["B/S"] = _bs_text(survive, birth, self.states)
        for letter, known in _GOLLY_LATTICES.items():
            if lattice == known and self.states == 2:
                texts["Golly 3D"] = f"3D{survive}/{birth}{letter}".replace("-", "..")
        return {name: self._unmistakable(text, _prefix(lattice)) for name, text in texts.items()}

    @property
    def clauses(self) -> tuple[str, str]:
        """What a live cell does and what an empty site does, such as "survives on 4-5" and "born on 5"."""
        lists = (_ranges(counts).replace(",", ", ") for counts in (self.survive, self.birth))
        survive, birth = (" or ".join(text.rsplit(", ", 1)) for text in lists)
        return f"survives on {survive}" if survive else "never survives", f"born on {birth}" if birth else "never born"

    @property
    def words(self) -> str:
        """Such as "Survives on 4-5, born on 5"."""
        steps = self.states - 2
        clauses = [*self.clauses, f"fades for {steps} generation{'s' * (steps > 1)}"][: 3 if steps else 2]
        return ("; " if any(" or " in clause for clause in clauses) else ", ").join(clauses).capitalize()

    def _unmistakable(self, text: str, prefix: str) -> str:
        """With the prefix if need be, and with a lone count as a range, such as 23-23, if it looks like two."""
        dash = ".." if text.startswith("3D") else "-"
        ranged = re.sub(r"(?<=[BSD/])(\d\d)(?=/|$)", rf"\1{dash}\1", text)
        return next(filter(self._is_meant_by, (text, prefix + text, ranged, prefix + ranged)))

    def _is_meant_by(self, text: str) -> bool:
        try:
            return _parse(text, _Context()) == self
        except LifeError:
            return False

    def __str__(self) -> str:
        return _customary_text(self)

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


@lru_cache(1024)  # menus ask for it at every redraw, and each notation is parsed again to check it
def _customary_text(rule: Rule) -> str:
    return next(iter(rule.notations.values()))


@lru_cache(256)
def _parse(text: str, context: _Context) -> Rule:
    text = " ".join(text.upper().translate(str.maketrans("\u2013\u2212\u2019", "--'", '"\u201c\u201d')).split())
    if label := _LABEL.match(text):
        text = text[label.end() :]
    text = _by_name(text, context) or text
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
        if prefix[1] or prefix[3]:
            context = _Context(cubic(prefix[1] or "111"))
        elif prefix[2]:
            context = _Context(FCC if prefix[2] == "FCC" else SQUARE)
        if named := _by_name(text, context) if prefix[2] == "2D" or prefix[3] else None:
            return _parse(named, context)
    if match := _BAYS.fullmatch(text):
        return _from_bays([digits for digits in match.groups() if digits], context)
    text = re.sub(r" ?([/A-Z]) ?", r"\1", text)
    if match := _GOLLY.fullmatch(text):
        letter = match[3].replace("V", "F").replace("M", "")
        return _rule_3d(match[1], match[2], 2, _GOLLY_LATTICES[letter])
    if match := _SOFTOLOGY.fullmatch(text):
        lattice = _SOFTOLOGY_LATTICES["M" if match[4].startswith("M") else "N"]
        return _rule_3d(match[1], match[2], int(match[3]), lattice, separated=True)
    if match := _BIRTH_FIRST.fullmatch(text):
        return _from_bs(match[2], match[1], int(match[3] or 2), context)
    if context.lattice and (match := re.fullmatch(rf"B{_COUNTS}", text)):  # as some 2D files write B234/S
        return _from_bs("", match[1], 2, context)
    if match := _SURVIVE_FIRST.fullmatch(text):
        return _from_bs(match[1], match[2], int(match[3] or 2), context)
    if re.fullmatch(r"[BS\d/]*/[BS\d/]*[HV]", text):
        raise LifeError("Hexagonal and von Neumann neighbourhoods in 2D are not supported")
    if re.fullmatch(r"B(\d-?[ACEIJKNQRTWYZ]*)*[/_]?S(\d-?[ACEIJKNQRTWYZ]*)*(/[CG]?\d+)?", text):
        raise LifeError("Non-totalistic rules are not supported")
    if re.match(r"R\d+,C\d", text):
        raise LifeError("Larger than Life rules are not supported")
    raise LifeError("Not a rule that Life3D runs. It takes the likes of 4555, FCC 3333, B3/S23, 3D4,5/5 and 4/4/5/M")


def _by_name(text: str, context: _Context) -> str | None:
    key = name_key(text)
    if context.lattice not in (None, CUBIC) and key.isdigit():
        return None
    usual, flat = TEXT_BY_NAME.get(key), FLAT_TEXT_BY_NAME.get(key)
    return flat or usual if context.flat else usual or flat


def _from_bays(ends: list[str], context: _Context) -> Rule:
    digits, lattice = "".join(ends), context.lattice
    if lattice is None and digits in _BAYS_ON_OTHER_LATTICES:
        elsewhere = _parse(_BAYS_ON_OTHER_LATTICES[digits], _Context())
        if context.replacing and context.replacing.lattice == elsewhere.lattice:
            return elsewhere
        raise _ambiguity_error(_BAYS_ON_OTHER_LATTICES[digits], f"Life.111 {digits}")
    if lattice is None and digits == "2333":
        lattice = SQUARE
    return Rule(_counts("-".join(ends[:2])), _counts("-".join(ends[2:])), lattice or CUBIC)


def _from_bs(survive: str, birth: str, states: int, context: _Context) -> Rule:
    """A rule in B/S or its like, which every lattice shares."""
    digits_only = re.fullmatch(r"\d*", survive + birth)
    if context.lattice is None:
        if digits_only and not _only_counts(survive, birth):
            return _from_digits(survive, birth, states, context)
        counts = _counts_3d(survive, birth, 26)
        fits_plane = max(counts[0] | counts[1], default=0) <= 8 and min(counts[1], default=0) < 4
        return Rule(*counts, SQUARE if context.flat and fits_plane else CUBIC, states)
    if context.lattice.flat:
        read = (lambda part: map(int, part)) if digits_only else _counts
        return Rule(read(survive), read(birth), SQUARE, states)
    return _from_bs_3d(survive, birth, states, context.lattice)


def _only_counts(*parts: str) -> bool:
    """Whether these numbers cannot be the digits of a 2D rule: 9 is too many, and 20 is out of order."""
    small = all(int(part or 0) <= 26 for part in parts)
    return "9" in "".join(parts) or (small and not all(_ascending(part) for part in parts))


def _from_digits(survive: str, birth: str, states: int, context: _Context) -> Rule:
    """Bare digits, as 2D programs and many 3D ones write them."""
    before = context.replacing
    grows_flat = min(birth, default="0") < "4"  # nothing in 2D can grow under a higher birth count
    if context.solid or (before and not before.lattice.flat and not grows_flat):
        if before and before.lattice not in (CUBIC, SQUARE):
            text = _bs_text(survive, birth, states)
            raise _ambiguity_error(_prefix(before.lattice) + text, _prefix(CUBIC) + text)
        return _from_bs_3d(survive, birth, states, CUBIC)
    flat = Rule(map(int, survive), map(int, birth), SQUARE, states)
    may_be_a_count = int(birth or 0) in _TEENS and int(survive or 0) <= 26 and not context.flat
    if flat == before or (grows_flat and not may_be_a_count):
        return flat
    in_3d = _rule_3d(survive, birth, states, CUBIC, separated=may_be_a_count)
    raise _ambiguity_error(f"2D {_bs_text(survive, birth, states)}", _softology_text(in_3d), "or, in 3D,")


def _from_bs_3d(survive: str, birth: str, states: int, lattice: Lattice) -> Rule:
    rule = _rule_3d(survive, birth, states, lattice)
    # On the other lattices `str` writes such counts, so they can only be counts.
    if lattice == CUBIC and not _separated(survive, birth) and max(rule.survive | rule.birth, default=0) in _TEENS:
        digits = Rule(map(int, survive), map(int, birth), lattice, states)
        raise _ambiguity_error(
            _softology_text(digits), _softology_text(_rule_3d(survive, birth, states, lattice, separated=True))
        )
    return rule


def _rule_3d(survive: str, birth: str, states: int, lattice: Lattice, separated: bool = False) -> Rule:
    return Rule(*_counts_3d(survive, birth, len(lattice.offsets), separated), lattice, states)


def _counts_3d(survive: str, birth: str, most: int, separated: bool = False) -> tuple[set[int], set[int]]:
    """In 3D, a number is digits run together if it is too large for a count, or the other number is.

    So is a lone 23 to 26, unless the notation, or the other half, keeps its counts `separated`.
    """
    parts = survive.strip(), birth.strip()
    too_large = [part.isdigit() and _ascending(part) and (int(part) > most or part[0] == "0" < part) for part in parts]
    separated = separated or _separated(*parts)

    def read(part: str, as_digits: bool) -> set[int]:
        if not separated and part.isdigit():
            as_digits = any(too_large) or int(part) > _TEENS[-1]
        return set(map(int, part)) if as_digits else _counts(part)

    return read(parts[0], too_large[0]), read(parts[1], too_large[1])


def _separated(*parts: str) -> bool:
    """Whether a comma, a range or a number such as 10 shows that each number is one count."""
    return not all(_ascending(part) and re.fullmatch(r"\d*", part) for part in parts)


def _ascending(digits: str) -> bool:
    return list(digits) == sorted(set(digits))


def _ambiguity_error(one: str, other: str, between: str = "or") -> LifeError:
    return LifeError(f"This could be {one} {between} {other}: write one of those")


def _prefix(lattice: Lattice) -> str:
    return {"fcc": "FCC ", "square": "2D "}.get(lattice.name, f"Life.{lattice.neighbourhood} ")


def _bs_text(survive: str, birth: str, states: int) -> str:
    return f"B{birth}/S{survive}" + (f"/C{states}" if states > 2 else "")


def _softology_text(rule: Rule, letter: str = "M") -> str:
    return f"{_ranges(rule.survive)}/{_ranges(rule.birth)}/{rule.states}/{letter}"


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
    stretches = [[n for _, n in stretch] for _, stretch in groupby(enumerate(sorted(counts)), lambda at: at[1] - at[0])]
    return ",".join(f"{stretch[0]}-{stretch[-1]}" if len(stretch) > 1 else str(stretch[0]) for stretch in stretches)
