"""What the text formats share: errors that know their line, comments, and notes on what was skipped."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from textwrap import wrap
from typing import Any

from ..document import Document
from ..errors import LifeError
from ..lattices import Vector, vector

_MOST_COMMENTS = 2000  # lines that are searched for a name, an author and a story
_STORY = 600  # characters
_COMMENT = re.compile(r"\s*(?:#(?:([A-Za-z])\b|(?=\s))|!)(.*)")
_NAMED = re.compile(r"(?i)(name|author): *(.*)")
_VIEWER_COMMANDS = re.compile(r"\[\[ .*?(?: \]\] ?|$)")  # for LifeViewer
_NO_STORY = re.compile(r"(?i)https?:|www\.|rule *[:=]")

ANOTHER_PATTERN = "Read the first pattern, and skipped a second one after it"


class LineError(LifeError):
    """A fault at some offset into a text."""

    def __init__(self, text: str, offset: int, cause: object) -> None:
        self.line = text.count("\n", 0, offset) + 1
        super().__init__(str(cause))


@contextmanager
def blaming_line(found: re.Match[str] | None) -> Iterator[None]:
    """Blame the line of a match, if there is one, for any error."""
    try:
        yield
    except LifeError as error:
        if found is None or isinstance(error, LineError):
            raise
        raise LineError(found.string, found.start(), error) from None


def decoded(data: bytes) -> str:
    """UTF-8, or the UTF-16 that Windows calls Unicode, with plain line ends."""
    return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def find_line(pattern: str, text: str, end: int | None = None) -> re.Match[str] | None:
    """The first line that starts with `pattern`, after any indent."""
    return _at_line_start(pattern).search(text, 0, len(text) if end is None else end)


@cache
def _at_line_start(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t]*+(?:{pattern})", re.MULTILINE)


def quoted(text: str) -> str:
    """The start of a user's text, for a message."""
    words = one_line(text.strip()[:200])
    return f'"{words}"' if len(words) <= 40 else f'"{words[:37]}..."'


def quoted_list(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:8])) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")


def notes_on_skipped(text: str) -> tuple[str, ...]:
    """A note on text that is no part of the pattern, unless it is only comments and empty fields."""
    prose = blank_comments(text, "#!").strip(' \t\n,;"')
    return (f"Skipped the text {quoted(prose)}",) if prose else ()


def blank_comments(text: str, marks: str = "#") -> str:
    """With each comment line turned to spaces, so that offsets stay the same."""
    if (last := max(map(text.rfind, marks))) < 0:
        return text
    end = text.find("\n", last) % (len(text) + 1)
    return re.sub(rf"(?m)^[ \t]*[{marks}].*", lambda found: " " * len(found[0]), text[:end]) + text[end:]


def integers(text: str, count: int) -> list[int]:
    words = text.replace(",", " ").split()
    if len(words) != count or not all(re.fullmatch(r"[-+]?[0-9]{1,18}", word) for word in words):
        raise LifeError(f'"{text.strip()[:40]}" should be {count} whole numbers, each below 10^18')
    return [int(word) for word in words]


def point(text: str) -> Vector:
    return vector(integers(text, 3))


def read_description(text: str) -> dict[str, Any]:
    """The title, credit and story in the comments of any format."""
    fields, story = {"title": "", "credit": ""}, []
    for row in text.split("\n", _MOST_COMMENTS)[:_MOST_COMMENTS]:
        if not (found := _COMMENT.match(row, 0, _STORY)):
            continue
        letter, words = found[1], one_line(found[2])
        if named := _NAMED.match(words):
            letter, words = "N" if named[1].lower() == "name" else "O", named[2]
        if key := {"N": "title", "O": "credit"}.get(letter):
            fields[key] = fields[key] or words
        elif letter in (None, "C", "c", "D") and words and not _NO_STORY.match(words):
            story.append(words)
    fields["title"] = re.sub(r"\.(rle3?|cells|lif|mc)$", "", fields["title"])
    whole = _VIEWER_COMMANDS.sub("", " ".join(story)).strip()
    return fields | {"story": whole if len(whole) <= _STORY else whole[:_STORY].rsplit(" ", 1)[0] + " ..."}


def description_comments(document: Document) -> list[str]:
    """The lines that `read_description` reads."""
    named = [("N", one_line(document.title)), ("O", one_line(document.credit))]
    story = [("C", row) for row in wrap(one_line(document.story), 67, break_long_words=False, break_on_hyphens=False)]
    return [f"#{letter} {words}" for letter, words in named + story if words]


def one_line(text: str) -> str:
    """Without line breaks, or control characters that a terminal would obey."""
    printable = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return " ".join(printable.split())
