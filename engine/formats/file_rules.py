"""The rule that a file's cells run under, where a comment states it or the user types it."""

import re
from contextlib import suppress

from ..document import Document
from ..errors import LifeError
from ..lattices import Array
from ..pattern import Pattern
from ..rules import Rule
from ..seeds.placing import with_rule
from ..spaces import CONWAY
from .text import blaming_line, find_line

_RULE_KEY = r"#[rR][ \t]+(?![-+]?\d+[ \t]+[-+]?\d+\s)(.*)"  # XLife's `#R 3 4` is a position
# Without a colon or its like, "rule" may start a sentence.
_RULE_COMMENT = r"[!#][CcD]?[ \t\"]*(?i:rule\"?(?:[ \t]*[:=,;\t]| +(?=\d{3,4}\s*$|B\d+/S\d*\s*$)))(.*)"


def stated_rule(text: str, end: int | None = None) -> re.Match[str] | None:
    """The comment that names a rule, which is its group 1."""
    last = max(text.rfind("#", 0, end), text.rfind("!", 0, end))
    stop = (text.find("\n", last) + 1 or len(text)) if last >= 0 else 0
    return find_line(_RULE_KEY, text, stop) or find_line(_RULE_COMMENT, text, stop)


def is_3d_rule(text: str) -> bool:
    """Whether the text says that it is a 3D rule, even to a reader who expects a 2D one."""
    with suppress(LifeError):
        return not Rule.parse(text.strip(' \t,;"'), replacing=CONWAY).lattice.flat
    return False


def rule_text(rule: Rule) -> str:
    """In a form that says whether it is 2D or 3D, however thin the pattern."""
    return rule.notations.get(
        "Golly 3D", f"2D {rule.notations['B/S'].removeprefix('2D ')}" if rule.lattice.flat else str(rule)
    )


def with_typed_rule(document: Document, text: str) -> Document:
    """For cells that came without a rule. Their thickness settles whether the text is a 2D or a 3D one."""
    solid = document.pattern.size[2] > 1
    return with_rule(document, Rule.parse(text, replacing=None if solid else CONWAY, solid=solid))


def with_stated_rule(document: Document, text: str) -> Document:
    """For formats that have no place for a rule, other than a comment."""
    with blaming_line(found := stated_rule(text)):
        return with_typed_rule(document, found[1].strip(' \t,;"')) if found else document


def with_states(cells: Array, states: Array | None, rule: Rule) -> Pattern:
    top = 1 if states is None else states.max(initial=1)
    if top >= rule.states:
        raise LifeError(f"Rule {rule} has no state {top}, which the pattern uses")
    return Pattern(cells, states if top > 1 else None)
