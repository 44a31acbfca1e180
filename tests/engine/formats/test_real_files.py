"""Files that other people wrote, where this machine has them, and Golly as a referee."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from life3d.engine import LifeError, World, soup
from life3d.engine.analysis.recognition import identify
from life3d.engine.formats import read, write
from life3d.engine.rules import Rule
from life3d.engine.spaces import Box, Torus

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
GOLLY = Path("/usr/share/golly/Patterns")
with_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="no sample files beside the checkout")
with_golly = pytest.mark.skipif(not (GOLLY.is_dir() and shutil.which("bgolly")), reason="Golly is not installed")


@with_samples
def test_every_sample_reads():
    assert [path.name for path in SAMPLES.glob("*/*") if not read(path).pattern] == ["empty.rle"]


@with_samples
@pytest.mark.parametrize(
    ("name", "period", "steps"),
    [("rle3/p126-christmas-tree.rle3", 126, [0, 0, 0]), ("rle3/golly-help-10c10.rle3", 10, [0, 0, 10]),
     ("rle3/ready-fcc3333-glider.rle3", 2, [0, 1, 1]), ("rle/copperhead.rle", 10, [0, 0, 1]),
     ("rle/fireship.rle", 10, [0, 0, 1]), ("rle/loafer.rle", 7, [0, 0, 1]), ("rle/pulsar.rle", 3, [0, 0, 0]),
     ("rle/44p123.rle", 12, [0, 0, 0]), ("rle/briansbrainp3.rle", 3, [0, 0, 0]), ("rle/sirrobin.rle", 6, [0, 1, 2]),
     ("cells/56p6h1v0.cells", 6, [0, 0, 1]), ("lif/glider_105.lif", 4, [0, 1, 1]), ("lif/glider_106.lif", 4, [0, 1, 1]),
     ("lif/pulsar_105.lif", 3, [0, 0, 0]), ("lif/bigglider_106.lif", 4, [0, 1, 1]),
     ("rle/houndstooth.rle", 2, [0, 0, 0])],
)  # fmt: skip
def test_samples_do_what_they_claim(name, period, steps):
    document = read(SAMPLES / name)
    found = identify(document.pattern, World(document.rule, document.space))
    assert (found.period, sorted(map(abs, found.displacement))) == (period, steps)


@with_samples
def test_sir_robin_is_the_same_in_three_formats():
    (pattern,) = {read(SAMPLES / kind / f"sirrobin.{kind}").pattern for kind in ("rle", "cells", "mc")}
    assert len(pattern) == 282


def bgolly(path, rule, generations):
    algorithm = "Generations" if rule.states > 2 else "HashLife" if ".mc" in path.suffixes else "QuickLife"
    command = ["bgolly", "-a", algorithm, "-m", str(generations), "-i", str(generations), path]
    return int(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-1].replace(",", ""))


@with_golly
@pytest.mark.slow
def test_gollys_conway_patterns_have_its_populations():
    paths = [path for path in (GOLLY / "Life").rglob("*.*") if path.suffix not in (".zip", ".lua")]
    assert len(paths) > 100
    for path in paths:
        try:
            document = read(path)
        except LifeError as error:
            assert re.search("Klein bottle|cross-surface|sphere|shifted torus|tube", str(error).split(": ")[1])
            continue
        if b"LifeHistory" not in path.read_bytes():  # there, Golly counts the marks as well
            later = World(document.rule, document.space).advance(document.pattern, 100)
            assert len(later) == bgolly(path, document.rule, 100), path


@with_golly
@pytest.mark.parametrize(
    ("rule", "space"), [("B3/S23", Box(24, 21)), ("345/2/4", Box(21, 26)), ("B2/S/C30", Torus(25, 22))]
)
def test_golly_runs_what_we_write_as_we_do(tmp_path, rule, space):
    world = World(Rule.parse(rule), space)
    pattern = world.advance(soup(15, 0.3, 1, world.rule.lattice), 3)
    write(tmp_path / "a.rle", pattern, world.rule, space, title="A soup")
    assert bgolly(tmp_path / "a.rle", world.rule, 25) == len(world.advance(pattern, 25)) > 0
