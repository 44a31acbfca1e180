"""The script that a background Blender runs for `render.process`: it stages a scenario, or films an order."""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import Thread

_NAME = "life3d_worker"  # apart from any installed copy, which may be another release


def _stop_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    # On Windows, a thread that waits on standard input can hang the loading of a DLL. There, a worker whose
    # parent has gone stops when it next reports progress.
    if os.name == "posix":
        Thread(target=_stop_with_parent, daemon=True).start()
    spec = spec_from_file_location(_NAME, Path(__file__).parent.parent / "__init__.py")
    assert spec and spec.loader
    sys.modules[_NAME] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[_NAME])
    import_module(f"{_NAME}.addon.errands").main(*sys.argv[sys.argv.index("--") + 1 :])
