"""Many symmetric patterns at once, with one bit for each orbit of sites.

An *orbit* is a site with all its images under a group, and a symmetric pattern has one state on each. A `Ball` numbers
the orbits round the group's centre from the inside out, so a smaller ball's are the first of a larger one's.
Patterns are held as bytes indexed [digit of the state, orbit, byte], and each bit is the *lane* of one pattern.

The rule's circuit is run at one site of each orbit. A partial sum is not symmetric, so its gates are run at the sites
that later gates read, which is a shell more. A wire to another site becomes a gather of whole rows.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from ..batch import Batch
from ..jobs import Job
from ..lattices import Array, Vector, vector
from ..packing import distinct
from ..rules import Rule
from ..symmetry_groups import Group
from .circuit import HERE
from .kernel import UFUNCS, built_circuit

Reach: TypeAlias = frozenset[Vector]  # the offsets, from the site of each orbit, at which a gate is needed

_AT_HOME: Reach = frozenset([HERE])
_LANES_AT_ONCE = 2048  # that are unpacked, at a byte for each bit
_BLOCK_BYTES = 1 << 17


class Ball:
    """The orbits within `radius` of a group's centre. `sites` has one of each, and `squares` its distance, squared.

    The first `inner` orbits have all their neighbours in the ball, and the others are its rim.
    """

    def __init__(self, group: Group, radius: int) -> None:
        self.group, self._half = group, radius + 4
        line = np.arange(-radius, radius + 2, dtype=np.int64)
        sites = np.stack(np.meshgrid(line, line, [0] if group.lattice.flat else line), axis=-1).reshape(-1, 3)
        sites = sites[group.lattice.holds(sites) & (self._squares(sites) <= radius**2)]
        keys = self._keys(sites)
        for matrix in group.matrices:
            is_last = self._keys((group.from_centre(sites) @ matrix + group.centre) >> 1) <= keys
            sites, keys = sites.compress(is_last, axis=0), keys[is_last]
        self.sites: Array = sites[np.lexsort((keys, self._squares(sites)))]
        self.squares = self._squares(self.sites)
        self._tables: dict[tuple[Reach, Vector, Reach | None], Array] = {}
        self._keys_by_reach: dict[Reach, Array] = {}
        self._images = np.sort(self._keys(group.images(self.sites)), axis=0).T  # [orbit, symmetry]
        self._orbit_at = np.full((2 * self._half + 1) ** 3, len(self), np.int32)
        self._orbit_at[self._images] = np.arange(len(self), dtype=np.int32)[:, None]
        around = self._keys_around(group.lattice.offsets)
        self.inner = int((self._orbit_at[around] == len(self)).any(axis=0).argmax())

    def __len__(self) -> int:
        return len(self.sites)

    def _squares(self, sites: Array) -> Array:
        doubled = self.group.from_centre(sites)
        squares: Array = np.einsum("ij,ij->i", doubled, doubled) / 4
        return squares

    def _keys(self, sites: Array) -> Array:
        side = 2 * self._half + 1
        keys: Array = (sites[..., 0] * side + sites[..., 1]) * side + sites[..., 2] + (side**3 - 1) // 2
        return keys

    def _keys_around(self, offsets: Iterable[Vector]) -> Array:
        """[offset, orbit]"""
        steps = self._keys(np.array(list(offsets), np.int64) - self._half)
        keys: Array = steps[:, None] + self._keys(self.sites)
        return keys

    def _keys_in(self, reach: Reach) -> Array:
        if reach not in self._keys_by_reach:
            keys = self._keys_around(reach)
            self._keys_by_reach[reach] = keys[0] if reach == _AT_HOME else distinct(keys)
        return self._keys_by_reach[reach]

    def rows(self, reach: Reach, offset: Vector, source: Reach | None) -> Array:
        """For each site in `reach`, the row at `offset` from it: of a gate run in `source`, or else of the state."""
        if (reach, offset, source) not in self._tables:
            row_at = self._orbit_at
            if source is not None:
                held, row_at = self._keys_in(source), np.empty_like(row_at)
                row_at[held] = np.arange(len(held), dtype=np.int32)
            keys = self._keys_in(reach) + self._keys(np.array(offset, np.int64) - self._half)
            self._tables[reach, offset, source] = row_at[keys].astype(np.int64)
        return self._tables[reach, offset, source]

    def unfolded(self, lanes: Array, ids: Array) -> Batch:
        """The whole patterns, from states indexed [lane, orbit]."""
        lane, orbit = np.nonzero(lanes)
        images = self._images[orbit]
        is_new = np.diff(images, axis=1, prepend=-1) != 0
        counts = is_new.sum(axis=1, dtype=np.int64)
        columns = np.array(np.unravel_index(images[is_new], (2 * self._half + 1,) * 3), np.int64) - self._half
        return Batch.from_cells(ids[lane].repeat(counts), columns, lanes[lane, orbit].repeat(counts))


ball = lru_cache(maxsize=1024)(Ball)


def advance_lanes_job(words: Array, ball: Ball, rule: Rule, generations: int) -> Job[tuple[Array, Array]]:
    """The patterns after some generations, and a bit for each that is nonsense, since it was stepped from the rim."""
    digits, used, size = words.shape
    width = min(size, max(32, _BLOCK_BYTES // len(ball) // 32 * 32))
    state = np.zeros((digits, len(ball) + 1, width), np.uint8)  # the last row is every site outside
    calls = _plan(ball, rule, state)
    later, spilled = np.empty((digits, len(ball), size), np.uint8), np.empty(size, np.uint8)
    rim = state[:, ball.inner : -1]
    for start in range(0, size, width):
        block = slice(min(start, size - width), start + width)
        state[:, :used], state[:, used:] = words[:, :, block], 0
        touched = np.zeros_like(rim)
        for _ in range(generations):
            touched |= rim
            for call in calls:
                call()
        later[:, :, block], spilled[block] = state[:, :-1], any_row(touched)
        yield start / size
    return later, spilled


def any_row(words: Array) -> Array:
    """The bits of the lanes that have anything in these orbits."""
    found: Array = np.bitwise_or.reduce(words.reshape(-1, words.shape[-1]), axis=0)
    return found


def _plan(ball: Ball, rule: Rule, state: Array) -> list[Callable[[], object]]:
    """Calls that step `state` in place. Buffers are used again as soon as they can be, to stay in the cache."""
    nodes, outputs = _nodes(rule)
    last_use = {source: index for index, (_, sources, _) in enumerate(nodes) for source in sources}
    last_use |= dict.fromkeys(outputs, len(nodes))
    most = max(len(ball.rows(*wire)) for _, _, wire in nodes if wire)
    values: list[Array] = list(state)
    buffers: dict[int, Array] = {}
    free: list[Array] = []
    calls: list[Callable[[], object]] = []
    for index, (op, sources, wire) in list(enumerate(nodes))[len(state) :]:
        spent = [buffers.pop(source) for source in set(sources) if last_use[source] == index and source in buffers]
        if not wire:  # a gate may write over what it reads, but a gather may not
            free, spent = free + spent, []
        buffers[index] = free.pop() if free else np.empty((most, state.shape[2]), np.uint8)
        free += spent
        operands = [values[source] for source in sources]
        values.append(buffers[index][: len(ball.rows(*wire) if wire else operands[0])])
        if wire:
            calls.append(partial(operands[0].take, ball.rows(*wire), 0, values[-1], "clip"))
        else:
            calls.append(partial(UFUNCS[op], *operands, values[-1]))
    return calls + [partial(np.copyto, digit[:-1], values[node]) for digit, node in zip(state, outputs, strict=True)]


_Node: TypeAlias = tuple[str, list[int], tuple[Reach, Vector, Reach | None] | None]


@lru_cache(maxsize=16)
def _nodes(rule: Rule) -> tuple[list[_Node], list[int]]:
    """The circuit as (op, the nodes it reads, and for a gather what `Ball.rows` takes), and its output nodes."""
    circuit = built_circuit(rule, False)
    reaches: list[Reach] = [_AT_HOME if gate in circuit.outputs else frozenset() for gate in range(len(circuit.gates))]
    for index, gate in reversed(list(enumerate(circuit.gates))):
        for source, offset in gate.wires:
            reaches[source] |= {vector(a + b for a, b in zip(at, offset, strict=True)) for at in reaches[index]}
    nodes: list[_Node] = []
    node_of: dict[int, int] = {}
    gathers: dict[tuple[int, Reach, Vector], int] = {}

    def read(source: int, offset: Vector, reach: Reach) -> int:
        held = None if circuit.gates[source].op == "input" else reaches[source]
        if (offset, held) == (HERE, reach):
            return node_of[source]
        if (source, reach, offset) not in gathers:
            gathers[source, reach, offset] = len(nodes)
            nodes.append(("gather", [node_of[source]], (reach, offset, held)))
        return gathers[source, reach, offset]

    for index, gate in enumerate(circuit.gates):
        sources = [read(source, offset, reaches[index]) for source, offset in gate.wires]
        node_of[index] = len(nodes)
        nodes.append((gate.op, sources, None))
    return nodes, [node_of[gate] for gate in circuit.outputs]


def lane_states(words: Array, lanes: Array) -> Array:
    """[lane, orbit]: the states in some lanes."""
    bits = _lane_bits(words, lanes)
    for digit in range(1, len(bits)):
        bits[0] |= bits[digit] << digit
    states: Array = bits[0].T
    return states


def take_lanes(words: Array, lanes: Array) -> Array:
    """Some lanes, packed together."""
    shares = (lanes[start : start + _LANES_AT_ONCE] for start in range(0, len(lanes), _LANES_AT_ONCE))
    return np.concatenate([np.packbits(_lane_bits(words, one), axis=2, bitorder="little") for one in shares], axis=2)


def _lane_bits(words: Array, lanes: Array) -> Array:
    bits: Array = words.take(lanes >> 3, axis=2)
    bits &= (1 << (lanes & 7)).astype(np.uint8)
    ones: Array = (bits != 0).view(np.uint8)
    return ones


def lane_flags(bits: Array) -> Array:
    """A boolean for each lane."""
    return np.unpackbits(bits, bitorder="little").view(bool)
