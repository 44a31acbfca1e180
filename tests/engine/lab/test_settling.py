"""Running a batch until each pattern has settled."""

import numpy as np

from life3d.engine import Pattern, Rule, World
from life3d.engine.analysis.species import named
from life3d.engine.batch import Batch
from life3d.engine.jobs import finish
from life3d.engine.lab import settling
from life3d.engine.lab.settling import Fate, settle_job
from life3d.engine.lab.survey import Recipe

CONWAY = Rule.parse("B3/S23")


def test_settling_knows_the_methuselahs():
    r_pentomino = Pattern([(1, 2, 0), (2, 2, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)])
    diehard = Pattern([(6, 2, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0), (5, 0, 0), (6, 0, 0), (7, 0, 0)])
    start = Batch.of([r_pentomino, diehard, named("Pulsar", CONWAY), named("Gosper glider gun", CONWAY)])
    endings = finish(settle_job(start, 4, CONWAY, 1500, 5000, timed=True))
    assert endings.fates.tolist() == [Fate.SETTLED, Fate.DIED, Fate.SETTLED, Fate.UNSETTLED]
    assert endings.settled.tolist() == [1103, 130, 0, 1500]
    assert endings.peaks[:3].tolist() == [319, 40, 72]
    assert sum(any(relic.displacement) for relic in endings.relics[0]) == 6


def test_a_glider_bound_for_a_distant_block_has_not_settled():
    glider, block = named("Glider", CONWAY), named("Block", CONWAY)
    heading = np.subtract(World(CONWAY).advance(glider, 4).cells[0], glider.cells[0])
    start = Batch.of([glider | block.shift(60 * heading), glider | block.shift(-60 * heading)])
    assert finish(settle_job(start, 2, CONWAY, 120, 5000)).fates.tolist() == [Fate.UNSETTLED, Fate.SETTLED]


def test_setting_patterns_aside_changes_no_ending(monkeypatch):
    soups = Recipe(CONWAY, 5, 0.4, 0).batch(0, 40)
    together = finish(settle_job(soups, 40, CONWAY, 96, 60, timed=True))
    monkeypatch.setattr(settling, "MAX_HELD", 50)
    monkeypatch.setattr(settling, "_MAX_STEPPED", 1000)
    progress = []
    apart = finish(settle_job(soups, 40, CONWAY, 96, 60, timed=True), progress.append)
    assert set(together.fates.tolist()) == set(Fate) and progress == sorted(progress)
    for name in ("fates", "ages", "settled", "peaks"):
        assert getattr(apart, name).tolist() == getattr(together, name).tolist()
    assert apart.relics == together.relics
