"""Runs `worker` in another Blender, as a job. Needs no Blender itself.

The two share a folder. The worker adds its news to a file there, which the job reads on each turn, so neither needs
a thread, and a launcher that hides Blender's output does no harm. The job holds a lock there, and a worker that finds
it released stops.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine import LifeError
from ...engine.jobs import Job
from . import locks

_WORKER = Path(__file__).parent.parent / "worker.py"
_NEWS, _LOG, _LOCK = "news", "log", "lock"


@dataclass(frozen=True)
class News:
    """The state of a worker."""

    done: float = 0.0
    device: str = ""  # the engine and what it runs on, for people
    card: str = ""  # the graphics card that is to blame if the worker fails now
    warning: str = ""
    error: str = ""
    finished: bool = False


class Parent:
    """The job, as its worker sees it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def tell(self, **changes: object) -> None:
        """Change some fields of the `News`."""
        self.stop_if_gone()
        with (self._folder / _NEWS).open("a", encoding="utf-8") as file:
            file.write(json.dumps(changes) + "\n")

    def stop_if_gone(self) -> None:
        if locks.is_released(self._folder / _LOCK):
            os._exit(1)


def worker_job(
    blender: str,
    within: Path,
    *arguments: str,
    factory: bool,
    hear: Callable[[News], None] = lambda _: None,
    environment: Mapping[str, str] | None = None,
) -> Job[None]:
    """`blender` is the program's path, or empty for this Python's `bpy` module.

    The shared folder is made `within` one of the user's, since a Flatpak has a temporary folder of its own.
    `factory` leaves out the user's preferences, and with them their add-ons and render devices.
    """
    with TemporaryDirectory(dir=within, ignore_cleanup_errors=True) as name:
        folder, news, unread = Path(name), News(), ""
        command = [*_python(blender, factory), str(_WORKER), "--", name, *arguments]
        with (
            locks.locked(folder / _LOCK, f"{folder} is in use"),
            (folder / _NEWS).open("a+", encoding="utf-8") as file,
            _started(command, folder / _LOG, environment) as process,
        ):
            while process.returncode is None:
                yield news.done
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.01)
                *lines, unread = (unread + file.read()).split("\n")
                for line in lines:
                    news = replace(news, **json.loads(line))
                    hear(news)
        if not news.finished:
            log = [line for line in (folder / _LOG).read_text("utf-8", "replace").splitlines() if line.strip()]
            raise LifeError(news.error or "\n".join([f"Blender stopped with code {process.returncode}:", *log[-8:]]))


def _python(blender: str, factory: bool) -> list[str]:
    """The command that runs a script, whose path is to follow."""
    if not blender:
        return [sys.executable, "-P"]
    preferences = ["--factory-startup"] if factory else []
    return [blender, "--background", "-noaudio", *preferences, "--python-exit-code", "1", "--python"]


@contextmanager
def _started(command: list[str], log: Path, environment: Mapping[str, str] | None) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, start_new_session=True
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            _kill_with_children(process)
        process.wait()


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """The program may be a launcher, with Blender as its child."""
    with suppress(OSError):
        if sys.platform == "win32":
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            command = [str(taskkill), "/F", "/T", "/PID", str(process.pid)]
            quiet = subprocess.DEVNULL
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=subprocess.CREATE_NO_WINDOW)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
