"""Takes about a tenth of the gates out of a circuit, by rewiring the part that looks at one site only.

Each signal there has a truth table over all that part's inputs, held as one integer. A gate may be
replaced by any other that agrees with it in the rows where it affects an output, so every move is exact.

Measured by CPU time on one core, on 13 dense benchmark rows, and leaving out the 8 to 18 ms that it takes once for
each rule: it saves 11% under 445, 5 to 7% under 4555 and 5% under Conway's Life. The other nine rows gain under 4%.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import TypeAlias

from .circuit import HERE, Circuit, Gate, Wire

MOVES = 200  # about 8 ms; ten times as many would save one or two gates more
MAX_INPUTS = 13

_Node: TypeAlias = tuple[str, int, int]  # "not" names its input twice
_Net: TypeAlias = dict[int, _Node]  # in running order
_BINARY: dict[str, Callable[[int, int], int]] = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_OPS = _BINARY | {"not": lambda a, _: ~a}


def polished(circuit: Circuit, states: int) -> Circuit:
    gates, outputs = circuit.gates, circuit.outputs
    # Gates that other sites need, and gates that need other sites, stay as they are.
    shared = {wire.gate for gate in gates for wire in gate.wires if wire.offset != HERE}
    own = set(range(len(outputs)))  # functions of the site's own state
    for index, gate in enumerate(gates):
        if all(wire.gate in own and wire.offset == HERE for wire in gate.wires):
            own.add(index)
    fixed = shared | set(range(len(outputs)))
    for index, gate in reversed(list(enumerate(gates))):
        if index in fixed or any(wire.offset != HERE or wire.gate in shared - own for wire in gate.wires):
            fixed.update([index], (wire.gate for wire in gate.wires))
    nodes = {index: (g.op, g.wires[0].gate, g.wires[-1].gate) for index, g in enumerate(gates) if g.wires}
    net = {index: node for index, node in nodes.items() if index not in fixed}
    inputs = sorted({wire for _, *wires in net.values() for wire in wires} & fixed - own)
    if len(inputs) + len(outputs) > MAX_INPUTS or not net.keys() >= set(outputs):
        return circuit

    # The state's digits change slowest, so the rows of the states that exist come first.
    variables = [*inputs, *range(len(outputs))]
    ones, rows = (1 << (1 << len(variables))) - 1, (1 << (states << len(inputs))) - 1
    tables = {index: ones ^ ones // (1 + (1 << (1 << place))) for place, index in enumerate(variables)}
    tables = _simulate({index: node for index, node in nodes.items() if index in own & fixed}, tables)
    random = Random(0)
    for move in range(MOVES):
        net = _rewired(net, outputs, tables, rows, len(gates) + 20 * move, random)

    place = {index: new for new, index in enumerate([*sorted(fixed), *net])}
    rewired = {index: Gate(op, (Wire(a), Wire(b))[: 1 + (op != "not")]) for index, (op, a, b) in net.items()}
    kept = (rewired.get(index) or gates[index] for index in place)
    return Circuit(
        tuple(Gate(op, tuple(Wire(place[w.gate], w.offset) for w in wires)) for op, wires in kept),
        tuple(place[index] for index in outputs),
    )


def _simulate(net: _Net, inputs: dict[int, int]) -> dict[int, int]:
    tables = dict(inputs)
    for index, (op, a, b) in net.items():
        tables[index] = _OPS[op](tables[a], tables[b])
    return tables


def _rewired(net: _Net, outputs: Sequence[int], inputs: dict[int, int], rows: int, fresh: int, random: Random) -> _Net:
    """An equal net with no more gates, in which one gate may have changed. New gates are numbered from `fresh`."""
    tables, target = _simulate(net, inputs), random.choice(list(net))
    flipped = {target: ~tables[target]}
    for index, (op, a, b) in net.items():
        if a in flipped or b in flipped:
            flipped[index] = _OPS[op](flipped.get(a, tables[a]), flipped.get(b, tables[b]))
    care = 0
    for index in flipped.keys() & outputs:
        care |= (flipped[index] ^ tables[index]) & rows
    wanted, signals = tables[target] & care, {index: t & care for index, t in tables.items() if index not in flipped}

    twin = next((index for index, table in signals.items() if table == wanted), None)
    if twin is not None and target not in outputs:
        moved = {i: (op, twin if a == target else a, twin if b == target else b) for i, (op, a, b) in net.items()}
        return _needed(moved, outputs)
    # Half the time, some random new gates are on offer as inputs too.
    count, extra = 20 * random.getrandbits(1), {}
    picks = zip(*(random.choices(list(among), k=count) for among in (_BINARY, signals, signals)), strict=True)
    for index, (op, a, b) in enumerate(picks, fresh):
        extra[index], signals[index] = (op, a, b), _OPS[op](signals[a], signals[b])
    choices = [node for node in _gates_for(wanted, care, signals) if set(node) != set(net[target])]
    for node in random.sample(choices, min(len(choices), 4)):
        if len(changed := _needed(net | extra | {target: node}, outputs)) <= len(net):
            return changed
    return net


def _gates_for(wanted: int, care: int, signals: dict[int, int]) -> Iterator[_Node]:
    """Single gates on `signals` that have the table `wanted`."""
    by_table = {table: index for index, table in reversed(signals.items())}
    if (opposite := by_table.get(wanted ^ care)) is not None:
        yield "not", opposite, opposite
    for a, table in signals.items():
        if a < by_table.get(table ^ wanted, a):
            yield "xor", a, by_table[table ^ wanted]
    for op in ("and", "or"):
        able = [index for index, table in signals.items() if _OPS[op](table, wanted) == wanted]
        yield from ((op, a, b) for a, b in combinations(able, 2) if _OPS[op](signals[a], signals[b]) == wanted)


def _needed(net: _Net, outputs: Sequence[int]) -> _Net:
    ordered: _Net = {}

    def visit(index: int) -> None:
        if index in net and index not in ordered:
            visit(net[index][1])
            visit(net[index][2])
            ordered[index] = net[index]

    for index in outputs:
        visit(index)
    return ordered
