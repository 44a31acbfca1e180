import json
from struct import unpack_from

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError
from life3d.engine.formats.gltf import Frame, Shape, encode

SHAPE = Shape(np.eye(3), np.full((3, 3), 3**-0.5), np.array([[0, 1, 2]]))
PALETTE = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]]
sites = st.tuples(st.integers(-1, 1), st.integers(0, 1), st.sampled_from([-9000, 5]))
films = st.lists(st.dictionaries(sites, st.tuples(st.integers(0, 2), st.sampled_from([0.5, 1]))), min_size=1)


def frame(cells):
    colours, scales = np.reshape(list(cells.values()), (-1, 2)).T
    return Frame(np.array(list(cells), int).reshape(-1, 3), colours.astype(int), scales)


def played(data, time):
    """What a viewer shows, by the specification."""
    magic, version, size, length = unpack_from("<4sIII", data)
    assert (magic, version, size, length % 4) == (b"glTF", 2, len(data), 0)
    document = json.loads(data[20 : 20 + length])

    def read(number):
        accessor = document["accessors"][number]
        start = 28 + length + document["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor["byteOffset"]
        return np.frombuffer(data, "<f4", accessor["count"] * (3 if accessor["type"] == "VEC3" else 1), start)

    (animation,), shown = document["animations"], []
    for channel in animation["channels"]:
        sampler, node = animation["samplers"][channel["sampler"]], document["nodes"][channel["target"]["node"]]
        times, scales = read(sampler["input"]), read(sampler["output"])[::3]
        assert times[0] == 0 and (np.diff(times) > 0).all() and node["scale"][0] == scales[0]
        assert document["accessors"][sampler["input"]]["max"] == [times[-1]]
        if scale := scales[times.searchsorted(time, "right") - 1]:
            material = document["materials"][document["meshes"][node["mesh"]]["primitives"][0]["material"]]
            x, up, towards = node["translation"]
            shown.append(
                ((x, -towards, up), (PALETTE.index(material["pbrMetallicRoughness"]["baseColorFactor"]), scale))
            )
    return sorted(shown)


@given(films.filter(any))
def test_each_frame_plays_back(film):
    data = encode('"Né"', SHAPE, PALETTE, [frame(cells) for cells in film], 29.97)
    for number, cells in enumerate([*film, film[-1]]):
        assert played(data, number / 29.97) == sorted(cells.items())


def test_still_cells_cost_nothing_more_over_time():
    short, long = (encode("", SHAPE, PALETTE, [frame({(0, 0, 0): (0, 1)})] * n, 1) for n in (2, 2000))
    assert len(long) - len(short) <= 4


def test_nothing_to_show_is_refused():
    with pytest.raises(LifeError, match="No cells"):
        encode("", SHAPE, PALETTE, [frame({})], 24)
