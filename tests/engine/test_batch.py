"""Many patterns in one set of arrays."""

from life3d.engine import presets
from life3d.engine.batch import Batch


def test_hashes_tell_apart_all_but_position():
    glider = presets.load("4555-glider").pattern
    turned = glider.transform(((0, 1, 0), (1, 0, 0), (0, 0, 1)))
    hashes = Batch.of([glider, glider.shift(-7, 3, 10**9), turned]).hashes
    assert hashes[0] == hashes[1] != hashes[2]
