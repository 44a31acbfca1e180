from itertools import product

import numpy as np
import pytest

from life3d.engine import CUBIC, FCC, SQUARE, LifeError
from life3d.engine.analysis.orientations import symmetry_matrices, symmetry_products
from life3d.engine.symmetry_groups import chosen_groups, groups


def test_the_plane_has_the_sixteen_groups_known_from_conways_life():
    assert sorted(len(group.symmetries) for group in groups(SQUARE)) == [1, *[2] * 6, *[4] * 7, 8, 8]


def all_subgroups(lattice):
    table, found = symmetry_products(lattice).tolist(), {frozenset([0])}
    for _ in range(3):  # none needs more generators
        for group, extra in product(list(found), range(len(table))):
            members = group | {extra}
            while (more := frozenset(table[a][b] for a in members for b in members)) != members:
                members = more
            found.add(members)
    return found


@pytest.mark.parametrize(("lattice", "count"), [(CUBIC, 92), (FCC, 69)])
def test_every_group_about_every_centre_is_listed_once(lattice, count):
    """A group is known by its symmetries, and a half site that they keep still, counted within a cube of side 2."""
    matrices, table = symmetry_matrices(lattice), symmetry_products(lattice)
    points = np.array(list(product(range(4), repeat=3)))
    slides = np.array(list(product(range(-3, 4), repeat=3)))
    moves = 2 * points[lattice.holds(points) & (points < 2).all(axis=1)]
    owners = {}
    for group in groups(lattice):
        members = [lattice.symmetries.index(symmetry) for symmetry in group.symmetries]
        kept = group.centre + slides[(slides @ group.matrices == slides).all(axis=(0, 2))]
        for turn, matrix in enumerate(matrices):
            turned = frozenset(table[table[turn, members], table[turn].argmin()].tolist())
            for point in np.unique((kept @ matrix.T + moves[:, None]) % 4 @ (16, 4, 1)).tolist():
                assert owners.setdefault((turned, point), group) == group
    for members in all_subgroups(lattice):
        shifts = points - points @ matrices[list(members)].swapaxes(1, 2)
        fits = (shifts % 2 == 0).all(axis=(0, 2)) & lattice.holds(shifts.reshape(-1, 3) // 2).reshape(-1, 64).all(
            axis=0
        )
        assert all((members, point) in owners for point in np.flatnonzero(fits).tolist())
    assert len(groups(lattice)) == count


def test_choosing_groups():
    names = [group.name for group in chosen_groups("c4v, Oh-corner,C4v-cell", CUBIC)]
    assert names == ["C4v-cell", "C4v-edge-z", "Oh-corner"]
    assert len(chosen_groups("polar", CUBIC)) == 22
    with pytest.raises(LifeError, match='no symmetry "oh"'):
        chosen_groups("Oh", SQUARE)
