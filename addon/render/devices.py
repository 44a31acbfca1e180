"""Which graphics cards Cycles should use. Needs no Blender."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

# Cycles' ways to drive a card. OptiX is NVIDIA's faster one, and Intel's card is often the weaker of two.
BACKENDS = {"OPTIX": "OptiX", "CUDA": "CUDA", "HIP": "HIP", "METAL": "Metal", "ONEAPI": "oneAPI"}


class Device(NamedTuple):
    """The start of a row of Cycles' `get_device_list`."""

    name: str
    backend: str  # or "CPU"
    id: str


def choose(
    built_in: Collection[str], preferred: str, unticked: Collection[str], find: Callable[[str], Sequence[Device]]
) -> list[Device]:
    """The cards to render on, all of one backend; none for the CPU.

    `preferred` and `unticked` are the backend and the ids in the user's preferences. If that backend has a card, the
    ticks decide, so unticking every card chooses the CPU. `find` lists a backend's devices. It can crash on a bad
    driver, so it is asked no more than is needed.
    """
    for backend in sorted(BACKENDS, key=lambda backend: backend != preferred):
        if backend in built_in and (cards := [device for device in find(backend) if device.backend == backend]):
            return [card for card in cards if backend != preferred or card.id not in unticked]
    return []


def describe(cards: Sequence[Device]) -> str:
    if not cards:
        return "the CPU"
    return f"{' and '.join(card.name for card in cards)} ({BACKENDS[cards[0].backend]})"
