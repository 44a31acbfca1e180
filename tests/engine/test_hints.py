"""A scenario's hints: what is refused, and that files keep them as they were written."""

from dataclasses import replace

import pytest

from life3d.engine import LifeError, archive, presets
from life3d.engine.hints import ViewHints
from life3d.engine.library.authoring import as_toml


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({"color": "age"}, 'A view has no "color". It has shape, colour, camera'),
        ({"_order": ["look"]}, 'A view has no "_order"'),
        ({"look": "noon"}, 'There is no look "noon". Choose from studio, neon'),
        ({"shape": ["cube"]}, "There is no shape"),
        ({"trails": 2.5}, "trails is a whole number from 0 to 200, not 2.5"),
        ({"frames": 0}, "frames is a number from 0.001 to 1000, not 0"),
        ({"cutaway": float("nan")}, "cutaway is a number from 0 to 1, not nan"),
        ({"loop": 1}, "loop is true or false, not 1"),
    ],
)
def test_a_bad_hint_is_named(hints, message):
    with pytest.raises(LifeError, match=message):
        ViewHints.of(hints)


def test_a_change_is_checked_too():
    with pytest.raises(LifeError, match="no camera"):
        replace(ViewHints(), camera="crane")


def test_files_keep_the_order_of_their_hints_but_it_tells_no_two_apart():
    hints = replace(ViewHints.of({"loop": False, "heavy": True, "trails": 0, "look": "neon"}), heavy=None, shape="cube")
    assert hints == ViewHints(shape="cube", look="neon", trails=0, loop=False)
    scenario = archive.unpack(archive.pack(replace(presets.load("blinker").scenario, view=hints)))
    assert as_toml(scenario).endswith('[view]\nloop = false\ntrails = 0\nlook = "neon"\nshape = "cube"\n')
