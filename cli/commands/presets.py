"""List the presets."""

from argparse import ArgumentParser, Namespace

from ... import engine
from ...engine.library.index import summaries
from ..console import Report, table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="only those whose name or text has every word")
    parser.add_argument("--rule", help="only those for this rule")


def execute(args: Namespace) -> Report:
    rule = str(engine.Rule.parse(args.rule)) if args.rule else None
    data = [preset._asdict() for preset in summaries(" ".join(args.words)) if rule in (None, preset.rule)]
    columns = ("name", "group", "rule", "generations", "story")
    return Report(table([name.title() for name in columns], ([row[c] for c in columns] for row in data)), data)
