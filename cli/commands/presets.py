"""List the presets."""

from argparse import ArgumentParser, Namespace

from ...engine import Rule, presets
from ..console import Report, table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="only those whose name or text has every word")
    parser.add_argument("--rule", help="only those for this rule")


def execute(args: Namespace) -> Report:
    rule = Rule.parse(args.rule) if args.rule else None
    chosen = [preset for preset in presets.search(" ".join(args.words)) if rule in (None, preset.rule)]
    data = [
        {"name": preset.name, "rule": str(preset.rule), "generations": preset.generations}
        | {field: getattr(preset, field) for field in ("title", "group", "story", "credit")}
        for preset in chosen
    ]
    columns = ("name", "group", "rule", "generations", "story")
    return Report(table([name.title() for name in columns], ([row[c] for c in columns] for row in data)), data)
