"""Ask a SAT solver for a rim that lets a glider out from between 5766's barriers. It needs `life3d[design]`.

The barriers fill x < 0, in the planes z = -2 and z = 3, and all is mirrored between the two. The rim is a strip along
their edge, which repeats along it and in time. The glider starts inside, and must keep its course and its phases
until it is clear. A rim that reacts may differ from its usual self just under and over the glider.
"""

from functools import cache
from itertools import product
from time import process_time

from life3d.cli.sat import Glucose
from life3d.engine import Pattern, World
from life3d.engine.barriers import lift
from life3d.engine.jobs import finish
from life3d.engine.lab.design.formula import FALSE, TRUE, Formula, Steps
from life3d.engine.lab.design.solving import Attempt

WIDTH, REPEAT, PLANES = 8, 6, range(-4, 0)  # of the rim
LANES = range(3)  # the barrier's own pattern repeats after three
CONFLICTS = 60_000
WORLD = World("5766")
GLIDER = lift(Pattern([(0, 2, 0), (1, 2, 0), (2, 2, 0), (2, 1, 0), (1, 0, 0)]))  # heading +x +y


def rim_formula(period: int, lane: int | None, reacts: bool) -> Formula:
    """With no lane there is no glider, and any rim that stands will do."""
    formula = Formula()
    steps = Steps(formula, WORLD.rule)
    sites = list(product(range(period), range(WIDTH), range(REPEAT), PLANES))
    rim = dict(zip(sites, formula.new_variables(len(sites)), strict=True))

    def alone(time: int, x: int, y: int, z: int) -> int:
        if x < 0:
            return TRUE if z == -2 and (x % 3, y % 3) != (1, 1) else FALSE
        return rim.get((time % period, x, y % REPEAT, z), FALSE)

    @cache
    def passed(time: int, x: int, y: int, z: int) -> int:
        if (x, y, z) in flight[time]:
            return TRUE
        if reacts and 0 <= x < WIDTH and -3 <= z < 0 and (x, y) in beside(time, 1):
            return formula.new_variables(1)[0]
        return alone(time, x, y, z)

    @cache
    def beside(time: int, reach: int) -> set[tuple[int, int]]:
        near = list(product(range(-reach, reach + 1), repeat=2))
        return {(x + dx, y + dy) for x, y, _ in flight[time] for dx, dy in near}

    planes = range(PLANES[0] - 1, 1)
    cases = [(alone, *site) for site in product(range(period), range(-2, WIDTH + 1), range(REPEAT), planes)]
    if lane is not None:
        flight = [set(cells) for cells in WORLD.run(GLIDER.shift(-6, lane, 0), 4 * (WIDTH + 9))]
        for time in range(len(flight) - 1):
            cases += [(passed, time, x, y, z) for x, y in sorted(beside(time, 2) | beside(time + 1, 1)) for z in planes]
    for literal, time, x, y, z in cases:
        around = [literal(time, x + dx, y + dy, min(z + dz, 1 - z - dz)) for dx, dy, dz in steps.offsets]
        steps.require(around, literal(time + 1, x, y, z))
    return formula


def verdict(formula: Formula) -> str:
    attempt = Attempt(Glucose(), CONFLICTS)
    return "FOUND" if finish(attempt.solving(formula)) else "none" if attempt.ruled_out else "undecided"


if __name__ == "__main__":
    print("A still rim with no glider, as a check:", verdict(rim_formula(1, None, False)))
    for reacts, period in [*product([False], (1, 2, 3, 4)), (True, 1)]:
        verdicts = [verdict(rim_formula(period, lane, reacts)) for lane in LANES]
        print(
            f"Period {period}, {'reacting' if reacts else 'inert'}:", *verdicts, f"({process_time():.0f} s)", flush=True
        )
