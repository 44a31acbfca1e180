"""What to render, and the folder that holds the work until it is done. Needs no Blender."""

from __future__ import annotations

import ctypes
import json
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from uuid import UUID, uuid4

from ...engine import LifeError
from ...engine.formats.saving import would_overwrite
from . import locks

QUALITIES = {
    "draft": "Solid shading: quick on any machine",
    "good": "The scene's own engine, with few samples",
    "final": "Cycles, with all of the scene's samples",
}
FORMATS = {"mp4": ".mp4", "webm": ".webm", "frames": "", "still": ".png"}
VIDEOS = (".mp4", ".webm")
COLOUR_CONFIGS = ("OCIO", "BLENDER_OCIO")  # the environment variables that replace Blender's colour configuration
_FRAME_NAME = re.compile(r"frame_(\d{5,}|-\d{4,})\.png")
_WORK, _LOCK = ".life3d", "lock"
_HIDDEN_ON_WINDOWS = 2  # FILE_ATTRIBUTE_HIDDEN


@dataclass(frozen=True)
class Plan:
    """The frames that make a whole film, and how they are to be played."""

    frames: list[int]
    fps: int
    fps_base: float
    pixel_aspect: list[float]


@dataclass(frozen=True)
class RenderJob:
    """`output` ends in .mp4 or .webm, in .png for a still, or in nothing for a folder of frames.

    Whatever changes the work folder must happen within `locked`.
    """

    output: Path
    quality: str
    transparent: bool = False
    overwrite: bool = False
    scale: float = 1.0  # of the scene's resolution
    scene: str = ""  # its name; empty for the file's active scene
    recipe: str = ""  # equal for two jobs only if their scenes are equal; empty if that is unknown
    take: str = field(default_factory=lambda: uuid4().hex, compare=False)

    @property
    def suffix(self) -> str:
        return self.output.suffix.lower()

    @property
    def folder(self) -> Path:
        return self.output.with_name(f".{self.output.name}{_WORK}")

    @property
    def blend(self) -> Path:
        """Every frame of a take comes from this one file, so a resumed film never mixes two scenes."""
        return self.take_folder / "scene.blend"

    @property
    def take_folder(self) -> Path:
        return self.folder / self.take

    @property
    def video(self) -> Path:
        return self.take_folder / f"video{self.suffix}"

    @property
    def sound(self) -> Path:
        """The whole mix, if the film has any sound."""
        return self.take_folder / "sound.mov"

    def frame(self, number: int) -> Path:
        return self.take_folder / f"frame_{number:05}.png"

    def check(self) -> None:
        if self.suffix not in FORMATS.values() or not self.output.name:
            raise LifeError(f"Cannot write {self.output.name}: use .mp4, .webm, .png, or a folder for frames")
        if self.transparent and self.suffix == ".mp4":
            raise LifeError("MP4 cannot be transparent: use .webm or PNG")
        if self.output.exists() and self.output.is_dir() == bool(self.suffix):
            raise LifeError(f"{self.output} is a {'folder' if self.suffix else 'file'}: choose another name")

    def check_output_is_free(self) -> None:
        if self._would_replace():
            raise would_overwrite(self.output, "replace it with --force or Replace Existing")

    def _would_replace(self) -> bool:
        return not self.overwrite and (self.output.is_file() or bool(rendered(self.output)))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other render, in this program or another, away from this output."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            ctypes.windll.kernel32.SetFileAttributesW(str(self.folder), _HIDDEN_ON_WINDOWS)
        try:
            with locks.locked(self.folder / _LOCK, f"Another render is writing {self.output}"):
                yield
        finally:
            with suppress(OSError):  # it still holds work
                self.folder.rmdir()

    def check_new(self) -> None:
        """Refuse to lose a film, finished or not, without leave."""
        self.check_output_is_free()
        if not self.overwrite and any(map(rendered, self.folder.iterdir())):
            raise LifeError(
                f"{self.output} has an unfinished render. Finish it with Resume or --resume, "
                "choose another name, or start afresh with --force or Replace Existing"
            )

    def begin(self) -> None:
        """Make room for this take, in place of any earlier one."""
        self.check_new()
        self.discard()
        self.take_folder.mkdir()

    def save(self) -> None:
        """Call this once `blend` is written: from then on the take can be resumed."""
        _write(self.folder / "order.json", asdict(self))

    def discard(self) -> None:
        for name in ("order.json", "order.partial"):
            (self.folder / name).unlink(missing_ok=True)
        for take in filter(Path.is_dir, self.folder.iterdir()):
            shutil.rmtree(take, ignore_errors=True)

    @staticmethod
    def unfinished(output: Path) -> RenderJob | None:
        try:
            saved = json.loads((RenderJob(output, "").folder / "order.json").read_text("utf-8"))
            render_job = replace(RenderJob(**saved), output=output, take=UUID(str(saved["take"])).hex)
            return render_job if render_job.blend.is_file() else None
        except (OSError, ValueError, TypeError, KeyError):
            return None

    @staticmethod
    def resumed(output: Path) -> RenderJob:
        if not (render_job := RenderJob.unfinished(output)):
            raise LifeError(f"There is no unfinished render of {output}")
        return render_job

    def plan(self) -> Plan | None:
        """None until a Blender has opened the scene."""
        try:
            return Plan(**json.loads((self.take_folder / "plan.json").read_text("utf-8")))
        except (OSError, ValueError, TypeError):
            return None

    def save_plan(self, plan: Plan) -> None:
        _write(self.take_folder / "plan.json", asdict(plan))

    def missing(self, plan: Plan) -> list[int]:
        return [number for number in plan.frames if not is_whole(self.frame(number))]

    def incomplete(self) -> LifeError:
        return LifeError(f"Some frames of {self.output.name} are missing. Resume the render to make them")

    def is_rendered(self) -> bool:
        plan = self.plan()
        return plan is not None and not self.missing(plan)

    @property
    def delivery_marker(self) -> Path:
        """This file exists once the film is whole and its place is cleared, so that a delivery can be resumed too."""
        return self.take_folder / "delivering"

    def deliver(self) -> None:
        """Move the finished work into place. Until now, an older file of that name was untouched."""
        if not self.delivery_marker.exists():
            self._clear_for_delivery()
        for work in [self.video] if self.suffix in VIDEOS else rendered(self.take_folder):
            if work.exists():
                self._move(work)
        self.discard()

    def _clear_for_delivery(self) -> None:
        self.check()
        if not self.is_rendered() or (self.suffix in VIDEOS and not self.video.exists()):
            raise self.incomplete()
        if not self.suffix:
            self._refuse_replacing(self._would_replace())
            self.output.mkdir(exist_ok=True)
            for frame in rendered(self.output):
                frame.unlink()
        self.delivery_marker.touch()

    def _move(self, work: Path) -> None:
        place = self.output if self.suffix else self.output / work.name
        self._refuse_replacing(place.exists() and not self.overwrite)
        work.replace(place)

    def _refuse_replacing(self, in_the_way: bool) -> None:
        if in_the_way:
            raise LifeError(f"{self.output} was written meanwhile. The new film is safe: move that away, then resume")


def unfinished_in(folder: Path) -> list[Path]:
    """The outputs in a folder that have a work folder."""
    return [folder / work.name[1 : -len(_WORK)] for work in folder.glob(f".?*{_WORK}")]


def rendered(folder: Path) -> list[Path]:
    """A folder's frames, in order."""
    matches = [_FRAME_NAME.fullmatch(path.name) for path in folder.iterdir()] if folder.is_dir() else []
    return [folder / match[0] for match in sorted(filter(None, matches), key=lambda match: int(match[1]))]


def is_whole(png: Path) -> bool:
    """A full disk or a power cut leaves a file without its end, and Blender does not report that."""
    if not png.is_file():
        return False
    with png.open("rb") as file:
        file.seek(max(0, png.stat().st_size - 8))
        return file.read(4) == b"IEND"


def _write(path: Path, data: object) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(data, default=str), "utf-8")
    partial.replace(path)
