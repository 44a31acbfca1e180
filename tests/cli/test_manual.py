"""The manual's examples run, and its links lead somewhere. Those that need bpy run in tests/blender."""

import re
import shlex

import pytest
from build import ROOT

from life3d.cli import main, parser

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_exist(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {"__name__": "manual"}
    for language, block in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.M | re.S):
        if language == "python" and "bpy" not in block:
            exec(block, names)
        for line in re.findall(r"^life3d (.*)", block, re.M) if language == "sh" else ():
            arguments = shlex.split(line, comments=True)
            if arguments[0] == "render" or ".mp4" in line:  # films take minutes
                assert parser().parse_args(arguments)
            else:
                assert main(arguments) == 0, line
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
