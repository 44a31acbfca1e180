"""RLE3, the format of Golly's 3D.lua. Its y is up, where ours is z, and it skews the axes of FCC."""

import re

import numpy as np

from ..centring import centred
from ..document import Document
from ..errors import LifeError
from ..lattices import CUBIC, Array
from ..rules import Rule
from ..spaces import Torus
from . import metadata, rle_header, runlength
from .file_rules import rule_text, stated_rule, with_states
from .text import blaming_line, description_comments, find_line, notes_on_skipped, read_description

FIRST_LINE = r"3D(?:[ \t]+(\w+=.*))?[ \t]*$"
HEADER = r"(?i:x[ \t]*=[ \t\d,]*y[ \t]*=[ \t\d,]*z[ \t]*=.*)"
GOLLY_SIDES = range(3, 101)  # of its grid, which is always a cubic torus
_GOLLY_RULE = "3D5..7/6"  # for a file that names none
_MARGIN = 10


def read(text: str) -> Document:
    if not (sizes := find_line(HEADER, text)):
        raise LifeError('RLE3 needs a line such as "x=3 y=3 z=3 rule=3D4,5/5"')
    first = find_line(FIRST_LINE, text, sizes.start())
    settings = dict(re.findall(r"\b(\w+)=(\S+)", first[0] if first else ""))
    with blaming_line(first):
        if settings.get("version", "1") != "1":
            raise LifeError(f"RLE3 version {settings['version'][:20]!r} is not supported")
    _, named, start, notes = rle_header.read(sizes)
    notes += notes_on_skipped(text[first.end() : sizes.start()]) if first else ()
    if not named and not (named := stated[1] if (stated := stated_rule(text)) else settings.get("rule", "")):
        notes.append(f"The file names no rule, so it runs under Golly's usual one, {_GOLLY_RULE}")
    with blaming_line(sizes):
        rule = _rule(named or _GOLLY_RULE, from_golly=bool(first))
        columns, states, data_notes = runlength.decode(text, start, planes=True)
        x, y, z = columns
        if rule.lattice.is_fcc:
            x, y, z = y + z, x + z, x + y
        pattern = with_states(np.stack([x, -z, y]).T, states, rule)
    notes, space = notes + data_notes, None
    with blaming_line(first):
        if "space" not in settings and re.fullmatch(r"[0-9]{1,6}", settings.get("size", "")):
            side = int(settings["size"])
            if pattern and np.ptp(columns, axis=1).max() + 1 == side:  # it meets itself across the seam
                if rule.lattice.is_fcc:
                    raise LifeError("The pattern wraps round Golly's skewed FCC torus, which is not supported")
                space = Torus(side, side, side)
            elif not rule.lattice.is_fcc:
                notes.append(f'Read as unbounded. To wrap round as in Golly, use the space "torus {side}"')
        pattern = centred(pattern, rule.lattice, space)
        document = Document(pattern=pattern, rule=rule, space=space, notes=tuple(notes), **read_description(text))
        return metadata.apply(document, settings)


def _rule(text: str, from_golly: bool) -> Rule:
    """To Golly, the 23 of 3D23/3 is one count."""
    if from_golly and re.fullmatch(r"3D[\d,.]*/[\d,.]*", text):
        text = re.sub(r"(?<=[D/])(2[3-6])(?=/|$)", r"\1..\1", text)
    return Rule.parse(text, CUBIC)


def write(document: Document) -> tuple[bytes, list[str]]:
    pattern, rule, space = document.pattern, document.rule, document.space
    if rule is None:
        raise LifeError("RLE3 needs a rule")
    columns = _golly_axes(pattern.cells, rule)
    size = [int(column.max(initial=-1)) + 1 for column in columns]
    side, notes = max(max(size), min(max(size) + 2 * _MARGIN, GOLLY_SIDES[-1])), []
    if isinstance(space, Torus) and len(set(space.sides)) == 1 and not rule.lattice.is_fcc:
        side = space.width
    elif space:
        notes.append(f"Golly will run this on a torus of side {side}, not in the {space}")
    if "Golly 3D" not in rule.notations:
        notes = [f"Golly cannot open this file, as its 3D rules do not include {rule}"]
    elif side not in GOLLY_SIDES:
        notes = [f"Golly cannot open this file, which needs a grid of side {side:,}: it allows 3 to 100"]
    settings = {"version": 1, "size": side, "pos": ",".join(str((side - n) // 2) for n in size)} | metadata.of(document)
    rows = [
        " ".join(["3D", *(f"{key}={value}" for key, value in settings.items())]),
        *description_comments(document),
        "x={} y={} z={} rule={}".format(*size, rule_text(rule)),
        runlength.encode(columns, pattern.states, rule.states > 2),
    ]
    return "\n".join(rows).encode(), notes


def _golly_axes(cells: Array, rule: Rule) -> Array:
    """Columns that start at 0."""
    x, y, z = cells[:, 0], cells[:, 2], -cells[:, 1]
    columns = np.stack([y + z - x, x + z - y, x + y - z]) // 2 if rule.lattice.is_fcc else np.stack([x, y, z])
    return columns - columns.min(axis=1, keepdims=True) if len(cells) else columns
