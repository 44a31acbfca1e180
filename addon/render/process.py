"""Runs `worker` in another Blender, as a job. Needs no Blender itself."""

import subprocess
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from ...engine import LifeError
from ...engine.jobs import Job
from .order import Order

PROGRESS, ERROR = "life3d progress: ", "life3d error: "
_WORKER = Path(__file__).parent.parent / "worker.py"


def working(blender: str, *arguments: str, factory: bool) -> Job[None]:
    """`blender` is the program's path, or empty for this Python's `bpy` module.

    `factory` leaves out the user's preferences, and with them their add-ons and render devices.
    """
    options = ["--background", "-noaudio", *["--factory-startup"] * factory, "--python-exit-code", "1", "--python"]
    command = [*([blender, *options] if blender else [sys.executable, "-P"]), str(_WORKER), "--", *arguments]
    news: dict[str, str] = {}
    log: deque[str] = deque(maxlen=8)

    def listen(lines: Iterable[str]) -> None:
        for line in lines:
            if prefix := next((prefix for prefix in (PROGRESS, ERROR) if line.startswith(prefix)), None):
                news[prefix] = line.removeprefix(prefix).strip()
            elif line.strip():
                log.append(line.rstrip())

    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    ) as process:
        listener = Thread(target=listen, args=(process.stdout,))
        listener.start()
        try:
            while process.returncode is None:
                yield float(news.get(PROGRESS, 0))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.01)
        finally:
            process.kill()
            assert process.stdin
            process.stdin.close()  # stops the worker even if `blender` was a script that started it
            listener.join()
    if process.returncode or ERROR in news:
        raise LifeError(news.get(ERROR) or "\n".join([f"Blender stopped with code {process.returncode}:", *log]))


def filming(blender: str, order: Order, factory: bool) -> Job[Path]:
    """Render what a saved order still lacks, and deliver it."""
    yield from working(blender, "film", str(order.output), factory=factory)
    order.deliver()
    return order.output
