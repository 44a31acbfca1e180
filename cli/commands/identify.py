"""Tell whether a whole pattern dies, stands, oscillates, travels, fires, puffs, replicates or scatters."""

from argparse import ArgumentParser, Namespace

from ...engine.analysis.layers import layers
from ...engine.analysis.objects import splitting
from ...engine.analysis.recognition import LIMIT, identifying, limit_for
from ...engine.analysis.tally import outlook
from ...engine.display.tables import table
from ..console import Report, with_progress
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--limit", type=int, metavar="N", help=f"generations to wait (default {LIMIT}, or past the end of a longer run)"
    )


def execute(args: Namespace) -> Report:
    scenario, start = scenario_of(args), args.generations or 0
    world, limit = scenario.world, limit_for(scenario.generations - start) if args.limit is None else args.limit
    pattern = with_progress("Running", world.advancing(scenario.pattern, start))
    # Barriers with nothing between them are themselves what is asked about.
    barriers = None if scenario.pattern == scenario.barriers else scenario.barriers
    found = with_progress("Identifying", identifying(pattern, world, limit, barriers=barriers))
    objects = list(found.objects)
    for layer in layers(pattern, world, barriers) if found.period and not objects else ():
        settled = with_progress("Settling", layer.world.advancing(layer.pattern, found.settles))
        located = with_progress("Naming", splitting(settled, layer.world, min(found.period, limit)))
        objects += [one.species for one in located]
    name, apgcode = (objects[0].name, objects[0].apgcode) if len(objects) == 1 else ("", "")
    data = {
        "rule": str(world.rule),
        "kind": str(found.kind),
        "name": name or None,
        "period": found.period or None,
        "displacement": found.displacement if found.period else None,
        "speed": found.speed or None,
        "settles": None if found.kind == "unresolved" else start + found.settles,
    }
    data |= {"apgcode": apgcode} if apgcode else {}
    given = {key.title(): str(value) for key, value in data.items() if value is not None} | {"Rule": world.rule.name}
    text = table(list(given), [list(given.values())])
    if found.objects:
        text += f"\n{outlook(found, start)}."
        data["objects"] = [str(species) for species in found.objects]
        data["emits"] = [str(species) for species in found.objects[0].emits]
    if found.kind == "unresolved":
        text += f"\nAs a whole it does not repeat within {limit:,} generations. Try --limit, or the census command."
    return Report(text, data)
