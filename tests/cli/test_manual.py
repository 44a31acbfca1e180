"""The manual's examples run, and its links lead somewhere. Those that need bpy run in tests/blender."""

import re
import shlex
import sys
from io import BytesIO, TextIOWrapper
from unittest.mock import patch
from urllib.parse import unquote

import pytest
from build import ROOT

from life3d.cli import main, parser
from life3d.cli.film import with_film_options
from life3d.cli.source import scenario_of

REFERENCE = ROOT / "docs" / "reference"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())

FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
PLACEHOLDER = re.compile(r"\[?[A-Z]+\]?|\.\.\.")  # as in `life3d render SOURCE -o FILE`

# What docs/reference/paper.md says of a command, and what that command prints.
PAPER = {
    "survey 4555 --definition": ("All of 60,595 soups die or settle under each; 10 and", "in 10 of 60,595.*every one"),
    "survey 5766 --definition": ("and 27 leave a glider", "in 27 of 60,595.*every one"),
    "survey 5655 --definition": ("No glider arises in 60,595 plain soups", "in 0 of 60,595"),
    "identify 4555-glider": ("c/4 diagonal", "Glider +4 .*c/4 diagonal"),
    "identify 5766-glider": ("c/4 diagonal", "Glider +4 .*c/4 diagonal"),
    "census fcc-little-glider": ("seven cells and period 2", "glider +2 +7 "),
    "census fcc-big-glider": ("The big glider has ten", "glider +2 +10 "),
    "identify 5655-glider": ("period 7", "Glider +7 "),
    "identify life-011-glider": ("periods 2 and 8", "Glider +2 "),
    "identify life-110-glider": ("periods 2 and 8", "Glider +8 "),
    'survey "Life.110 4544" --definition': ("outgrow their budget", "fails: soups grew"),
    "identify blob": ("period 140", "oscillator +140 "),
    "run 4526-growth": ("33,258 cells after 24 generations", "33,258 cells at generation 24"),
    "identify figure-6": ("24-cell still life", "still +Lens"),
    "identify figure-10": ("heading -X+Z", r"glider .*\(-1, 0, 1\)"),
    "collide 4555-glider 4555-glider": ("91.9%", "91.9% annihilation"),
    "lift gosper-gun --barriers none": ("at generation 1", r"at generation 1\."),
    "identify gun-between-barriers": ("period 30", "oscillator +30 "),
    "census b-heptomino": ("with two", " 2 +Glider"),
    "census r-pentomino -g 1103": ("six gliders", " 6 +Glider"),
    "census acorn -g 5206": ("13 gliders", " 13 +Glider"),
    "census rabbits -g 17331": ("40 gliders", " 40 +Glider"),
}


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def inline_commands(page, program):
    return list(dict.fromkeys(re.findall(rf"`(?:\w+=\S+ )*{program} ([^`\n]+)`", prose(page))))


def printed_help(words, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*words, "--help"])
    assert stop.value.code == 0, words
    return capsys.readouterr().out


def check_command(line, capsys):
    words = shlex.split(line, comments=True)
    if "|" in words:
        first, second = line.split(" | life3d ")
        capsys.readouterr()
        check_command(first, capsys)
        with patch.object(sys, "stdin", TextIOWrapper(BytesIO(capsys.readouterr().out.encode()))):
            check_command(second, capsys)
    elif words[0].startswith("-"):
        assert words[0] in printed_help([], capsys), line
    elif (len(words) == 1 and line != "presets") or words[1:2] == ["--help"] or any(map(PLACEHOLDER.fullmatch, words)):
        options = re.findall(r"(?<!\S)--?[a-z-]+", printed_help(words[:1], capsys))
        assert {word for word in words if word.startswith("-")} <= set(options), line
    elif words[0] == "render":  # films take minutes, so this stops short of Blender
        arguments = parser(words[0]).parse_args(words)
        with_film_options(scenario_of(arguments), arguments)
    elif ".mp4" in line or "--quality" in line:
        assert parser(words[0]).parse_args(words)
    else:
        assert main(words) == 0, line


@each_page
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "manual"}
    for language, block in FENCED.findall(page.read_text("utf-8")):
        if language == "python" and "bpy" not in block:
            exec(block, names)
        for line in re.findall(r"^life3d (.*)", block, re.M) if language == "sh" else ():
            check_command(line, capsys)
    for line in inline_commands(page, "life3d"):
        if page.name != "paper.md" or line not in PAPER:
            check_command(line, capsys)


def test_commands_print_what_is_shown_beneath_them(capsys):
    page = (REFERENCE / "command-line.md").read_text("utf-8")
    shown = re.findall(r"^```sh\nlife3d ([^\n]*)\n```\n\n```text\n(.*?)^```", page, re.M | re.S)
    assert shown
    for line, output in shown:
        assert main(shlex.split(line)) == 0
        assert capsys.readouterr().out == output


def test_python_shows_what_is_shown_beneath_it(capsys):
    """To draw a picture again, save the `_repr_svg_()` of its example's last line."""
    page = (REFERENCE / "python.md").read_text("utf-8").partition("## Index")[0]
    examples = re.findall(r"^```python\n(.*?)^```\n\n(?:!\[[^\n]*\((\S+)\)|```text\n(.*?)^```)?", page, re.M | re.S)
    assert [picture for _, picture, _ in examples if picture] == ["pattern.svg", "history.svg"]
    names = {}
    for code, picture, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output
        if picture:
            assert eval(code.splitlines()[-1], names)._repr_svg_() == (REFERENCE / picture).read_text("utf-8")


@pytest.mark.parametrize("command", PAPER)
def test_the_papers_commands_print_what_its_rows_say(command, capsys):
    claim, output = PAPER[command]
    (row,) = (row for row in prose(REFERENCE / "paper.md").splitlines() if f"`life3d {command}`" in row)
    assert claim in row
    assert main(shlex.split(command)) == 0
    assert re.search(output, capsys.readouterr().out, re.S)


def test_the_tests_that_the_paper_names_exist():
    tests = " ".join(re.findall(r"def (test_\w+)", (ROOT / "tests/engine/test_paper.py").read_text("utf-8")))
    names = re.findall(r"(?:\||test|test is) `(\w+)`", prose(REFERENCE / "paper.md"))
    assert len(names) > 8
    assert [name for name in names if name not in tests] == []


@each_page
def test_the_scripts_that_commands_name_exist(page):
    commands = " ".join(inline_commands(page, "(?:python|pytest)"))
    assert [path for path in re.findall(r"\b(?:tools|tests)/[\w/.]+", commands) if not (ROOT / path).exists()] == []


def anchors(page):
    """As GitHub makes them from headings: a second one alike ends in -1."""
    found = []
    for heading in re.findall(r"^#+ +(.*?) *$", prose(page), re.M):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        found.append(re.sub(r"[^\w -]", "", words).replace(" ", "-"))
    return {f"{name}-{n}" if (n := found[:at].count(name)) else name for at, name in enumerate(found)}


def dead_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    links = re.findall(r"\]\(<?([^)>\s]+)|\b(?:src|href)=\"([^\"]+)|^\[[^]]+\]: +(\S+)", text, re.M)
    dead = []
    for link in map("".join, links):
        if not re.match(r"https?://\w|mailto:", link):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(link)
    return dead


@each_page
def test_links_and_their_anchors_exist(page):
    assert dead_links(page) == []


def test_dead_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# Bays's `Life`\n## Bays's Life\n[a](#bayss-life) [b](a.md#bayss-life-1) [c](#life) ![d](d.png)")
    assert dead_links(page) == ["#life", "d.png"]
