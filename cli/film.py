"""Filming a scenario from the command line, for any command that offers it."""

import filecmp
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..addon.render.filming import film_job
from ..addon.render.job import QUALITIES, VIDEOS, RenderJob
from ..addon.render.process import worker_job
from ..engine import LifeError, archive
from ..engine.formats.saving import would_overwrite
from ..engine.scenario import Scenario
from ..engine.seeds.phases import figure_job, parse_generations
from . import blender
from .console import Report, with_progress
from .output import HOW_TO_OVERWRITE, named_path
from .view_options import add_view_options, with_view_options

MAX_SIDE = 16_384


class Staging(NamedTuple):
    """What it takes to make a film's .blend."""

    program: str  # as `blender.find` gives it
    write: Callable[[Path], None]  # saves it at a path, in an empty folder that it may use
    ingredients: bytes  # equal for two only if their files are equal


def add_film_output(parser: ArgumentParser) -> None:
    """For a command that writes nothing but a film."""
    parser.add_argument(
        "-o", "--output", type=named_path, metavar="FILE", help=".mp4, .webm, .png for a still, or a folder for frames"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a file that exists, or an unfinished render of it"
    )


def report_film(written: list[Path]) -> Report:
    return Report("\n".join(f"Wrote {path}" for path in written), {"written": list(map(str, written))})


def add_film_options(parser: ArgumentParser) -> None:
    """The command itself adds `-o` as `output`, and `--force`."""
    group = parser.add_argument_group("film")
    group.add_argument("--quality", choices=QUALITIES, default="draft", help="default: draft")
    group.add_argument("--size", default="960x540", metavar="WxH", help="in pixels; default: 960x540")
    group.add_argument("--blend", type=named_path, metavar="FILE", help="save the scene too; without -o, only that")
    group.add_argument("--transparent", action="store_true", help="leave out the backdrop; not for MP4")
    group.add_argument("--at", type=int, metavar="N", help="the generation of a still")
    group.add_argument("--resume", action="store_true", help="finish an unfinished render of -o, whatever it shows")
    add_view_options(parser)


def with_film_options(scenario: Scenario, args: Namespace) -> Scenario:
    """The scenario as it is to be filmed: with the view options that were given, and as a figure for `--phases`."""
    scenario = with_view_options(scenario, args)
    if args.phases is None:
        return scenario
    width, height = map(int, parse_size(args.size, None))
    figure = with_progress("Laying out", figure_job(scenario, parse_generations(args.phases), width / height))
    return with_view_options(figure, args)


def film(scenario: Scenario, args: Namespace) -> list[Path]:
    """Write `args.output` and `args.blend`, if set. The same command resumes an interrupted film."""
    scenario = with_film_options(scenario, args)
    scenario.world.check(scenario.pattern)
    settings = (*parse_size(args.size, args.output), _generation_to_show(scenario, args.at, args.output))
    packed, program = archive.pack(scenario), blender.find()

    def write(scene: Path) -> None:
        (source := scene.with_name("scenario.npz")).write_bytes(packed)
        arguments = "stage", str(source), str(scene), *settings
        with_progress("Simulating", worker_job(program, scene.parent, *arguments, factory=True))

    font = Path(scenario.view.font).read_bytes() if scenario.view.font else b""
    return film_staged(Staging(program, write, packed + font + repr(settings).encode()), args)


def film_staged(staging: Staging, args: Namespace) -> list[Path]:
    """The same for any .blend."""
    if not args.output and not args.blend:
        raise LifeError("Say what to write: -o FILE, --blend FILE, or both")
    output, blend = (Path(path).absolute() if path else None for path in (args.output, args.blend))
    if output and output == blend:
        raise LifeError("-o and --blend name the same file")
    if args.resume and not output:
        raise LifeError("--resume needs -o, the film to finish")
    if output:
        recipe = sha256(staging.ingredients + repr((staging.program, _manifest())).encode()).hexdigest()
        job = RenderJob(output, args.quality, args.transparent, args.force, recipe=recipe)
        _render(job, staging, blend, args.resume)
    elif blend:
        _check_scene_file(blend, args.force)
        with _staged(staging, blend.parent) as scene:
            _copy(scene, blend)
    return [path for path in (output, blend) if path]


def _render(job: RenderJob, staging: Staging, blend: Path | None, resume: bool) -> None:
    """Stage the scene, unless an unfinished render has it; copy it to `blend`; and render what is missing."""
    force = job.overwrite
    job.check()
    with job.locked():
        if not (unfinished := _resumable(job, resume)):
            job.check_new()
            _check_scene_file(blend, force)
            with _staged(staging, job.folder.parent) as scene:
                job.begin()
                scene.replace(job.blend)
        job = unfinished or job
        job.save()
        if blend and not (blend.is_file() and filecmp.cmp(blend, job.blend, shallow=False)):
            _check_scene_file(blend, force)
            _copy(job.blend, blend)
        with_progress("Rendering", film_job(staging.program, job, trusted=False, announce=_announce))


def _generation_to_show(scenario: Scenario, at: int | None, output: Path | None) -> str:
    """The generation to leave the scene at, or "best"."""
    if scenario.generations < 0:
        raise LifeError("Generations cannot be negative")
    if at is None:
        return "best" if output and output.suffix.lower() == ".png" else "0"
    if not 0 <= at <= scenario.generations:
        raise LifeError(f"--at must be a generation from 0 to {scenario.generations}")
    return str(at)


def _resumable(job: RenderJob, whatever_it_shows: bool) -> RenderJob | None:
    earlier = RenderJob.resumed(job.output) if whatever_it_shows else RenderJob.unfinished(job.output)
    if earlier and (whatever_it_shows or replace(earlier, overwrite=job.overwrite) == job):
        return replace(earlier, overwrite=earlier.overwrite or job.overwrite)
    return None


@contextmanager
def _staged(staging: Staging, within: Path) -> Iterator[Path]:
    """A temporary .blend. A Flatpak Blender could not see one in the system's temporary folder."""
    within.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".life3d-", dir=within, ignore_cleanup_errors=True) as folder:
        staging.write(scene := Path(folder, "scene.blend"))
        yield scene


def _check_scene_file(blend: Path | None, force: bool) -> None:
    """Unlike the file of `check_writable`, this one may lie in a folder that is yet to be made."""
    if blend and blend.exists() and not force:
        raise would_overwrite(blend, HOW_TO_OVERWRITE)


def _copy(source: Path, target: Path) -> None:
    """The target appears only once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    shutil.copyfile(source, partial)
    partial.replace(target)


def _announce(device: str) -> None:
    print(f"Rendering with {device}", file=sys.stderr, flush=True)


def parse_size(text: str, output: Path | None) -> tuple[str, str]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[x\u00d7]\s*(\d{1,9})\s*", text.lower())
    if not match or not all(4 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise LifeError(f"--size is a width and a height from 4 to {MAX_SIDE:,} pixels, such as 1280x720, not {text}")
    if output and output.suffix.lower() in VIDEOS and any(int(side) % 2 for side in match.groups()):
        raise LifeError(f"A video needs an even width and height, not {text}")
    return match[1], match[2]


def _manifest() -> str:
    return (Path(__file__).parent.parent / "blender_manifest.toml").read_text("utf-8")
