"""Run-length data, as in RLE and RLE3: `3o` is three cells, `b` a gap, `$` a row and `/` a plane."""

import re

import numpy as np

from ..errors import LifeError
from ..lattices import Array
from ..pattern import MAX_COORDINATE, Pattern
from .limits import check_population
from .text import ANOTHER_PATTERN, LineError, blank_comments, quoted

_UNFINISHED = 'The closing "!" is missing, so the pattern may have been cut short'
_MORE_CELLS = re.compile(
    r"(?m)^[ \t]*[xX][ \t]*=[ \t]*\d|(?<!\S)(?=\S*[o$A])[0-9bo.A-X/]*\$[0-9bo.A-X$/]*(?:!|$)|^\d*[bo][0-9bo]*!"
)
_RULE_NAMED = re.compile(r"(?i)\brule[ \t]*[=:].*")

_ROW, _PLANE, _PREFIX, _WRONG = -1, -2, -3, -4
_MEANING = np.full(256, _WRONG, np.int16)
for _marks, _meaning in {b"b.": 0, b"$": _ROW, b"/": _PLANE, b"pqrstuvw": _PREFIX, b"oxyz": 1}.items():
    _MEANING[list(_marks)] = _meaning
_MEANING[ord("A") : ord("X") + 1] = range(1, 25)
_SPACES = b" \t\n\f\v"
_CHUNK = 1 << 18  # characters decoded at once, so that the working arrays stay in cache
_CHUNK_END = re.compile(rb"[^0-9p-y]|$")
_LINE = 70


def decode(text: str, start: int, planes: bool) -> tuple[Array, Array, list[str]]:
    """Rows of x, row and plane for the cells from offset `start` on, their states, and notes."""
    body, end, _ = blank_comments(text[start:]).partition("!")
    spaced = body.encode("ascii", "replace")
    data = spaced.translate(None, _SPACES)
    done, population, cursor, chunks = 0, 0.0, np.zeros(3, np.int64), []
    while done < len(data):
        stop = found.end() if (found := _CHUNK_END.search(data, done + _CHUNK)) else len(data)
        ends, counts, meanings = _tokens(np.frombuffer(data, np.uint8, stop - done, done))
        wrong = (meanings <= (_PREFIX if planes else _PLANE)) | (counts < 0)
        if wrong.any():
            first = wrong.argmax()
            offset = start + int(np.flatnonzero(~np.isin(bytearray(spaced), list(_SPACES)))[done + ends[first]])
            cause = (
                "A count is too large" if counts[first] < 0 else f"{text[offset]!r} has no meaning in run-length data"
            )
            raise LineError(text, offset, cause)
        if counts.sum(dtype=float) + cursor.max() > 4 * MAX_COORDINATE:
            raise LifeError("Cell coordinates must lie within 10^18 of the origin")
        live = np.flatnonzero(meanings > 0)
        population += counts[live].sum(dtype=float)
        check_population(population)
        after = _cursors(counts, meanings, cursor)
        chunks.append((after.take(live, axis=1), counts[live], meanings[live]))
        done, cursor = stop, after[:, -1] if len(counts) else cursor
    columns, states, done = np.empty((3, int(population)), np.int64), np.empty(int(population), np.int16), 0
    for after, counts, meanings in chunks:
        after[0] -= np.cumsum(counts, dtype=np.int64)
        rows = slice(done, done := done + int(counts.sum(dtype=np.int64)))
        columns[:, rows], states[rows] = after.repeat(counts, axis=1), meanings.repeat(counts)
        columns[0, rows] += np.arange(rows.stop - rows.start, dtype=np.int64)
    if data[-1:].isdigit() and end:
        raise LineError(text, start + len(body), 'A count comes just before "!", with nothing to repeat')
    return columns, states, _notes_on(text[start + len(body) + 1 :]) if end else [_UNFINISHED]


def _notes_on(rest: str) -> list[str]:
    """Text after the closing `!` is a comment, unless it looks as if it was meant to be read."""
    if _MORE_CELLS.search(blank_comments(rest[:_CHUNK])):
        return [ANOTHER_PATTERN]
    return [f'Skipped {quoted(named[0])}, which comes after the "!"'] if (named := _RULE_NAMED.search(rest)) else []


