"""Files and pastes as people make them. Whatever is not understood is refused or named in a note."""

import csv
import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from life3d.engine import FCC, LifeError, Pattern, Rule, Torus, World, identify, presets, soup
from life3d.engine.document import Document
from life3d.engine.formats import as_text, parse, read
from life3d.engine.library.sources import as_scenario, open_source

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"
GLIDER = [(1, 2, 0), (2, 1, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0)]
CUBE = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
STEPS = [(0, 1, 0), (1, 1, 0), (0, 0, 0), (0, 1, 1)]  # OO / O. below, and O. / .. above
TWO = [(1, 2, 3), (4, 5, 7)]
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


def shape(cells):
    pattern = Pattern(cells)
    return pattern.shift(np.negative(pattern.bounds[0]))


def check(document, cells, rule, note):
    assert shape(document.pattern) == shape(cells)
    assert document.rule == (rule and Rule.parse(rule))
    assert note in " ".join(document.notes) if note else not document.notes


def npy(array):
    np.save(stream := BytesIO(), array)
    return stream.getvalue()


# File: cells, rule, and words of its note.
FILES = {
    "alive.csv": ([(0, 0, 0), (0, 1, 0)], None, ""),
    "apgcode.txt": ([(x, 2 - y, 0) for x, y, _ in GLIDER], "Life", ""),
    "bbcode.txt": (GLIDER, "Life", ""),
    "cp1252.rle": (GLIDER, "Life", "not UTF-8"),
    "cube-coords.npy": (CUBE, None, "each row of 0 and 1 as a cell"),
    "digits.rle3": (CUBE, "B3/S2,3", ""),
    "fence.txt": (GLIDER, "Life", ""),
    "glider01.csv": (GLIDER, None, "as a picture"),
    "grid3.json": ([(1, 1, 0), (1, 1, 1), (1, 1, 2), (0, 2, 2)], None, ""),
    "highlife.rle": (GLIDER, "B36/S23", ""),
    "history.json": ([(0, 0, 0), (1, 0, 0)], None, "first of 2 frames"),
    "joined-header.rle": (GLIDER, "Life", ""),
    "layer.csv": ([(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)], None, ""),
    "layers.cells": (CUBE, "4555", ""),
    "object.json": ([(0, 0, 0), (1, 0, 0), (0, 0, 1)], "4555", ""),
    "quoted.txt": (GLIDER, "Life", ""),
    "rule-colon.rle": (GLIDER, "B36/S23", ""),
    "savetxt.txt": ([(0, 0, 0), (0, 0, 1), (0, 0, 2)], None, ""),
    "size-line.txt": ([(0, 0, 1), (0, 0, 2), (0, 1, 0)], None, "Took the 8"),
    "super.rle": (GLIDER, "Life", ""),
    "title-ja.rle": ([(0, 0, 0), (1, 0, 0), (2, 0, 0)], "Life", ""),
    "two-patterns.txt": (GLIDER, "Life", "skipped a second"),
    "utf16.rle": (GLIDER, "Life", ""),
    "viewer.rle": (GLIDER, "Life", ""),
}


@pytest.mark.parametrize("name", FILES)
def test_files(name):
    check(read(INPUTS / name), *FILES[name])


def test_no_file_is_left_out():
    with (INPUTS / "expected.tsv").open(encoding="utf-8") as file:
        assert [row["file"] for row in csv.DictReader(file, delimiter="\t")] == list(FILES)


def test_a_story_leaves_out_lifeviewers_commands():
    assert read(INPUTS / "viewer.rle").story == ""
    assert parse(f"#C It flies.\n#C [[ ZOOM 8\n#C GPS 4 ]] Fast.\n{RLE}").story == "It flies. Fast."


