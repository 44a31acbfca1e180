"""Running checks side by side, each with a time limit and a line for its verdict."""

import os
import signal
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from time import monotonic

from build import ROOT
from environment import with_blender

Check = Callable[[], bool]

TIME_LIMIT = 720  # seconds for one command
_processes: set[subprocess.Popen[bytes]] = set()


def run(name: str, *command: str, blender: str = "", folder: Path = ROOT) -> bool:
    """Whether the command passed. If not, its output is printed."""
    started = monotonic()
    passed, lines = _outcome(command, with_blender(blender), folder)
    verdict = f"{'passed' if passed else 'FAILED'} in {monotonic() - started:3.0f} s: {name}"
    if passed and lines:
        verdict += f" ({lines[-1]})"
    print("\n".join([verdict] if passed else [*lines, verdict]), flush=True)
    return passed


def _outcome(command: tuple[str, ...], environment: dict[str, str], folder: Path) -> tuple[bool, list[str]]:
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **streams) as process:
        _processes.add(process)
        try:
            output = process.communicate(timeout=TIME_LIMIT)[0]
            passed = process.returncode == 0
        except subprocess.TimeoutExpired as late:
            passed, output = False, (late.output or b"") + f"\nStopped after {TIME_LIMIT} s".encode()
        finally:
            _kill(process)
            _processes.remove(process)
    return passed, output.decode(errors="replace").strip().splitlines()


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With what it started, where the system allows."""
    if os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second if all have ended
            os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def together(checks: list[Check]) -> bool:
    """Whether all passed. They start in order, one for each core."""
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        results = [pool.submit(check) for check in checks]
        try:
            wait(results)
        except KeyboardInterrupt:  # it does not reach the commands, which have sessions of their own
            pool.shutdown(wait=False, cancel_futures=True)
            for process in list(_processes):
                _kill(process)
            raise
    return False not in [result.result() for result in results]
