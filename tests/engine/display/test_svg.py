"""Pictures of patterns and runs, read back as XML."""

import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

from life3d.engine import CUBIC, Pattern, World, presets, soup, write
from life3d.engine.display import drawings, hiding, sketches

GLIDER = presets.load("4555-glider").pattern


def tagged(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def words(svg):
    return [text.text for text in tagged(svg, "text")]


def faces(shapes):
    """The colour and corners of each face of the cubes, in the order of painting."""
    for data, fill in re.findall(r'<path d="([^"]+)" fill="(#\w+)"/>', shapes):
        for face in data.split("M")[1:]:
            yield fill, np.array(re.findall(r"-?\d+", face), int).reshape(4, 2).cumsum(axis=0)


def painted(shapes, points):
    colours = np.full(len(points), "", "U7")
    for fill, (corner, first, _, second) in faces(shapes):
        shares = np.linalg.solve(np.array([first - corner, second - corner]).T, (points - corner).T)
        colours[((shares >= 0) & (shares <= 1)).all(axis=0)] = fill
    return colours


def test_a_solid_cube_shows_only_its_three_near_sides():
    assert len(list(faces(Pattern(product(range(5), repeat=3))._repr_svg_()))) == 3 * 25


@pytest.mark.parametrize("seed", range(2))
def test_the_picture_is_what_rays_from_the_eye_hit(seed):
    random = np.random.default_rng(seed)
    pattern = Pattern.from_grid(random.integers(1, 5, (7, 7, 7)) * (random.random((7, 7, 7)) < 0.4))
    points, cells = random.uniform((0, -90), (98, 20), (3000, 2)), pattern.cells - pattern.bounds[0]
    towards = np.cross(*hiding.STEPS.T)
    towards = towards * np.sign(towards[2])
    starts = points @ np.linalg.pinv(hiding.STEPS)
    far, near = np.sort([(cells[None] + side - starts[:, None]) / towards for side in (0, 1)], axis=0)
    depths = np.where(far.max(axis=2) < near.min(axis=2), near.min(axis=2), -np.inf)
    nearest, hit = depths.argmax(axis=1), np.isfinite(depths.max(axis=1))
    seen = (3 * pattern.states[nearest] + near[np.arange(3000), nearest].argmin(axis=1)) * hit
    shapes = drawings.draw(pattern, CUBIC, 4).shapes
    colours = painted(shapes, points).tolist()
    # Each state and face has one colour, and so has the backdrop.
    assert len(set(zip(seen.tolist(), colours, strict=True))) == len(set(colours)) == 13
    assert len(list(faces(shapes))) < hiding.open_faces(cells).sum()


def test_each_lattice_has_its_own_cells(tmp_path):
    flat, fcc = presets.load("gosper-gun").pattern, presets.load("fcc-little-glider").pattern
    assert flat._repr_svg_().count("h6v6h-6z") == 36 and words(flat._repr_svg_()) == ["36 cells in 36 \xd7 9"]
    assert len(tagged(fcc._repr_svg_(), "circle")) == 7
    for pattern in (flat, fcc):
        write(tmp_path / "a.svg", pattern, "4555")
        assert len(list(faces((tmp_path / "a.svg").read_text("utf-8")))) > len(pattern)


def test_states_have_a_legend_and_nothing_has_a_caption():
    assert words(Pattern([(0, 0), (1, 0)], [1, 3])._repr_svg_())[1:] == ["State", "1", "2", "3"]
    assert words(Pattern([(0, 0, 1)], [255])._repr_svg_())[-1] == "255"
    assert words(Pattern()._repr_svg_()) == ["0 cells"]


def test_cells_far_apart_keep_their_shapes():
    svg = (GLIDER.shift(-(10**18), 0, 0) | GLIDER.shift(10**18 - 9, 5000, -(10**9)))._repr_svg_()
    assert len(list(faces(svg))) == 2 * len(list(faces(GLIDER._repr_svg_())))
    assert words(svg)[1:] == ["Long empty stretches are shortened"]


@pytest.mark.parametrize("shape", [(90, 90, 90), (900, 900), (700_000, 1, 2)])
def test_a_huge_pattern_is_small_and_says_so_and_is_never_listed(shape):
    pattern = Pattern.from_grid(np.random.default_rng(0).random(shape) < 0.4)
    svg = pattern._repr_svg_()
    assert len(svg) < 600_000 and words(svg)[1].startswith("Simplified") and "_arrays" not in vars(pattern)


def test_blocks_are_alike_from_a_grid_and_from_a_list(monkeypatch):
    grid = np.random.default_rng(1).integers(0, 4, (11, 7, 8))
    pattern = Pattern.from_grid(grid, (-5, 3, 9))
    listed = sketches.Sketcher(pattern, 128).sketch(3)
    monkeypatch.setattr(sketches, "_LISTED", 0)
    monkeypatch.setattr(sketches, "_SLAB", 120)
    for sketch in (listed, sketches.Sketcher(pattern, 128).sketch(3)):
        blocks = [grid[x : x + 3, y : y + 3, z : z + 3] for x, y, z in 3 * sketch.sites]
        assert sketch.counts.tolist() == list(map(np.count_nonzero, blocks)) and sketch.counts.sum() == len(pattern)
        assert sketch.states.tolist() == [round(block[block > 0].mean()) for block in blocks]


def test_a_title_stays_text(tmp_path):
    write(tmp_path / "a.svg", GLIDER, title='</text><script>"&\0\n\ud800x')
    assert words((tmp_path / "a.svg").read_bytes())[0] == '</text><script>"& x'


def test_a_run_shows_its_peak_and_its_last_living_generation():
    diehard = presets.load("diehard")
    history = diehard.world.run(diehard.pattern, 5000)
    shown = words(history._repr_svg_())
    assert shown[:2] == ["Population over 5,000 generations", str(history.populations.max())]
    assert shown[-2:] == ["Generation 129", "2 cells"]
    assert repr(history) == f"<History of 5,000 generations: 7 cells at first, {shown[1]} at most, 0 at last>"


def test_odd_runs():
    world = World("4555")
    assert words(world.run(Pattern(), 0)._repr_svg_())[-2:] == ["Generation 0", "0 cells"]
    cut = world.run(soup(10, density=0.2, seed=1), 50, budget=400)
    assert "cell budget" in words(cut._repr_svg_())[0] and "cell budget" in repr(cut)
