"""Reading and writing pattern files."""

import gzip
import re
import struct
import tracemalloc
from io import BytesIO

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import FCC, Box, LifeError, Pattern, Rule, Torus, World, soup
from life3d.engine.document import Document
from life3d.engine.formats import WRITERS, as_text, parse, read, reading, runlength, vox, write
from life3d.engine.formats.saving import write_csv
from life3d.engine.region import Region
from life3d.engine.spaces import UNBOUNDED

CONWAY = Rule.parse("B3/S23")
# .O.
# ..O  with y up, so that it looks the same from above
# OOO
GLIDER = Pattern([(0, 1, 0), (1, 0, 0), (-1, -1, 0), (0, -1, 0), (1, -1, 0)])
GLIDERS = {
    "rle": "#N Glider\n#O Richard Guy\n#C It flies!\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "old rule": "x = 3, y = 3, rule = 23/3\nbob$2bo$3o!",
    "named rule": "x=3,y=3,rule=Life\nbo$bbo$ooo!",
    "no rule": "x = 3, y = 3\nbo$2bo$3o!",
    "no header": "#C wow!\nbo$2bo$3o!",
    "other letters": "x = 3, y = 3\nbx$2by$xyo!",
    "indented": "  #N Glider\n  x = 3, y = 3, rule = b3/s23\n  bo$2b\n  o$3o!",
    "prose": "Code: Select all\nx = 3, y = 3\nbo$2bo$\n#C between\n3o! It costs 2$, or so!",
    "lying header": "x = 3149780, y = 2667872\nbo$2bo$3o!",
    "history": "x = 4, y = 3, rule = LifeHistory\nBA2D$2BC$AEA!",
    "position": "#CXRLE Pos=-1,-1 Gen=8\nx = 3, y = 3\nbo$2bo$3o!",
    "xlife": "#R -22 -57\n#r 23/3\nx = 3, y = 3\nbo$2bo$3o!",
    "cells": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "bare cells": "\n.*. \n..*\n***",
    "1.05": "#Life 1.05\n#D Name: Glider\n#N\n#P 0 -1\n*\n.*\n#P -1 1\n***\n",
    "1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": "[M2] (golly 3.4)\n#R B3/S23\n$$$$$$.......*$\n$$$$$$$*$\n......**$\n*$\n4 1 2 3 4\n",
}
LISTS = {
    "plain": "1,2,3\n-4,5,6\n",
    "blanks": "# my cells\n  1\t2 3\n\n-4  5 6 # the last\n",
    "heading": "x,y,z\n1,2,3\n-4,5,6",
    "spreadsheet": 'My cells;;\n"Z";"X";"Y"\n3;1;2\n6;\u22124;5\n;;\n',
    "fenced": "```csv\nstate,z,y,x\n1,3,2,1\n0,0,0,0\n1,6,5,-4\n```",
    "pandas": ",x,y,z,name\n0,1.0,2.0,3.0,a\n1,-4.0,5.0,6.0,\n",
    "savetxt": "1.000000000000000000e+00 2.0e+00 3e0\n-4 5 6\n",
    "python": "[(1, 2, 3), (-4, 5, 6)]",
    "json": "[\n  [\n    1,\n    2,\n    3\n  ],\n  [\n    -4,\n    5,\n    6\n  ]\n]",
}
SAVINGS = {
    "as is": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "quoted": lambda text: re.sub("(?m)^", "> > ", text).encode(),
    "forum": lambda text: f"[quote=Bill][code]{text}[/code][/quote]".encode(),
    "chat": lambda text: f"```{text}```".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def at_origin(pattern):
    return pattern.shift(np.negative(pattern.bounds[0]))


def npy(array):
    np.save(stream := BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_text_reads_the_same_however_it_was_written_and_saved(saved):
    for name, text in GLIDERS.items():
        document = parse(saved(text))
        assert (document.pattern, document.rule, document.space, document.notes) == (GLIDER, CONWAY, None, ()), name
    notes = {"spreadsheet": ('Skipped the text "My cells"',), "pandas": ('Skipped the column "name"',)}
    for name, text in LISTS.items():
        assert parse(saved(text)) == Document(
            pattern=Pattern([(1, 2, 3), (-4, 5, 6)]), story="my cells" * ("my" in text), notes=notes.get(name, ())
        )


def test_a_pattern_arrives_with_its_name_and_credit(tmp_path):
    for text in (GLIDERS["rle"], "!Name: Glider\n!Author: Richard Guy\n!It flies!\n!www.example.org\n.O\n"):
        document = parse(text)
        assert (document.title, document.credit, document.story) == ("Glider", "Richard Guy", "It flies!")
    (tmp_path / "p1.5 thing.rle.gz").write_bytes(gzip.compress(b"#O Ekstr\xf6m\x1b[2J\nx = 1, y = 1\no!"))
    document = read(tmp_path / "p1.5 thing.rle.gz")
    assert (document.title, document.credit) == ("p1.5 thing", "Ekstr\ufffdm [2J")


def test_an_empty_line_of_a_picture_is_an_empty_row():
    assert parse("!c\nO\n\n!c\nO\n").pattern.size == (1, 3, 1)


def test_states_past_24_take_two_letters():
    assert parse("x = 5, y = 1, rule = /2/256\nAX2pAyO!").pattern.states.tolist() == [1, 24, 25, 25, 255]


def test_a_missing_end_is_noted():
    assert "cut short" in parse("x = 3, y = 3\nbo$2bo$").notes[0]


@pytest.mark.parametrize(
    ("text", "space", "cell"),
    [
        ("x = 1, y = 1, rule = B3/S23:T6,4\no!", Torus(6, 4), (3, 1, 0)),
        ("x = 5, y = 5, rule = B3/S23:P5\no!", Box(5, 5), (0, 4, 0)),
        ("#CXRLE Pos=-3,1\nx = 1, y = 1, rule = B3/S23:p6,4\no!", Box(6, 4), (0, 0, 0)),
    ],
)
def test_bounded_grids_place_the_pattern_as_golly_does(text, space, cell):
    assert (parse(text).space, parse(text).pattern) == (space, Pattern([cell]))


def test_rle3_is_stood_up_and_not_mirrored():
    """Arms of 1, 2 and 3 along Golly's x, y (up) and z (towards the viewer, who in Blender stands at -y)."""
    document = parse("3D version=1 size=30 colour=red\nx=2 y=3 z=4 rule=3D4,5/5\noo$o$o/o/o/o!")
    arms = [(0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 2), (0, -1, 0), (0, -2, 0), (0, -3, 0)]
    assert at_origin(document.pattern) == at_origin(Pattern(arms))
    assert (document.rule, document.space) == (Rule.parse("4555"), None)
    assert "torus 30" in document.notes[0]


def test_rle3_that_spans_its_grid_keeps_the_torus():
    assert parse("3D version=1 size=4\nx=4 y=1 z=1 rule=3D4,5/5\n4o!").space == Torus(4, 4, 4)


def test_fcc_is_written_in_gollys_skewed_axes():
    ball = Pattern([(0, 0, 0), *FCC.offsets])
    text = as_text(Document(pattern=ball, rule=Rule.parse("FCC 3333")))
    assert text.endswith("x=3 y=3 z=3 rule=3D3/3H\n$b2o$bo/b2o$3o$2o/bo$2o!\n")


@given(scenes(), st.sampled_from([".rle3", ".rle", ".vox", ".npy"]), st.text(max_size=12))
def test_round_trips(tmp_path, scene, suffix, title):
    world, pattern = scene
    assume(suffix != ".rle" or (world.rule.lattice.flat and world.space.sides[2] in (None, 1)))
    write(tmp_path / f"a{suffix}", pattern, world.rule, world.space, title="\n#" + title, credit="A\nx = 1", story="b!")
    document = read(tmp_path / f"a{suffix}")
    if suffix == ".npy":
        assert at_origin(document.pattern) == at_origin(pattern)
        assert world.rule.lattice.holds(document.pattern.cells).all()
    else:
        assert (document.pattern, document.rule, document.space or UNBOUNDED) == (pattern, world.rule, world.space)
        assert (document.credit, document.story) == ("A x = 1", "b!")


@given(st.sampled_from(["B3/S23", "B2/S/C256", "2D B5/S45"]), st.integers(0, 99), st.sampled_from([None, Box, Torus]))
def test_rle_round_trips(text, seed, kind):
    rule, random = Rule.parse(text), np.random.default_rng(seed)
    grid = random.integers(0, rule.states, random.integers(1, 30, 2)) * (random.random() < 0.9)
    space = kind and kind(*(random.integers(1, 4, 2) + grid.shape).tolist())
    document = Document(pattern=Pattern.from_grid(grid, (1, 1, 0)), rule=rule, space=space)
    assert parse(as_text(document)) == document


@pytest.mark.parametrize("suffix", [".rle3", ".vox", ".rle3.gz"])
def test_large_patterns_and_regions_round_trip(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(runlength, "_CHUNK", 37)
    pattern, rule = soup((600, 3, 2), 0.8, 1), Rule.parse("4555")
    space = Region.of(pattern.grid((0, 0, 0), (601, 4, 3)))
    write(tmp_path / f"a{suffix}", pattern, rule, space)
    assert read(tmp_path / f"a{suffix}") == Document(pattern=pattern, rule=rule, space=space, title="a")


def test_far_cells_round_trip():
    pattern = Pattern([(-(10**17), 5, 10**17), (10**17, -(10**17), 3)])
    assert parse(as_text(Document(pattern=pattern, rule=Rule.parse("4555")))).pattern == pattern


@given(scenes())
def test_rle3_is_what_golly_demands_or_says_why_not(scene):
    world, pattern = scene
    data, notes = WRITERS[".rle3"](Document(pattern=pattern, rule=world.rule, space=world.space, title="A"))
    assume(not any("cannot open" in note for note in notes))
    strict = (
        r"3D version=1 size=(\d+) pos=(\d+),(\d+),(\d+)(?: \w+=\S+)*\n(?:#.*\n)*"
        r"x=(\d+) y=(\d+) z=(\d+) rule=3D[\d,.]*/[\d,.]*[FCEH]?\n(?:[\dbo$/]{1,70}\n)*[\dbo$/]*!\n"
    )
    side, *numbers = map(int, re.fullmatch(strict, data.decode()).groups())
    assert 3 <= side <= 100
    assert all(start + size <= side for start, size in zip(numbers[:3], numbers[3:], strict=True))


def test_arrays():
    assert at_origin(parse(npy(np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], float))).pattern) == at_origin(GLIDER)
    assert parse(npy(GLIDER.cells)).pattern == GLIDER
    grid = np.arange(24).reshape(2, 3, 4)
    assert parse(npy(np.asfortranarray(grid.astype(">i2")))).pattern == Pattern.from_grid(grid)


def scene_of(*nodes):
    """A bar of 2 x 1 x 1 in a model of 4 x 2 x 2, and then an unknown chunk."""
    model = [
        vox._chunk(b"SIZE", 4, 2, 2),
        vox._chunk(b"XYZI", 2, bytes([2, 1, 1, 9, 3, 1, 1, 7])),
        vox._chunk(b"NEW!", 1),
    ]
    body = b"".join([*model, *(vox._chunk(*node) for node in nodes)])
    return b"VOX " + struct.pack("<i4sii", 200, b"MAIN", 0, len(body)) + body


def test_vox_parts_are_turned_placed_and_hidden():
    quarter_turn = str(1 | 0 << 2 | 1 << 4)  # x becomes y, and y becomes -x
    data = scene_of(
        (b"nTRN", 0, {}, 1, -1, -1, 1, {"_t": "100 0 0"}),
        (b"nGRP", 1, {}, 4, 2, 3, 4, 5),
        (b"nTRN", 2, {}, 6, -1, 0, 1, {}),
        (b"nTRN", 3, {}, 6, -1, 0, 1, {"_t": "0 0 5", "_r": quarter_turn}),
        (b"nTRN", 4, {"_hidden": "1"}, 6, -1, 0, 1, {"_t": "9 9 9"}),
        (b"nTRN", 5, {}, 6, -1, 1, 1, {"_t": "7 7 7"}),
        (b"nSHP", 6, {}, 1, 0, {}),
        (b"LAYR", 1, {"_hidden": "1"}, -1),
    )
    assert parse(data).pattern == Pattern([(100, 0, 0), (101, 0, 0), (99, 0, 5), (99, 1, 5)])


BOMB = "[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 50))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("x = 3, y = 3\nbo$\n2b?o!", r"^a.rle, line 3: '\?' has no meaning"),
        ("x = 3, y = 3\nbo/o!", "line 2: '/'"),
        ("#C\nx = 1, y = 1, rule = B2-a/S12\no!", "line 2: .*B2-a/S12.*Non-totalistic"),
        ("x = 1, y = 1, rule = WireWorld\nA!", "WireWorld"),
        ("x = 1, y = 1, rule = B2/S34H\no!", "Hexagonal"),
        ("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!", "Larger than Life"),
        ("x = 1, y = 1, rule = B03/S23\no!", "Birth on 0"),
        ("x = 1, y = 1, rule = B3/S23:K4*,4\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:S4\no!", "sphere"),
        ("x = 1, y = 1, rule = B3/S23:T4+1,4\no!", "shifted torus"),
        ("x = 1, y = 1, rule = B3/S23:T0,4\no!", "tube"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "outside the torus"),
        ("x = 1, y = 1, rule = LifeHistory\nAF!", "state 6"),
        ("x = 1, y = 1\nAB!", "no state 2"),
        ("x = 1, y = 1\n999999999999o!", "999,999,999,999 cells"),
        ("x = 1, y = 1\n" + "9" * 30 + "bo!", "line 2: A count is too large"),
        ("x = 1, y = 1\n" + ("9" * 18 + "b") * 20 + "o!", r"10\^18"),
        ("3D version=2\nx=1 y=1 z=1 rule=3D4/5\no!", "line 1: RLE3 version"),
        ("3D version=1\nx=1 y=1 z=1 rule=BusyBoxes\no!", "line 2: .*BusyBoxes"),
        ("3D version=1 size=3\nx=3 y=1 z=1 rule=3D3/3H\n3o!", "skewed FCC torus"),
        ("!Name: A\n.O\n.Q\n", "line 3: 'Q'"),
        ("OO\n O\n", "line 2: .*indented"),
        ("#Life 1.05\n#R Brian\n#P 0 0\n*", "line 2: .*Brian"),
        ("1,2,3\n4,5\n", "line 2: This row has 2"),
        ("x,y,z\n1,2,3\n4,5.5,6\n", "line 3: '5.5' is not a whole number"),
        ("1,234;2;3\n", "line 1: '1,234'"),
        ("1 2 3 4\n", "heading"),
        ("1,2,3\n#DIV/0!,5,6\n", "line 2: #DIV/0!"),
        ("NaN,2,3\n", "line 1: 'NaN' is not a whole number"),
        ("1,2,\n3,4,\n", "line 1: '' is not a whole number"),
        ("generation,population\n0,5\n", "line 1: 'generation"),
        ("[M2]\n*$\n4 2 0 0 0\n", "line 3: .*earlier nodes"),
        ("[M2]\n#R /2/3\n1 0 1 2 0\n", "Multi-state macrocell"),
        (BOMB, "limit"),
        ("#MCell 2.0\n#L 3A", "MCell"),
        ("", "no pattern"),
        (b"\x01\x00\x00\x00\x00\x00\x00\x00", "nor text"),
        (gzip.compress(b"x = 1, y = 1\no!")[:-9], "gzip"),
        (npy(np.zeros((2, 2, 2))).replace(b"(2, 2, 2), }      ", b"(9999, 9999, 9), }"), "too short"),
        (npy(np.array([[None]])), "object"),
        (npy(np.full((2, 2, 2), 0.5)), "whole numbers"),
        (scene_of()[:-20], "cut short"),
        (scene_of((b"nGRP", 0, {}, 1, 0)), "loops"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(LifeError, match=message):
        parse(data, "a.rle")


def test_sizes_are_checked_before_memory_is_taken(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 2**20)
    for data in (BOMB.encode(), b"x = 1, y = 1\n30000000o!", gzip.compress(b"b" * 2**24, 1), b"b" * 2**21):
        (tmp_path / "a").write_bytes(data)
        tracemalloc.start()
        with pytest.raises(LifeError, match="limit"):
            read(tmp_path / "a")
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 2**22


def test_fuzzing_raises_nothing_but_life_errors():
    random = np.random.default_rng(0)
    solid = Document(pattern=soup(3, 0.5, 1, FCC), rule=Rule.parse("FCC B3/S3/C4"), space=Torus(4, 4, 4))
    samples = [text.encode() for text in (GLIDERS | LISTS).values()] + [gzip.compress(b"3o!", mtime=0)]
    samples += [WRITERS[suffix](solid)[0] for suffix in (".rle3", ".vox", ".npy")] * 4
    splinters = [
        b"",
        b"-",
        b"\n",
        b"9" * 19,
        b"9999",
        b"\xff" * 4,
        b"\xc2\xb2",
        b"#",
        b",",
        b"!",
        b'"',
        b"(",
        b":T",
        b"=",
    ]
    outcomes = set()
    for sample in samples * 70:
        data = bytearray(sample)
        for _ in range(random.integers(1, 4)):
            at = random.integers(len(data) + 1)
            data[at : at + random.integers(3)] = random.choice([*splinters, *map(random.bytes, [1] * 9)])
        try:
            document = parse(bytes(data))
        except LifeError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            if document.rule:
                World(document.rule, document.space).check(document.pattern)
    assert outcomes == {"read", "refused"}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.rle").write_text("old")
    (tmp_path / "folder.rle").mkdir()
    with pytest.raises(LifeError, match="one plane"):
        write(tmp_path / "a.rle", soup(3, 0.5), Rule.parse("4555"))
    for name in ("folder.rle", "nowhere/a.rle", "a.rle/a.rle", "a.doc"):
        with pytest.raises(LifeError, match=name.split("/")[0]):
            write(tmp_path / name, GLIDER, CONWAY)
    assert (tmp_path / "a.rle").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.rle", "folder.rle"]


def test_text_in_a_table_stays_text(tmp_path):
    write_csv(tmp_path / "a.csv", ["name", "dx"], [["=1+1", -1], ['a,"b"', 2]])
    assert (tmp_path / "a.csv").read_bytes() == b'name,dx\r\n\'=1+1,-1\r\n"a,""b""",2\r\n'