def _tokens(chars: Array) -> tuple[Array, Array, Array]:
    """Where each token's mark is, its count (-1 if absurd), and its state or other meaning."""
    marks = np.flatnonzero(chars - np.uint8(ord("0")) > 9)
    letters, digits = chars[marks], np.diff(marks, prepend=-1) - 1
    counts, meanings = np.where(digits > 0, chars[marks - 1].astype(np.int64) - ord("0"), 1), _MEANING[letters]
    longer = np.flatnonzero(digits > 1)
    for place in range(1, 18):
        counts[longer] += (chars[marks[longer] - 1 - place].astype(np.int64) - ord("0")) * 10**place
        if not len(longer := longer[digits[longer] > place + 1]):
            break
    np.maximum(counts, 1, out=counts)
    counts[longer] = -1
    # States past 24 take two letters, pA to yO. On their own, x and y are live cells.
    pairs = np.flatnonzero(letters[:-1] - np.uint8(ord("p")) < 10)
    pairs = pairs[(letters[pairs + 1] - np.uint8(ord("A")) < 24) & (digits[pairs + 1] == 0)]
    if len(pairs):
        meanings[pairs] = meanings[pairs + 1] + 24 * (letters[pairs].astype(np.int16) - ord("o"))
        return np.delete(marks, pairs + 1), np.delete(counts, pairs + 1), np.delete(meanings, pairs + 1)
    return marks, counts, meanings


def _cursors(counts: Array, meanings: Array, cursor: Array) -> Array:
    """The x, row and plane after each token. A step along one axis sends the axes before it back to 0."""
    after = np.empty((3, len(counts)), np.int64)
    axes = np.maximum(-meanings, 0)
    for axis, total in enumerate(after):
        np.cumsum(counts * (axes == axis), out=total)
        total += cursor[axis]
        total -= np.maximum.accumulate(total * (axes > axis))
    return after


def encode(columns: Array, states: Array, lettered: bool) -> str:
    """The inverse of `decode`, for coordinates of 0 or more. `lettered` writes states as `.`, `A`, `B`, ..."""
    ordered = Pattern(columns[::-1].T, states if lettered else None)
    parts, cursor = [], np.array([[0], [0], [-1]], np.int64)
    for first in range(0, len(ordered), _CHUNK):
        cells = np.hstack([cursor, ordered.cells[first : first + _CHUNK].T])
        parts.append(_characters(*_repeats(cells, ordered.states[first : first + _CHUNK]), lettered))
        cursor = cells[:, -1:]
    return "\n".join(re.findall(rf".{{0,{_LINE - 1}}}[^0-9p-y]", b"".join([*parts, b"!"]).decode())) + "\n"


def _repeats(cells: Array, states: Array) -> tuple[Array, Array]:
    """Counts and meanings for rows of plane, row and x, whose first cell is already written."""
    planes, rows, gaps = np.diff(cells)
    gaps = np.where((planes | rows) != 0, cells[2, 1:], gaps - 1)
    rows = np.where(planes != 0, cells[1, 1:], rows)
    starts = np.flatnonzero(((planes | rows | gaps) != 0) | (np.diff(states, prepend=np.uint8(0)) != 0))
    counts = np.column_stack([planes[starts], rows[starts], gaps[starts], np.diff(starts, append=len(states))])
    meanings = np.empty(counts.shape, np.int16)
    meanings[:, :3], meanings[:, 3] = (_PLANE, _ROW, 0), states[starts]
    used = np.flatnonzero(counts.ravel() != 0)
    return counts.ravel()[used], meanings.ravel()[used]


def _characters(counts: Array, meanings: Array, lettered: bool) -> bytes:
    names = [b"/", b"$", b"b", b"o"]
    if lettered:
        names[2:] = [b".", *(bytes([ord("o") + s // 24] * (s >= 24) + [ord("A") + s % 24]) for s in range(255))]
    places = len(str(counts.max()))
    table = np.zeros((len(counts), places + 2), np.uint8)  # a token a row; the zeros are dropped
    table[:, places:] = np.array(names, "S2")[meanings - _PLANE].view(np.uint8).reshape(-1, 2)
    for place in range(places):
        shown = np.flatnonzero(counts >= max(2, 10**place))
        table[shown, places - 1 - place] = counts[shown] // 10**place % 10 + ord("0")
    return table.tobytes().replace(b"\0", b"")
