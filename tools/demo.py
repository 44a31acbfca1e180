"""Render a glider collision, from a fresh clone with only Python. Arguments go to `life3d render`."""

import subprocess
import sys
from itertools import count
from pathlib import Path

from build import ROOT
from environment import blender_for, python_with, with_blender

if __name__ == "__main__":
    python = python_with(ROOT / ".venv", "--editable", ".")
    output = next(name for n in count(1) if not Path(name := f"collision{f'-{n}' * (n > 1)}.mp4").exists())
    command = [python, "-m", "life3d", "render", *(sys.argv[1:] or ["figure-10", "--captions", "-o", output])]
    sys.exit(subprocess.run(command, env=with_blender(blender_for(python))).returncode)
