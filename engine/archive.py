"""A scenario as bytes, for a .blend file or another process: a .npz of JSON and one array a part."""

import json
from io import BytesIO

import numpy as np

from .hints import ViewHints
from .pattern import Pattern
from .region import Region
from .rules import Rule
from .scenario import Part, Scenario
from .spaces import Space
from .world import World

_PLAIN = ("generations", "title", "story", "credit")


def pack(scenario: Scenario) -> bytes:
    """The same scenario always gives the same bytes."""
    space = scenario.world.space
    facts = {name: getattr(scenario, name) for name in _PLAIN} | {
        "rule": str(scenario.world.rule),
        "space": space.encode() if isinstance(space, Region) else str(space),
        "view": scenario.view.stated(),
        "parts": [[part.name, part.barrier, part.pattern.bounds[0]] for part in scenario.parts],
    }
    arrays = []
    for _, pattern, _ in scenario.parts:
        rows = np.empty((4, len(pattern)), np.min_scalar_type(-max(*pattern.size, pattern.top_state + 1)))
        rows[:3], rows[3] = (pattern.cells - pattern.bounds[0]).T, pattern.states
        arrays.append(rows)
    data = BytesIO()
    np.savez(data, *arrays, facts=np.frombuffer(json.dumps(facts, default=int).encode(), np.uint8))
    return data.getvalue()


def unpack(data: bytes) -> Scenario:
    with np.load(BytesIO(data)) as arrays:
        facts = json.loads(arrays["facts"].tobytes())
        parts = tuple(
            Part(name, Pattern.from_sorted(rows[:3].T + np.array(low, np.int64), rows[3].astype(np.uint8)), barrier)
            for index, (name, barrier, low) in enumerate(facts["parts"])
            for rows in [arrays[f"arr_{index}"]]
        )
    space = Region.decode(facts["space"]) if facts["space"].startswith("region") else Space.parse(facts["space"])
    world = World(Rule.from_stored(facts["rule"]), space)
    return Scenario(
        parts=parts, world=world, view=ViewHints.of(facts["view"]), **{name: facts[name] for name in _PLAIN}
    )
