"""Patterns as they come from a forum, a chat or an e-mail: quoted, fenced, as code, and among prose."""

import re

_OPENING = 1 << 14  # characters within which a quotation or a fence starts, if there is one
_MOST_BLOCKS = 100
_QUOTATION = re.compile(r"(?m)^[ \t]*(?:>[ \t]?)+")
_MARKUP = re.compile(
    r"(?i)\[/?quote\b[^]\n]*\]|<br ?/?>(?=\n)|\A\"?sep=.\"?$|\bcode: *select all|^[ \t]*code:[ \t]*$", re.MULTILINE
)
# The word after a fence is the name of a language, unless it could be a row of cells.
_LANGUAGE = r"(?![bOoXx\d]+[ \t]*\n)[A-Za-z][A-Za-z\d+-]*[ \t]*(?=\n)"
_FENCE = rf"(?:```+|~~~+)(?:{_LANGUAGE})?|`|(?i:\[/?code(?:=\w+)?\]|</?(?:pre|code)\b[^>\n]*>)"
_COMMENT_OR_FENCE = re.compile(rf"(?m)^[ \t]*[#!](?![.#]*[`\[<]\S*$).*|({_FENCE})")
_RULE_LINE = re.compile(r"(?im)^[ \t]*(?=\"?rule\"?[ \t]*[:=,;\t][ \t]*[\w(\"/])(?!.*\b[xy]\b)(?!\"rule\"[ \t]*:)")
# A variable or a constructor before a list, as in `cells = [` or `array([`.
_PYTHON = re.compile(r"\s*(?![xXyY] ?=)([A-Za-z_][\w.]* *= *(?=[\[({]|[\w.]+\(\[))?([A-Za-z_][\w.]*\((?=\[))?")


def blocks(text: str) -> list[str]:
    """The text without its markup, cut at each code fence. Each block keeps its line numbers."""
    opening = text[:_OPENING].lower()
    if ">" in opening:
        text = _QUOTATION.sub("", text)
    if any(mark in opening for mark in ("quote", "code:", "<br", "sep=")):
        text = _MARKUP.sub("", text)
    found: list[str] = []
    start = lines = 0
    if any(mark in opening for mark in ("`", "~~~", "code", "<pre")):
        for fence in _COMMENT_OR_FENCE.finditer(text):
            if fence[1] and len(found) < _MOST_BLOCKS:
                found.append("\n" * lines + text[start : fence.start()])
                lines, start = lines + text.count("\n", start, fence.end()), fence.end()
    found.append("\n" * lines + text[start:])
    return list(map(_with_rule_as_comment, found)) if "rule" in opening else found


def _with_rule_as_comment(text: str) -> str:
    """A line of its own such as `rule = B36/S23` becomes a comment, which is where each reader looks for one."""
    found = _RULE_LINE.search(text, 0, _OPENING)
    return f"{text[: found.end()]}#{text[found.end() :]}" if found else text


def without_code(text: str) -> str:
    """A list without the Python around it, or the `//` comments above it."""
    if comments := re.match(r"(?:\s*//.*)+", text):
        text = re.sub(r"(?m)^[ \t]*//", "#", comments[0]) + text[comments.end() :]
    found = _PYTHON.match(text)
    if not found or not (found[1] or found[2]):
        return text
    rest = text[found.end() :]
    return "\n" * found[0].count("\n") + (re.sub(r"(?:,\s*dtype=\w+)?\)\s*\Z", "", rest) if found[2] else rest)
