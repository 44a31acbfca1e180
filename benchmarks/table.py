"""Rows as Markdown."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from importlib.metadata import version

from .harness import Row

_SCALES = {"s": (("s", 1), ("ms", 1e-3), ("µs", 1e-6)), "B": (("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1))}
_TIMES = "\N{MULTIPLICATION SIGN}"


def machine() -> str:
    details = subprocess.run(["lscpu"], capture_output=True, text=True).stdout if shutil.which("lscpu") else ""
    processor = next(iter(re.findall(r"Model name: *(.*)", details)), platform.processor())
    return (
        f"Measured on {platform.system()}, {processor} ({platform.machine()}, {os.cpu_count()} cores), with Python "
        f"{platform.python_version()}, numpy {version('numpy')}, scipy {version('scipy')} and numba {version('numba')}."
    )


def heading(title: str) -> str:
    return f"\n### {title}\n\n| Work | Life3D | Baseline | Ratio | Target |\n|---|--:|---|---|---|"


def line(row: Row) -> str:
    ours = _amount(row.ours, row.unit) if row.work else ""
    theirs = f"{row.baseline}: {_amount(row.theirs, row.unit)}"
    return f"| {row.work} | {ours} | {theirs} | {_ratio(row)} | {_target(row)} |"


def figures(rows: Iterable[Row]) -> Iterator[str]:
    """Without targets."""
    yield "| Work | Life3D | Best baseline | Life3D is |\n|---|--:|---|---|"
    for row in rows:
        comparison = f"{row.baseline}: {_amount(row.theirs, row.unit)} | {_gain(row)}" if row.baseline else "|"
        yield f"| {row.work} | {_amount(row.ours, row.unit)} | {comparison} |"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:.3g}" if value >= 10 else f"{value:.2g}"


def _amount(value: float, unit: str) -> str:
    name, scale = next((found for found in _SCALES[unit] if value >= found[1]), _SCALES[unit][-1])
    return f"{_figure(value / scale)} {name}"


def _gain(row: Row) -> str:
    better, worse = ("faster", "slower") if row.unit == "s" else ("smaller", "larger")
    low, high = sorted((row.ours, row.theirs))
    return f"{_figure(high / low)}{_TIMES} {worse if row.ours > row.theirs else better}"


def _ratio(row: Row) -> str:
    """In the terms of the row's target."""
    if row.within:
        return f"{_figure(row.ours / row.theirs)}{_TIMES} {'as long' if row.unit == 's' else 'as large'}"
    return _gain(row)


def _target(row: Row) -> str:
    goal = f"{row.gain:g}{_TIMES}" if row.gain else f"at most {row.within:g}{_TIMES}" if row.within else ""
    return goal if row.met else f"{goal}: **missed**"
