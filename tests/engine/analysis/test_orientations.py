"""A form in any orientation."""

import pytest

from life3d.engine import CUBIC, FCC, SQUARE, Pattern, soup
from life3d.engine.analysis.orientations import image_hashes, standard_form, symmetry_products
from life3d.engine.batch import Batch


@pytest.mark.parametrize("lattice", [CUBIC, FCC, SQUARE], ids=lambda lattice: lattice.name)
def test_hashes_and_standard_forms_agree_on_which_patterns_are_alike(lattice):
    first, second = (soup(5, 0.5, seed, lattice) for seed in (1, 2))
    decaying = Pattern(first.cells, [2] + [1] * (len(first) - 1))
    patterns = [first, first.transform(lattice.symmetries[-1]).shift(8, -6, 0), second, decaying]
    hashes = image_hashes(Batch.of(patterns), lattice)
    for row, symmetry in zip(hashes, lattice.symmetries, strict=True):
        assert row.tolist() == Batch.of([pattern.transform(symmetry) for pattern in patterns]).hashes.tolist()
    for forms in (hashes.min(axis=0).tolist(), [standard_form(pattern, lattice)[0] for pattern in patterns]):
        assert [forms.index(form) for form in forms] == [0, 0, 2, 3]


def test_a_product_does_the_second_symmetry_first():
    point, symmetries = Pattern([(1, 2, 3)]), CUBIC.symmetries
    for s, t in [(9, 20), (20, 9), (47, 13)]:
        product = symmetries[symmetry_products(CUBIC)[s, t]]
        assert point.transform(product) == point.transform(symmetries[t]).transform(symmetries[s])
