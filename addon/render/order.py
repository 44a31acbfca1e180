"""What to render, and the folder that holds the work until it is done. Needs no Blender."""

from __future__ import annotations

import json
import re
import shutil
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from ...engine import LifeError

QUALITIES = {
    "draft": "Solid shading: quick on any machine",
    "good": "The scene's own engine, with few samples",
    "final": "Cycles, with all of the scene's samples",
}
FORMATS = {"mp4": ".mp4", "webm": ".webm", "frames": "", "still": ".png"}
VIDEOS = (".mp4", ".webm")
FRAME = "frame_{:05}.png"
_FRAME_NAME = re.compile(r"frame_\d{5,}\.png")


@dataclass(frozen=True)
class Order:
    """`output` ends in .mp4 or .webm, in .png for a still, or in nothing for a folder of frames."""

    output: Path
    quality: str
    transparent: bool = False
    overwrite: bool = False
    scale: float = 1.0  # of the scene's resolution
    scene: str = ""  # its name; empty for the file's active scene
    recipe: str = ""  # equal for two orders only if their scenes are equal; empty if that is unknown
    take: str = field(default_factory=lambda: uuid4().hex, compare=False)

    @property
    def suffix(self) -> str:
        return self.output.suffix.lower()

    @property
    def folder(self) -> Path:
        return self.output.with_name(f".{self.output.name}.life3d")

    @property
    def blend(self) -> Path:
        """Every frame of a take comes from this one file, so a resumed film never mixes two scenes."""
        return self.frames / "scene.blend"

    @property
    def frames(self) -> Path:
        return self.folder / self.take

    @property
    def video(self) -> Path:
        return self.frames / f"video{self.suffix}"

    def check(self) -> None:
        if self.suffix not in FORMATS.values() or not self.output.name:
            raise LifeError(f"Cannot write {self.output.name}: use .mp4, .webm, .png, or a folder for frames")
        if self.transparent and self.suffix == ".mp4":
            raise LifeError("MP4 cannot be transparent: use .webm or PNG")
        if self.output.exists() and self.output.is_dir() == bool(self.suffix):
            raise LifeError(f"{self.output} is a {'folder' if self.suffix else 'file'}: choose another name")
        if not self.overwrite and (self.output.is_file() or rendered(self.output)):
            raise LifeError(
                f"{self.output} exists. Choose another name, or replace it with --force or Replace Existing"
            )

    def begin(self) -> None:
        """Drop any unfinished take of the same output."""
        self.discard()
        self.frames.mkdir(parents=True)

    def save(self) -> None:
        """Call this once `blend` is written: from then on the take can be resumed."""
        (self.folder / "order.json").write_text(json.dumps(asdict(self), default=str), "utf-8")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @staticmethod
    def unfinished(output: Path) -> Order | None:
        try:
            saved = json.loads((Order(output, "").folder / "order.json").read_text("utf-8"))
            order = replace(Order(**saved), output=output)
        except (OSError, ValueError, TypeError):
            return None
        return order if order.blend.is_file() else None

    def deliver(self) -> None:
        """Move the finished work into place. Until now, an older file of that name was untouched."""
        self.check()
        if self.suffix:
            (self.video if self.suffix in VIDEOS else rendered(self.frames)[0]).replace(self.output)
        else:
            self.output.mkdir(exist_ok=True)
            for frame in rendered(self.output):
                frame.unlink()
            for frame in rendered(self.frames):
                frame.replace(self.output / frame.name)
        self.discard()


def rendered(folder: Path) -> list[Path]:
    frames = [path for path in folder.iterdir() if _FRAME_NAME.fullmatch(path.name)] if folder.is_dir() else []
    return sorted(frames, key=lambda path: (len(path.name), path.name))
