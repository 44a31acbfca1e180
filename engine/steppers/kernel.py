"""A circuit laid over flat arrays, as a list of numpy calls that allocate nothing."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..lattices import Array
from ..rules import Rule
from .circuit import Circuit, circuit
from .polish import polished

Plan: TypeAlias = list[tuple[Callable[..., Any], tuple[Array, ...]]]

BLOCK_BYTES = 1 << 17  # a dozen buffers of this size stay in a core's own cache
_POLISH_WORK = 40e6

UFUNCS: dict[str, np.ufunc] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
    "from below": np.left_shift,
    "from above": np.right_shift,
}


class _Call(NamedTuple):
    """Operands are (array, first word), the result last. Each runs `extra` words past the block."""

    op: str
    operands: list[tuple[int, int]]
    extra: int


class Kernel:
    """Steps sites whose neighbour along each axis lies `strides` words away.

    Every bit of a word is a site of its own. An x stride of 0 means that x runs along the bits.
    `work` is about how many nanoseconds it will run for: a short job is not worth polishing the circuit.
    """

    def __init__(self, rule: Rule, strides: tuple[int, int, int], dtype: Any = np.uint8, work: float = inf) -> None:
        self._calls, self._buffers = _schedule(rule, strides, work > _POLISH_WORK)
        self._dtype = np.dtype(dtype)
        self._scratch = np.empty((self._buffers, 0), self._dtype)

    def plan(self, source: Array, target: Array, start: int, stop: int, block_bytes: int = BLOCK_BYTES) -> Plan:
        """Calls that fill words `start` to `stop` of `target` with the generation after `source`.

        Both are indexed [digit of the state, word], and `source` must reach `sum(strides)` words
        further each way. One kernel's plans share buffers, so each thread needs its own kernel.
        """
        blocks = -(-(stop - start) * self._dtype.itemsize // block_bytes)
        size = -(-(stop - start) // blocks)
        room = -(-(size + max(call.extra for call in self._calls)) // 64) * 64
        if room > self._scratch.shape[1]:
            self._scratch = np.empty((self._buffers, room), self._dtype)
        arrays, grids = [*source, *target, *self._scratch], 2 * len(source)
        one = np.ones((), self._dtype)

        def bind(call: _Call, first: int, length: int) -> tuple[Callable[..., Any], tuple[Array, ...]]:
            views = [
                arrays[array][begin : begin + length + call.extra]
                for array, word in call.operands
                for begin in [word + first if array < grids else word]
            ]
            if call.op.startswith("from"):
                views.insert(1, one)
            return UFUNCS[call.op], tuple(views)

        # Most calls touch only the buffers, and serve every block. The last block overlaps its neighbour.
        block = [bind(call, start, size) for call in self._calls]
        moving = [at for at, call in enumerate(self._calls) if min(call.operands)[0] < grids] if blocks > 1 else []
        plan = block.copy()
        for first in range(start + size, stop, size):
            for at in moving:
                block[at] = bind(self._calls[at], min(first, stop - size), size)
            plan += block
        return plan


def execute(plan: Plan) -> None:
    for ufunc, operands in plan:
        ufunc(*operands)


def step_cost(rule: Rule, size: float) -> float:
    """About how many nanoseconds a plan for `size` bytes takes, found without building the rule's circuit."""
    gates = 10 + 1.6 * len(rule.lattice.offsets) + 9 * (rule.states > 2) * state_digits(rule)
    return gates * (370 + 0.034 * size)


def state_digits(rule: Rule) -> int:
    """How many binary digits a state takes."""
    return (rule.states - 1).bit_length()


def live_bits(digits: Array) -> Array:
    """The bits of the sites in state 1, from an array indexed first by the state's digit."""
    alive: Array = digits[0] if len(digits) == 1 else digits[0] & ~np.bitwise_or.reduce(digits[1:])
    return alive


def set_bits(words: Array) -> tuple[Array, Array]:
    """(index of the word, number of the bit) for each bit that is set in a flat array."""
    found = (words != 0).nonzero()[0]
    bits = np.unpackbits(words[found].view(np.uint8), bitorder="little").view(bool).nonzero()[0]
    width = 8 * words.itemsize
    return found[bits >> width.bit_length() - 1], bits & width - 1


@lru_cache(maxsize=256)
def built_circuit(rule: Rule, polish: bool) -> Circuit:
    return polished(circuit(rule), rule.states) if polish else circuit(rule)


def _flatten(built: Circuit, strides: Sequence[int]) -> tuple[list[tuple[str, list[tuple[int, int]]]], list[int]]:
    """The gates as (op, [(node, distance in words)]), with a shift for each step along the bits."""
    nodes: list[tuple[str, list[tuple[int, int]]]] = []
    node_of: dict[tuple[int, int], int] = {}
    for index, gate in enumerate(built.gates):
        reads = []
        for wire in gate.wires:
            shift = 0 if strides[0] else wire.offset[0]
            if (wire.gate, shift) not in node_of:
                node_of[wire.gate, shift] = len(nodes)
                nodes.append(("from above" if shift > 0 else "from below", [(node_of[wire.gate, 0], 0)]))
            distance = sum(step * stride for step, stride in zip(wire.offset, strides, strict=True))
            reads.append((node_of[wire.gate, shift], distance))
        node_of[index, 0] = len(nodes)
        nodes.append((gate.op, reads))
    return nodes, [node_of[gate, 0] for gate in built.outputs]


@lru_cache(maxsize=64)
def _schedule(rule: Rule, strides: tuple[int, int, int], polish: bool) -> tuple[list[_Call], int]:
    """The calls for one block, and how many buffers they need."""
    nodes, outputs = _flatten(built_circuit(rule, polish), strides)
    digits = len(outputs)
    # How far before and after the block each node is needed, and by which node last.
    before, after = [0] * len(nodes), [0] * len(nodes)
    last_use: dict[int, int] = {}
    for index in reversed(range(len(nodes))):
        for node, distance in nodes[index][1]:
            before[node] = min(before[node], before[index] + distance)
            after[node] = max(after[node], after[index] + distance)
            last_use.setdefault(node, index)

    grids = {node: array for array, node in enumerate([*range(digits), *outputs])}
    home, buffers, calls = dict(grids), 0, []
    free: list[int] = []
    for index, (op, reads) in list(enumerate(nodes))[digits:]:
        operands = [(home[n], before[index] + d - (0 if n in grids else before[n])) for n, d in reads]
        spent = {home[node] for node, _ in reads if last_use[node] == index and node not in grids}
        # Writing over an operand saves cache, but numpy copies unless the two views coincide.
        exact = spent - {array for array, word in operands if word}
        free.extend(exact)
        if index not in grids:
            if not free:
                free.append(2 * digits + buffers)
                buffers += 1
            home[index] = free.pop()
        free.extend(spent - exact)
        calls.append(_Call(op, [*operands, (home[index], 0)], after[index] - before[index]))
    return calls, buffers
