"""List the presets."""

from argparse import ArgumentParser, Namespace

from ... import engine
from ...engine.display.tables import table
from ...engine.library.index import START_HERE, summaries, summary
from ...engine.rule_names import short_name
from ..console import Report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="only those whose name, group, rule or text has every word"
    )
    parser.add_argument("--rule", help="only those for this rule")
    parser.add_argument("--start-here", action="store_true", help="only the dozen to begin with")


def execute(args: Namespace) -> Report:
    rule = str(engine.Rule.parse(args.rule)) if args.rule else None
    found = [preset for preset in summaries(" ".join(args.words)) if rule in (None, preset.rule)]
    if args.start_here:
        found = [preset for preset in map(summary, START_HERE) if preset in found]
    data = [preset._asdict() | {"rule_name": short_name(preset.rule)} for preset in found]
    columns = ("name", "group", "rule_name", "generations", "story")
    text = table(["Name", "Group", "Rule", "Generations", "Story"], ([row[c] for c in columns] for row in data))
    if not (args.words or args.rule or args.start_here):
        text += "\n\nFor the dozen to begin with: life3d presets --start-here"
    return Report(text, data)