@pytest.mark.parametrize(
    ("text", "rule", "note"),
    [
        ("`bo$2bo$3o!`", "Life", ""),
        ("```bo\n$2bo$3o!```", "Life", ""),
        ("```rle\nbo$2bo$3o!\n```", "Life", ""),
        ("```.O\n..O\nOOO```", "Life", ""),
        (f"~~~\n{RLE}\n~~~", "Life", ""),
        (f"{RLE}\n```", "Life", ""),
        (f"{RLE} Open it with `golly`", "Life", "golly"),
        (f'<pre class="rle"><code>{RLE}</code></pre>', "Life", ""),
        (f"CODE: SELECT ALL\n{RLE}", "Life", ""),
        (f"Look at this:\n{RLE}", "Life", "Look at this:"),
        ("Try it in HighLife: ```bo$2bo$3o!```", "Life", "Try it in HighLife"),
        (f"Under `4555`:\n```\n{RLE}\n```", "Life", "4555"),
        (f"```\n{RLE}\n```\nor\n```\n2o$2o!\n```", "Life", "skipped a second"),
        ("bo$2bo$3o!\n2o$2o!", "Life", "skipped a second"),
        ("!Name: A\n.O\n..O\nOOO\n!Name: B\nOO\nOO", "Life", "skipped a second"),
        ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n9 9", "Life", "skipped a second"),
        ("bo$2bo$3o!\nrule = B36/S23", "Life", "B36/S23"),
        ("x = 3, y = 3, rule = B36/S23 bo$2bo$3o!", "HighLife", ""),
        ("x = 3, y = 3, rule B36/S23\nbo$2bo$3o!", "HighLife", ""),
        ("x = 3, y = 3, B36/S23\nbo$2bo$3o!", "HighLife", ""),
        ("x: 3, y: 3, Rule: b36/s23\nbo$2bo$3o!", "HighLife", ""),
        ("rule = B36/S23, y = 3, x = 3\nbo$2bo$3o!", "HighLife", ""),
        ("x = 3, y = 3\nrule = B36/S23\nbo$2bo$3o!", "HighLife", ""),
        ("Rule: HighLife\nbo$2bo$3o!", "HighLife", ""),
        ("#C Rule: B36/S23\nx = 3, y = 3\nbo$2bo$3o!", "HighLife", ""),
        ("x = 3, y = 3, rule = B36/S23 # mine\nbo$2bo$3o!", "HighLife", ""),
        ("x = 3, y = 3, rule = B36/S23, fps = 4\nbo$2bo$3o!", "HighLife", "fps = 4"),
        ("x = 3, y = 3, rule = B36/S23Super\n.M$2.O$3A!", "HighLife", ""),
        ("x = 3, y = 3, rule = B45/S5\nbo$2bo$3o!", "2D B45/S5", ""),
        ("x = 3, y = 3, rule = Coral\nbo$2bo$3o!", "B3/S45678", ""),
        ("#Life 1.05\n#D Rule: see below\n#R 23/36\n#P 0 0\n.*\n..*\n***", "HighLife", ""),
        ("!rule = 23/36\n.O\n..O\nOOO", "HighLife", ""),
        ("https://catagolue.hatsya.com/object/xq4_456/b36s23", "HighLife", ""),
        ("xq4_456\nxs4_33", "Life", "xs4_33"),
        (".#.\n..#\n###", "Life", ""),
        ("010\n001\n111", "Life", ""),
        ("0 1 0 0\n0 0 1 0\n1 1 1 0", None, ""),
        ("0,1,0,0,\n0,0,1,0,\n\n1,1,1,0,", None, "as one plane"),
        ("0;1;0\n0;0;1\n1;1;1\n0;0;0\n0;0;0", None, "as a picture"),
        ("[[0 1 0]\n [0 0 1]\n [1 1 1]]", None, "as a picture"),
        ("[[false, true, false], [false, false, true], [true, true, true]]", None, "as a picture"),
        ('{"grid": [[0,1,0,0],[0,0,1,0],[1,1,1,0]], "rule": "B3/S2,3"}', "Life", ""),
        (npy(np.array(GLIDER)[:, :2]), None, "list of x, y,"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_gliders(text, rule, note):
    check(parse(text), GLIDER, rule, note)


@pytest.mark.parametrize(
    ("text", "cells", "rule", "note"),
    [
        ("x,y,z,Alive\n1,2,3,TRUE\n0,0,0,FALSE\n4,5,7,TRUE", TWO, None, ""),
        ("generation,x,y,z\n3,1,2,3\n3,4,5,7\n4,0,0,0", TWO, None, "generation 3, the first of 2"),
        ("x,y,z,age,layer\n1,2,3,9,0\n4,5,7,9,0", TWO, None, 'columns "age", "layer"'),
        ("x,y,z\n1,2,3\n4,5,7\n1,2,3", TWO, None, "3 rows name only 2"),
        ("# columns: z, y, x\n3,2,1\n7,5,4", TWO, None, ""),
        ("# x y z alive\n1 2 3 1\n4 5 7 1\n0 0 0 0", TWO, None, ""),
        ("# rule: B45/S5\n1 2 3\n4 5 7", TWO, "B4,5/S5", ""),
        ("rule,4555\nx,y,z\n1,2,3\n4,5,7", TWO, "4555", ""),
        ("My cells,,\n,,\n1,2,3\n4,5,7", TWO, None, "My cells"),
        ("sep=;\n1;2;3\n4;5;7", TWO, None, ""),
        ('// saved\n{"cells": [["1", "2", "3"], ["4", "5", "7"],],}', TWO, None, ""),
        ("2\n1,2,3\n4,5,7", TWO, None, "Took the 2"),
        ("cells = {(1, 2, 3), (4, 5, 7)}", TWO, None, ""),
        ("array([[1, 2, 3],\n       [4, 5, 7]], dtype=int32)", TWO, None, ""),
        ("[(0, 1, 0), (0, 0, 1), (1, 1, 1)]", [(0, 1, 0), (0, 0, 1), (1, 1, 1)], None, ""),
        ('[{"x": 1, "y": 2, "z": 3}, {"z": 7, "y": 5, "x": 4}]', TWO, None, ""),
        ('{"x": 1, "y": 2, "z": 3, "age": 1}\n{"x": 4, "y": 5, "z": 7, "age": 1}', TWO, None, '"age"'),
        ('{"x": [1, 4], "y": [2, 5], "z": [3, 7]}', TWO, None, ""),
        ('{\n "rule": "B5/S45",\n "speed": 2,\n "cells": [[1, 2, 3], [4, 5, 7]]\n}', TWO, "4555", '"speed"'),
        ('{"rule": 4555, "frames": [[[1, 2, 3], [4, 5, 7]], []]}', TWO, "4555", "first of 2 frames"),
        ("[[(1, 2, 3), (4, 5, 7)], [(0, 0, 0)]]", TWO, None, "first of 2 frames"),
        (str(Pattern(STEPS).grid((0, 0, 0), (2, 2, 2)).astype(float)), STEPS, None, ""),
        ("!Rule: 4555\nOO\nO.\n\n\nO", STEPS, "4555", ""),
        ("z=0\nOO\nO.\n\nz=1\nO.\n..", STEPS, None, ""),
        ("!Rule: B5/S45\n!Layer 2\nO\n!Layer 1\nOO\nO", STEPS, "4555", ""),
        ("Layer 0:\n##\n#.\nLayer 1:\n#.\n..", STEPS, None, ""),
        ("1 1 0 0\n1 0 0 0\n\n1 0 0 0\n0 0 0 0", STEPS, None, "2 layers"),
        ("OO\nOO\n\nOO\nOO", [(x, y, 0) for x in (0, 1) for y in (0, 1, 3, 4)], "Life", "If they part layers"),
        ("x=2 y=2 z=2, rule: 4555 2o$2o/2o$2o!", CUBE, "4555", ""),
        ("x=2 y=2 z=2 rule=445\n2o$2o/2o$2o!", CUBE, "445", ""),
        ("x=2 y=2 z=2\n2o$2o/2o$2o!", CUBE, "5766", "names no rule"),
        ("3D version=1\nx=2 y=2 z=2 rule=3D23/3\n2o$2o/2o$2o!", CUBE, "(23 23 3 3)", ""),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_tables_lists_and_layers(text, cells, rule, note):
    check(parse(text), cells, rule, note)


def test_an_object_keeps_its_place_states_space_and_name():
    whole = {"name": "Pair", "rule": "445", "space": "torus 9", "cells": TWO, "states": [1, 3]}
    assert parse(json.dumps(whole)) == Document(
        pattern=Pattern(TWO, [1, 3]), rule=Rule.parse("445"), space=Torus(9, 9, 9), title="Pair"
    )


@pytest.mark.parametrize(
    ("code", "cells", "period"),
    [("xs4_33", 4, 1), ("xp2_7", 3, 2), ("xq4_6frc", 12, 4), ("xp15_4r4z4r4", 12, 15), ("xs8_33w33", 8, 1),
     ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 72, 3), ("xp30_w33z8kqrqk8zzzx33", 24, 30),
     ("xs8_33y533", 8, 1)],
)  # fmt: skip
def test_apgcodes_have_the_period_that_they_claim(code, cells, period):
    document = parse(code)
    found = identify(document.pattern, World(document.rule))
    assert (len(document.pattern), found.period, found.settles) == (cells, period, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 3, y = 3, wobbly\nbo$2bo$3o!", 'line 1: Rule "wobbly"'),
        ("x = 3, y = 33o!", "should be a whole number"),
        ("x = 3, y = 3, B3/S23, rule = B36/S23\n3o!", "both"),
        ("x = 3, y = 3, rule = 4555\n3o!", "three-dimensional"),
        ("x = 3, y = 3\n3o2!", "line 2: A count"),
        ("> Bill wrote:\n> ```\n> x = 3, y = 3\n> b?o!\n> ```", "line 4: '\\?'"),
        ("!Rule: B5/S45\nOO\nOO\n\nOO\nOO", "2D B5/S45 or, in 3D"),
        ("z=0\nOO\nz=0\nOO", "line 3: Layer 0 comes twice"),
        ("i,j,k\n1,2,3", "'i,j,k' does not start"),
        ("[[NaN, 2, 3]]", "NaN is not a whole number"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "does not hold its cells"),
        ('{"colour": "red"}', '"cells" or "grid", but its keys are "colour"'),
        ('{"cells": [[1, 2, 3],\n[4, 5 6]]}', "line 2: This is not JSON"),
        ('{"cells": [[1, 2, 3], [4, 5]]}', "one length"),
        ('{"cells": [[1, 2, "three"]]}', '"three" is not a whole number'),
        ('{"cells": [[1, 2, 3.5]]}', "whole numbers"),
        ('[{"x": 1, "y": 2, "z": 3}, {"x": 4, "y": 5}]', "null is not"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_refusals(text, message):
    with pytest.raises(LifeError, match=message):
        parse(text)


@pytest.mark.parametrize("rule", [Rule([23], [12]), Rule([12], [3], FCC, 4), Rule.parse("2D B45/S5")], ids=str)
def test_rules_that_look_like_digits_come_back_from_a_file(rule):
    assert parse(as_text(Document(pattern=soup(4, 0.5, 1, rule.lattice), rule=rule))).rule == rule


def preset(rule, part, more=""):
    return f"format = 1\nrule = {rule}\ngenerations = 1\n{more}\n[[parts]]\n{part}\n"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (preset('"B45/S5"', "cells = [[0, 0, 0], [1, 0, 0]]", 'space = "torus 9x9x9"'), "2D B45/S5"),
        (preset('"B45/S5"', "cells = [[0, 0, 0], [1, 0, 1]]"), "B4,5/S5"),
        (preset('"B45/S5"', "soup = { size = [9, 9, 9] }"), "B4,5/S5"),
        (preset('"B45/S5"', "soup = { size = [9, 9, 1] }"), "2D B45/S5"),
        (preset('"B45/S5"', "soup = { size = 9 }", 'space = "box 9"'), "B4,5/S5"),
        (preset('"B6/S567"', 'rows = "OO OO"\nlift = true'), "5766"),
        (preset('"B3/S23"', "soup = { size = [9, 9, 9] }"), "Life"),
        (preset('"Coral"', "cells = [[0, 0, 0]]"), "5-8/6-7,9,12/4/M"),
        (preset(4555, 'species = "Glider"'), "4555"),
        ("```toml\r" + preset("\xa04555", 'species\xa0= "Glider"').replace("\n", "\r") + "```", "4555"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_presets_parts_settle_its_rule(tmp_path, text, rule, encoding):
    (tmp_path / "a.toml").write_text(text, encoding)
    assert open_source(tmp_path / "a.toml").world.rule == Rule.parse(rule)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (preset('"B45/S5"', "soup = { size = 9 }"), "2D B45/S5 or, in 3D"),
        (preset(4555, "soup = { size = true }"), "three sides"),
        (preset(4555, "soup = { size = 9, density = true }"), "density"),
        (preset(4555, "soup = { size = 9, seed = false }"), "seed"),
    ],
)
def test_a_presets_faults_are_named(text, message):
    with pytest.raises(LifeError, match=message):
        assert presets.parse(text, "a").scenario


@pytest.mark.parametrize(
    ("text", "typed", "rule", "note"),
    [
        (RLE, "Coral", "B3/S45678", ""),
        (RLE, "B3/S2,3", "Life", ""),
        (RLE, "Builder", "Builder", "now runs in three dimensions"),
        ("x,y\n0,0\n1,0", "4555", "4555", "runs in three dimensions"),
        ("0 0 0\n1 2 3", "B45/S5", "B4,5/S5", ""),
    ],
)
def test_a_2d_pattern_does_not_slip_into_3d(text, typed, rule, note):
    scenario, notes = as_scenario(parse(text), typed)
    assert scenario.world.rule == Rule.parse(rule)
    assert note in " ".join(notes) if note else not notes


def test_damaged_inputs_raise_nothing_but_life_errors():
    random, outcomes = np.random.default_rng(0), set()
    samples = [(INPUTS / name).read_bytes() for name in FILES]
    samples += [b'[{"x":1,"y":2,"state":1}]', b'{"frames":[{"x":[1],"y":[2]}],"states":[1]}', b"z=0\n#.\nz=1\n.#"]
    splinters = [
        b"",
        b"-",
        b"\n",
        b"\n\n",
        b"9" * 19,
        b"1e999",
        b"null",
        b"[]",
        b"{}",
        *(bytes([c]) for c in b'[]{}",`#!='),
    ]
    for sample in samples * 150:
        data = bytearray(sample)
        for _ in range(random.integers(1, 4)):
            at = random.integers(len(data) + 1)
            data[at : at + random.integers(4)] = splinters[random.integers(len(splinters))]
        try:
            outcomes.add(type(parse(bytes(data))))
        except LifeError:
            outcomes.add(LifeError)
    assert outcomes == {Document, LifeError}
