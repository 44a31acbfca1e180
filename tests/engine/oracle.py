"""Life from its definition, on dicts of {site: state}. Slow, and plain enough to trust."""

from collections import Counter
from itertools import product


def neighbours(lattice):
    corners, edges, faces = (digit == "1" for digit in lattice.neighbourhood)
    counted = {3: corners, 2: edges, 1: faces, 0: False}
    steps = [step for step in product((-1, 0, 1), repeat=3) if counted[sum(map(abs, step))]]
    return [step for step in steps if lattice.name != "square" or step[2] == 0]


def holds(space, site):
    inside = all(side is None or 0 <= c < side for c, side in zip(site, space.sides, strict=True))
    return inside and (not hasattr(space, "mask") or space.mask[site])


def step(cells, world):
    rule, space = world.rule, world.space
    counts, steps = Counter(), neighbours(rule.lattice)
    for (x, y, z), state in cells.items():
        for dx, dy, dz in steps if state == 1 else ():
            site = (x + dx, y + dy, z + dz)
            if space.wraps:
                site = tuple(c % side for c, side in zip(site, space.sides, strict=True))
            counts[site] += 1
    after = {
        site: 1 for site, count in counts.items() if count in rule.birth and site not in cells and holds(space, site)
    }
    for site, state in cells.items():
        if state == 1 and counts[site] in rule.survive:
            after[site] = 1
        elif state + 1 < rule.states:
            after[site] = state + 1
    return after


def as_dict(pattern):
    return dict(zip(pattern, pattern.states.tolist(), strict=True))


def run(pattern, world, generations):
    """Generations 0 to `generations`, each as a dict."""
    frames = [as_dict(pattern)]
    for _ in range(generations):
        frames.append(step(frames[-1], world))
    return frames
