"""The reference leaves out no public name, command, option or view key, and invents none."""

import ast
import inspect
import re
from argparse import _SubParsersAction
from dataclasses import fields
from importlib import import_module

import pytest
from build import ROOT

from life3d import engine
from life3d.cli import parser
from life3d.engine.hints import CHOICES, ViewHints

PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs" / "reference").glob("*.md")}
SECTIONS = dict(re.findall(r"^##+ ([^\n]+)\n(.*?)(?=^##+ |\Z)", PAGES["command-line.md"], re.M | re.S))
INDEX = PAGES["python.md"].partition("## Index")[2].partition("\n## ")[0]
ROWS = [
    [re.findall(r"`([\w.]+)`", cell) for cell in row.split("|")[1:-2]] for row in re.findall(r"^\| `.*", INDEX, re.M)
]
EXPORTED = [name for row in ROWS if len(row) == 1 for name in row[0]]
IN_MODULES = [(f".{row[0][0]}", name) for row in ROWS if len(row) == 2 for name in row[1]]
NEVER_CALLED = {"Behaviour", "BudgetError", "History", "Kind", "LifeError", "Region", "Species"}


def subcommands(command):
    return next((action.choices for action in command._actions if isinstance(action, _SubParsersAction)), {})


def options_of(command):
    own = {option for action in command._actions for option in action.option_strings}
    return own.union(*map(options_of, subcommands(command).values()))


def options_in(*headings):
    return set(re.findall(r"`(--?[a-z][a-z-]*)", " ".join(SECTIONS[heading] for heading in headings)))


def stated_signatures(name):
    """Each is a list of parameters, as `signature` gives it."""
    for text in re.findall(rf"`(?:\w+\.)?{name}\(([^`\n]*)\)`", "\n".join(PAGES.values())):
        try:
            ast.parse(source := f"def stated({text}): pass")
        except SyntaxError:  # a call, not a signature
            continue
        exec(source, names := {"CUBIC": engine.CUBIC})
        yield signature(names["stated"])


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in parameters]


def test_the_contents_list_every_page():
    assert set(re.findall(r"\]\(([\w-]+\.md)\)", PAGES["README.md"])) == PAGES.keys() - {"README.md"}


def test_the_index_is_what_the_engine_exports():
    assert sorted(EXPORTED) == sorted(engine.__all__)


@pytest.mark.parametrize(("module", "name"), [*((".", name) for name in EXPORTED), *IN_MODULES])
def test_a_public_name_is_described_with_its_true_signature(module, name):
    thing = getattr(import_module(module, engine.__name__), name)
    assert re.search(rf"[`.]{name}\b", "".join(PAGES.values()).replace(INDEX, ""))
    if callable(thing) and name not in NEVER_CALLED:
        assert signature(thing) in list(stated_signatures(name))


@pytest.mark.parametrize("name", ["advance", "run", "explain", "check"])
def test_a_method_of_the_world_has_its_true_signature(name):
    assert signature(getattr(engine.World("4555"), name)) in list(stated_signatures(name))


@pytest.mark.parametrize("name", subcommands(parser()))
def test_a_commands_section_has_its_options(name):
    real = {option for option in options_of(subcommands(parser(name))[name]) if not option.startswith("--no-")}
    shared = ["What all commands share"]
    shared += ["Sources"] if "--space" in real else []
    shared += ["Film options", "View options"] if "--quality" in real else []
    assert real - {"-h"} - options_in(name, *shared) == set()
    assert options_in(name) - real - {"--tally"} == set()  # `tally` speaks of that option of other commands


def test_the_options_before_any_command_are_described():
    assert all(option in SECTIONS["What all commands share"] for option in options_of(parser()) - {"-h"})


def test_the_view_keys_and_their_choices_are_those_that_a_preset_takes():
    view = PAGES["presets.md"].partition("## View")[2].partition("\n## ")[0]
    rows = {key: row for row in re.findall(r"^\| `.*", view, re.M) for key in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert rows.keys() == {field.name for field in fields(ViewHints)}
    for key, choices in CHOICES.items():
        assert set(re.findall(r"`([\w-]+)`", rows[key].split("|")[2])) == choices.keys() - {"object"}, key
