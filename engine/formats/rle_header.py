"""The header of RLE and RLE3, such as `x = 3, y = 3, rule = B3/S23`. Nothing on its line goes unread."""

import re
from typing import NamedTuple

from ..errors import LifeError
from .text import blaming_line, quoted

_LONGEST = 2000  # characters before the cells
_USUAL = re.compile(r"x = ([0-9]{1,9}), y = ([0-9]{1,9}), rule = ([\w/]+)")  # as Golly writes it
_LABEL = re.compile(r"(?i)(?<![a-z])(?:([a-z_]+)[ \t]*=|(rule)\b[ \t]*:?|([xyz])[ \t]*:(?=[ \t]*\d))")
# Where a line break was lost: a word that can only be run-length data, and is no key's value.
_DATA = re.compile(r"(?<![=:\s])\s+(?=[0-9.A-Xbop-z/]*[$!]|[0-9]*[bo][0-9bo]*(?:\s|$))")
_SIZE = re.compile(r"(-?[0-9]*)(?:[\s,;]+|$)(.*)")


class Header(NamedTuple):
    sizes: dict[str, int]  # by axis, where one is given
    rule: str  # empty if there is none
    end: int  # the offset at which the cells start
    notes: list[str]


def read(line: re.Match[str]) -> Header:
    if usual := _USUAL.fullmatch(line[0]):
        return Header({"x": int(usual[1]), "y": int(usual[2])}, usual[3], line.end(), [])
    row = line[0][:_LONGEST]
    data, comment = _DATA.search(row), re.search(r"\s#", row)
    joined = data and not (comment and comment.start() < data.start())
    if cut := data if joined else comment:
        row = row[: cut.start()]
    labels = list(_LABEL.finditer(row))
    sizes, rules, notes = {}, [], []
    with blaming_line(line):
        if not cut and len(line[0].rstrip()) > len(row):
            raise LifeError("The header is too long. Start the cells on a line of their own")
        for label, stop in zip(labels, [*(label.start() for label in labels[1:]), len(row)], strict=False):
            name, value = label[label.lastindex or 0].lower(), row[label.end() : stop].strip(" \t,;")
            if name == "rule":
                rules.append(value)
            elif name not in ("x", "y", "z"):
                notes.append(f"Skipped {quoted(f'{name} = {value}')} in the header")
            elif size := _SIZE.fullmatch(value):
                sizes[name] = int(size[1]) if re.fullmatch("[0-9]{1,9}", size[1]) else 0
                rules.append(size[2])  # what follows a size without a key can only be the rule
            else:
                raise LifeError(f"The header's {name} should be a whole number, not {quoted(value)}")
        rule, *others = dict.fromkeys(filter(None, rules)) or [""]
        if others:
            raise LifeError(f"The header has both {quoted(rule)} and {quoted(others[0])} where one rule should be")
    return Header(sizes, rule, line.start() + len(row) if joined else line.end(), notes)
