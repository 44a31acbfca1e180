"""A rule as a circuit of AND, OR, XOR and NOT gates, built once and run by every bit layout.

The inputs are the binary digits of each site's state. A wire reads a gate at a nearby site,
so a partial sum is computed once and shared by all the sites that need it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from ..lattices import Vector, vector
from ..rules import Rule

HERE = (0, 0, 0)


class Wire(NamedTuple):
    gate: int
    offset: Vector = HERE


class Gate(NamedTuple):
    op: str  # "input", "and", "or", "xor" or "not"
    wires: tuple[Wire, ...] = ()


@dataclass(frozen=True)
class Circuit:
    """Gates in running order. Gate k is digit k of the state; `outputs` are the next digits."""

    gates: tuple[Gate, ...]
    outputs: tuple[int, ...]


class Sum(NamedTuple):
    """A count of at most `most`, in binary digits. The digit at the builder's cap means "or more"."""

    digits: list[Wire]
    most: int


def circuit(rule: Rule) -> Circuit:
    """The smaller of two equivalent circuits. Counting the cell itself often saves gates."""
    return min((_Builder(rule, centre).build() for centre in (True, False)), key=lambda built: len(built.gates))


class _Builder:
    def __init__(self, rule: Rule, centre: bool) -> None:
        self.rule, self.centre = rule, centre
        self.state = [Wire(digit) for digit in range((rule.states - 1).bit_length())]
        self.gates = [Gate("input")] * len(self.state)
        self.known: dict[Gate, Wire] = {}
        self.sums: dict[frozenset[Vector], Sum] = {}
        self.decaying = reduce(self.either, self.state[1:]) if rule.states > 2 else None
        self.alive = self.unless(self.state[0], self.decaying) if self.decaying else self.state[0]

        # Whether (alive, total) lives on; totals that cannot occur are left out.
        counts = range(len(rule.lattice.offsets) + 1)
        self.table = {(0, n): n in rule.birth for n in counts} | {(1, n + centre): n in rule.survive for n in counts}
        # From 2 ** cap up, all totals give the same answer and need not be told apart.
        self.cap = next(
            cap
            for cap in range(1, 6)
            if all(len({v for (a, n), v in self.table.items() if a == alive and n >> cap}) < 2 for alive in (0, 1))
        )

    def gate(self, op: str, *wires: Wire) -> Wire:
        gate = Gate(op, tuple(sorted(wires)))
        if gate not in self.known:
            self.known[gate] = Wire(len(self.gates))
            self.gates.append(gate)
        return self.known[gate]

    def both(self, a: Wire, b: Wire) -> Wire:
        return self.gate("and", a, b)

    def either(self, a: Wire, b: Wire) -> Wire:
        return self.gate("or", a, b)

    def unless(self, a: Wire, b: Wire) -> Wire:
        return self.both(a, self.gate("not", b))

    def count(self, offsets: frozenset[Vector], axis: int = 2) -> Sum:
        """Live cells at `offsets`: three slices across `axis`, each counted the same way."""
        if axis < 0:
            return Sum([self.alive], 1)
        if offsets not in self.sums:
            terms = []
            for level in (-1, 1, 0):
                step = vector(level * (k == axis) for k in range(3))
                if layer := frozenset(_moved(o, step, -1) for o in offsets if o[axis] == level):
                    digits, most = self.count(layer, axis - 1)
                    terms.append(Sum([Wire(w.gate, _moved(w.offset, step, 1)) for w in digits], most))
            self.sums[offsets] = self.add(terms)
        return self.sums[offsets]

    def add(self, terms: Sequence[Sum]) -> Sum:
        most = sum(term.most for term in terms)
        digits: list[Wire] = []
        carries: list[Wire] = []
        for place in range(min(most.bit_length(), self.cap + 1)):
            column = [term.digits[place] for term in terms if place < len(term.digits)] + carries
            carries = []
            if place in (self.cap, most.bit_length() - 1):
                column = [reduce(self.either, column)]
            while len(column) > 1:
                total, carry = self.adder(*column[:3])
                column = [*column[3:], total]
                carries.append(carry)
            digits.extend(column)
        return Sum(digits, most)

    def adder(self, a: Wire, b: Wire, c: Wire | None = None) -> tuple[Wire, Wire]:
        """The sum and carry of two or three wires."""
        if c is None:
            return self.gate("xor", a, b), self.both(a, b)
        step = _moved(c.offset, a.offset, -1)
        if a.gate == b.gate == c.gate and b.offset == _moved(c.offset, step, 1) and not step[0]:
            # Three in a row: the right pair is the next site's left pair. (Along x, that is too far off in memory.)
            left = self.gate("xor", a, c)
            return self.gate("xor", left, b), self.gate("xor", c, self.both(left, Wire(left.gate, step)))
        total, carry = self.adder(a, b)
        return self.gate("xor", total, c), self.either(carry, self.both(total, c))

    def decide(self, rows: dict[tuple[int, ...], bool], inputs: Sequence[Wire]) -> Wire | bool:
        """A wire that agrees with a partial truth table, by splitting on its first input."""
        if len(set(rows.values())) < 2:
            return any(rows.values())
        wire, rest = inputs[0], inputs[1:]
        off, on = ({row[1:]: v for row, v in rows.items() if row[0] == bit} for bit in (0, 1))
        agree = {off[row] == on[row] for row in off.keys() & on.keys()}
        if False not in agree:
            return self.decide(off | on, rest)
        if True not in agree and len(agree) and len(set(off.values())) + len(set(on.values())) == 4:
            return self.gate("xor", wire, self.wire(self.decide(off | {r: not v for r, v in on.items()}, rest)))
        low, high = self.decide(off, rest), self.decide(on, rest)
        if isinstance(low, bool):
            if isinstance(high, bool):
                return wire if high else self.gate("not", wire)
            return self.either(self.gate("not", wire), high) if low else self.both(wire, high)
        if isinstance(high, bool):
            return self.either(wire, low) if high else self.unless(low, wire)
        return self.gate("xor", low, self.both(wire, self.gate("xor", low, high)))

    def wire(self, value: Wire | bool) -> Wire:
        """A constant comes only from a rule in which nothing lives: birth on 0 is refused."""
        return self.gate("xor", self.alive, self.alive) if isinstance(value, bool) else value

    def build(self) -> Circuit:
        digits = self.count(frozenset(self.rule.lattice.offsets) | ({HERE} if self.centre else set())).digits
        places = range(len(digits))[::-1]
        rows = {
            (*(seen >> place & 1 for place in places), alive): lives
            for (alive, total), lives in self.table.items()
            # Past the cap, the lower digits hold whatever the adders left there.
            for seen in (range(1 << self.cap, 2 << self.cap) if total >> self.cap else [total])
        }
        lives_on = self.wire(self.decide(rows, [*digits[::-1], self.alive]))
        outputs = self.decay(lives_on, self.decaying) if self.decaying else [lives_on]
        # Each output is a gate of its own at this site, so it can be written straight to the grid.
        for digit, wire in enumerate(outputs):
            if wire.offset != HERE or wire.gate < len(self.state) or wire in outputs[:digit]:
                outputs[digit] = Wire(len(self.gates))
                self.gates.append(Gate("or", (wire, wire)))
        return _pruned(self.gates, [wire.gate for wire in outputs])

    def decay(self, lives_on: Wire, decaying: Wire) -> list[Wire]:
        """State 1 if the site lives on; else an occupied site counts up, and wraps to empty."""
        alive = self.unless(lives_on, decaying)
        last = self.rule.states - 1
        spent = reduce(self.both, [wire for place, wire in enumerate(self.state) if last >> place & 1])
        ageing = self.unless(self.either(self.state[0], decaying), self.either(alive, spent))
        outputs, carry = [self.either(alive, self.unless(ageing, self.state[0]))], self.state[0]
        for wire in self.state[1:]:
            outputs.append(self.both(ageing, self.gate("xor", wire, carry)))
            carry = self.both(wire, carry)
        return outputs


def _moved(offset: Vector, step: Vector, sign: int) -> Vector:
    return offset[0] + sign * step[0], offset[1] + sign * step[1], offset[2] + sign * step[2]


def _pruned(gates: Sequence[Gate], outputs: Iterable[int]) -> Circuit:
    used = set(outputs)
    for index in reversed(range(len(gates))):
        if index in used or gates[index].op == "input":
            used.update([index], (wire.gate for wire in gates[index].wires))
    place = {index: new for new, index in enumerate(sorted(used))}
    kept = (Gate(gates[i].op, tuple(Wire(place[w.gate], w.offset) for w in gates[i].wires)) for i in place)
    return Circuit(tuple(kept), tuple(place[index] for index in outputs))
