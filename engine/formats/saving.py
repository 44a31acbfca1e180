"""Writing whole files, so that a failure never leaves half of one."""

import csv
import shutil
from collections.abc import Iterable, Sequence
from io import StringIO
from os import PathLike
from pathlib import Path
from uuid import uuid4

from ..errors import LifeError


def check_writable(path: Path, overwrite: bool, how_to_overwrite: str) -> None:
    """Call it before the work, so that a bad path costs none, and again before writing if the work was long."""
    if path.is_dir():
        raise LifeError(f"{path} is a folder: choose another name")
    if not path.parent.is_dir():
        raise LifeError(f"There is no folder {path.parent}")
    if path.exists() and not overwrite:
        raise would_overwrite(path, how_to_overwrite)


def would_overwrite(path: Path, how_to_overwrite: str) -> LifeError:
    return LifeError(f"{path} exists. Choose another name, or {how_to_overwrite}")


def save(path: str | PathLike[str], data: bytes) -> None:
    target = Path(path).resolve()
    draft = target.with_name(f".life3d-{uuid4().hex}")
    try:
        with draft.open("xb") as file:
            file.write(data)
        if target.exists():
            target.open("ab").close()  # renaming would replace even a file that is read-only
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise LifeError(f"{path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_csv(path: str | PathLike[str], heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    save(path, as_csv(heading, rows))


def as_csv(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(heading)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell for cell in row
        )
    return text.getvalue().encode()


def write_populations(path: str | PathLike[str], populations: Iterable[int]) -> None:
    write_csv(path, ("generation", "population"), enumerate(populations))
