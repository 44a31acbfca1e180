"""These tests need $BLENDER, Xvfb, xdotool and ImageMagick. $SCREENSHOTS names a folder to keep pictures in."""

import os
from pathlib import Path

import pytest
from driver import Window, desktop


@pytest.fixture(scope="session")
def environment():
    with desktop(os.environ["BLENDER"]) as variables:
        yield variables


@pytest.fixture
def window(environment):
    opened = Window(os.environ["BLENDER"], environment)
    yield opened
    opened.close()
    assert not any("Traceback" in line for line in opened.log), "\n".join(opened.log)


@pytest.fixture
def screenshots(tmp_path):
    return Path(os.environ.get("SCREENSHOTS", tmp_path))
