"""The extension, installed from its zip in a throwaway Blender profile.

`python tools/installed.py BLENDER [pytest's arguments]` runs tests/blender inside that Blender.
BLENDER is an application, or a Python that has the `bpy` module if `--module` comes before it.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ROOT, build

_INSTALL = """
import bpy
bpy.ops.extensions.package_install_files(filepath={zip!r}, repo="user_default", enable_on_install=True)
assert hasattr(bpy.types, "LIFE3D_OT_add"), "The extension did not register"
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()
"""
_PYTEST = """
import addon_utils, sys
addon_utils.enable("bl_ext.user_default.life3d", default_set=True)
sys.path.append({site!r})
import pytest
raise SystemExit(pytest.main({arguments!r}))
"""


def python(blender: str, module: bool, code: str) -> list[str]:
    """The command that runs some Python in a Blender."""
    if module:
        return [blender, "-P", "-c", f"import bpy\n{code}"]
    return [blender, "--background", "-noaudio", "--python-exit-code", "1", "--python-expr", code]


@contextmanager
def profile(blender: str, module: bool = False) -> Iterator[dict[str, str]]:
    """The environment in which Blender has the extension enabled. The user's own profile is not touched."""
    with TemporaryDirectory() as folder:
        environment = os.environ | {"BLENDER_USER_RESOURCES": folder}
        archive = str(build(Path(folder)))
        steps = [] if module else [[blender, "--command", "extension", "validate", archive]]
        for command in [*steps, python(blender, module, _INSTALL.format(zip=archive))]:
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(done.stdout + done.stderr)
        yield environment


def run_tests(blender: str, module: bool, arguments: list[str]) -> int:
    if not any(Path(argument.partition("::")[0]).exists() for argument in arguments):
        arguments = [*arguments, str(ROOT / "tests" / "blender")]
    with profile(blender, module) as environment, TemporaryDirectory() as site:
        # pytest is pure Python, so any Blender's Python can import this copy.
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", f"--target={site}", "pytest"], check=True)
        options = ["-q", "-p", "no:cacheprovider", f"--basetemp={site}/tmp"]
        code = _PYTEST.format(site=site, arguments=[*options, *arguments])
        return subprocess.run(python(blender, module, code), env=environment).returncode


if __name__ == "__main__":
    is_module = sys.argv[1] == "--module"
    sys.exit(run_tests(sys.argv[1 + is_module], is_module, sys.argv[2 + is_module :]))
