"""Every way of asking whether a pattern repeats gives the same answer."""

import numpy as np

from life3d.engine import Pattern, World
from life3d.engine.analysis.groups import Cells, Groups
from life3d.engine.analysis.repeats import Checkpoints, first_repeat, periods_job, seed_repeat
from life3d.engine.analysis.species import named, pattern_from_table
from life3d.engine.batch import Batch
from life3d.engine.jobs import finish

LIFE = World("B3/S23")
OBJECTS = [named(name, LIFE.rule) for name in ("Block", "Pulsar", "Glider", "Pentadecathlon")]
PRE_BLOCK, R_PENTOMINO = (pattern_from_table({"rows": rows}) for rows in ("OO O.", ".OO OO. .O."))
PATTERNS = [*OBJECTS, PRE_BLOCK, R_PENTOMINO]


def test_one_pattern_at_a_time():
    histories = [LIFE.run(pattern, 20) for pattern in PATTERNS]
    repeats = [first_repeat(history, LIFE) for history in histories]
    assert [repeat and repeat[:2] for repeat in repeats] == [(0, 1), (0, 3), (0, 4), (0, 15), (1, 1), None]
    assert [seed_repeat(history, LIFE) for history in histories] == [*repeats[:4], None, None]
    assert first_repeat(LIFE.run(Pattern([(0, 0, 0)]), 3), LIFE) == (1, 0, (0, 0, 0))


def test_the_periods_of_a_batch():
    cells = Cells.of(*PATTERNS)
    groups = Groups.by_label(cells, cells.when, LIFE)
    assert finish(periods_job(groups, groups.ids, LIFE, 20)).tolist() == [1, 3, 4, 15, 0, 0]


def test_checkpoints_follow_patterns_that_are_dropped_and_reordered():
    def at(generation):
        return Batch.of([LIFE.advance(pattern, generation) for pattern in PATTERNS])

    checkpoints = Checkpoints(at(0))
    checkpoints.add(at(12))
    assert not checkpoints.repeated().any()
    checkpoints.add(at(24).take(np.array([5, 4, 3, 2], np.int64)))
    assert checkpoints.repeated().tolist() == [False, True, False, True]
