"""Wide space."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from life3d.engine import SYMMETRIES, Pattern, Rule, World, presets, sandwich, soup

from ..baselines import keys, same_cells
from ..harness import Row, timed, versus

# Andrew Trevorrow's Rabbits, 1986.
RABBITS = Pattern([(x, y, 0) for y, row in enumerate([(0, 4, 5, 6), (0, 1, 2, 5), (1,)]) for x in row])
RABBITS_RLE = "x = 7, y = 3, rule = B3/S23\no3b3o$3o2bo$bo!\n"


def _against_keys(work: str, world: World, seed: Pattern, generations: int, gain: float) -> Row:
    ours = timed(lambda: world.advance(seed, generations))
    theirs = timed(lambda: keys(seed.cells, world.rule, generations))
    return versus(f"{work}, {generations:,} generations", ours, "keys", theirs, same_cells, gain)


def bench_gliders() -> Iterator[Row]:
    glider = presets.load("4555-glider")
    for distance, generations in ((20, 20), (20, 2000), (500_000, 2000)):
        pair = glider.pattern | glider.pattern.transform(SYMMETRIES[7]).shift(-distance, -distance, -distance)
        yield _against_keys(f"Two gliders {distance:,} apart", glider.world, pair, generations, 1)


def bench_debris() -> Iterator[Row]:
    glider = presets.load("4555-glider")
    debris = glider.world.advance(soup(184, 0.2, 2), 150)
    fleet = (glider.pattern.transform(s).shift(85 + 9 * k, 250 - 9 * k, 85) for k, s in enumerate(SYMMETRIES[::5]))
    seed = Pattern.union([debris, *fleet])
    yield _against_keys(f"{len(seed):,} cells of debris and gliders", glider.world, seed, 500, 5)


def bench_barriers() -> Iterator[Row]:
    scenario = presets.load("gun-between-barriers").scenario
    gun, snug = scenario.parts[0].pattern, scenario.pattern
    wide = gun | sandwich(200, 200)
    for name, go in (("Advancing", scenario.world.advance), ("Recording", scenario.world.run)):
        ours, theirs = (timed(partial(go, seed, 600)) for seed in (wide, snug))
        work = f"{name} the gun between barriers of side 200, 600 generations"
        yield versus(work, ours, "the smallest barriers", theirs, partial(_both_repeat, wide, snug), within=2)


def _both_repeat(wide: Pattern, snug: Pattern, *results: Pattern) -> bool:
    return [result if isinstance(result, Pattern) else result[-1] for result in results] == [wide, snug]


def bench_rabbits() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "rabbits.rle"), Path(folder, "result.rle")
        source.write_text(RABBITS_RLE)
        golly = ["bgolly", "-a", "QuickLife", "-m", "17331"]
        theirs = timed(
            lambda: subprocess.run([*golly, "-q", "-q", "-o", result, source], check=True, capture_output=True)
        )
        report = subprocess.run([*golly, "-i", "17331", source], check=True, capture_output=True, text=True).stdout
    population = int(report.split()[-1].replace(",", ""))
    ours = timed(lambda: World(Rule.parse("B3/S23")).advance(RABBITS, 17_331))
    yield versus(
        "Rabbits, 17,331 generations", ours, "bgolly's QuickLife", theirs, lambda a, _: len(a) == population, within=15
    )


def bench_still_life() -> Iterator[Row]:
    block = Pattern(product((0, 1), repeat=3))
    ours, theirs = (timed(partial(World(rule).advance, block, 400_000)) for rule in ("7/12/5/M", "7/12/2/M"))
    yield versus("A still life under a multi-state rule, 400,000 generations", ours, "two states", theirs, within=2)
