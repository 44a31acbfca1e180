"""Film a pattern with Blender."""

from argparse import ArgumentParser, Namespace

from ..console import Report
from ..film import add_film_options, add_film_output, film, report_film
from ..source import add_source, scenario_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_film_output(parser)
    add_film_options(parser)


def execute(args: Namespace) -> Report:
    return report_film(film(scenario_of(args), args))
