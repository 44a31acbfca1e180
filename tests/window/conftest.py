"""These tests need $BLENDER, Xvfb, xdotool and ImageMagick. $SCREENSHOTS names a folder to keep pictures in."""

import os
import subprocess
from pathlib import Path

import pytest
from driver import HEIGHT, WIDTH, Window
from installed import profile


@pytest.fixture(scope="session")
def environment():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with profile(os.environ["BLENDER"]) as variables:
                yield variables | {"DISPLAY": f":{server.stdout.readline().strip()}", "WAYLAND_DISPLAY": ""}
        finally:
            server.terminate()


@pytest.fixture
def window(environment):
    opened = Window(os.environ["BLENDER"], environment)
    yield opened
    opened.close()
    assert not any("Traceback" in line for line in opened.log), "\n".join(opened.log)


@pytest.fixture
def screenshots(tmp_path):
    return Path(os.environ.get("SCREENSHOTS", tmp_path))
