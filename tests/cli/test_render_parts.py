"""The parts of rendering that need no Blender: the choice of a device, locks, delivery, and finding Blender."""

import stat
import subprocess
import sys
from pathlib import Path

import pytest

from life3d.addon.render import devices
from life3d.addon.render.devices import Device
from life3d.addon.render.job import Plan, RenderJob, rendered
from life3d.cli.blender import installed
from life3d.engine import LifeError

CPU = Device("Ryzen", "CPU", "CPU")
CUDA, OPTIX = Device("RTX", "CUDA", "CUDA_RTX_0"), Device("RTX", "OPTIX", "CUDA_RTX_0_OptiX")
OLDER = Device("GTX", "OPTIX", "CUDA_GTX_1_OptiX")
RADEON, ARC, APPLE = Device("Radeon", "HIP", "HIP_0"), Device("Arc", "ONEAPI", "ONE_0"), Device("M3", "METAL", "M_0")
PC = ("NONE", "CUDA", "OPTIX", "HIP", "ONEAPI")


@pytest.mark.parametrize(
    ("built_in", "present", "preferred", "unticked", "chosen", "asked"),
    [
        (PC, [], "NONE", [], [], "OPTIX CUDA HIP ONEAPI"),
        (PC, [CUDA, OPTIX, ARC], "NONE", ["CPU"], [OPTIX], "OPTIX"),
        (PC, [CUDA], "NONE", [], [CUDA], "OPTIX CUDA"),
        (PC, [ARC, RADEON], "NONE", [], [RADEON], "OPTIX CUDA HIP"),
        (PC, [CUDA, OPTIX], "CUDA", [], [CUDA], "CUDA"),
        (PC, [OPTIX, OLDER], "NONE", [], [OPTIX, OLDER], "OPTIX"),
        (PC, [OPTIX, OLDER], "OPTIX", [OLDER.id], [OPTIX], "OPTIX"),
        (PC, [CUDA, OPTIX], "OPTIX", [OPTIX.id], [], "OPTIX"),
        (PC, [RADEON], "OPTIX", [], [RADEON], "OPTIX CUDA HIP"),  # preferences from another machine
        (("NONE", "METAL"), [APPLE], "", [], [APPLE], "METAL"),
    ],
)
def test_the_choice_of_cards(built_in, present, preferred, unticked, chosen, asked):
    questions = []

    def find(backend):
        """As Cycles answers: with the CPU, and for OptiX with the CUDA devices too."""
        questions.append(backend)
        return [d for d in (*present, CPU) if d.backend in (backend, "CPU") or (backend, d) == ("OPTIX", CUDA)]

    assert devices.choose(built_in, preferred, unticked, find) == chosen and questions == asked.split()


def test_devices_are_named():
    assert [devices.describe(cards) for cards in ([], [OPTIX, OLDER])] == ["the CPU", "RTX and GTX (OptiX)"]


HOLD = """
import sys, pathlib
from life3d.addon.render.job import RenderJob
with RenderJob(pathlib.Path(sys.argv[1]), "draft").locked():
    print("locked", flush=True)
    input()
"""


def test_one_render_has_an_output_until_it_ends_or_is_killed(tmp_path):
    render_job, pipe = RenderJob(tmp_path / "film.mp4", "draft"), subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", HOLD, render_job.output], stdin=pipe, stdout=pipe, stderr=pipe
    ) as other:
        assert other.stdout.readline().strip() == b"locked"
        with pytest.raises(LifeError, match="Another render"), render_job.locked():
            pass
        other.kill()
    with render_job.locked():
        with pytest.raises(LifeError, match="Another render"), render_job.locked():
            pass
        assert sys.platform != "win32" or render_job.folder.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
    assert not list(tmp_path.iterdir())


def take(render_job, planned, made):
    render_job.begin()
    render_job.blend.touch()
    render_job.save()
    render_job.save_plan(Plan(planned, 24, 1, [1, 1]))
    for number in made:
        render_job.frame(number).write_bytes(b"IEND1234")


def test_a_film_is_delivered_only_whole_and_a_broken_delivery_goes_on(tmp_path, monkeypatch):
    render_job, numbers = RenderJob(tmp_path / "frames", "draft"), [-10, -2, 0, 99_999, 100_000]
    with render_job.locked():
        take(render_job, numbers, numbers[1:])
        with pytest.raises(LifeError, match="missing"):
            render_job.deliver()
        assert not render_job.output.exists()
        render_job.frame(-10).write_bytes(b"IEND1234")
        names, replace = [render_job.frame(number).name for number in numbers], Path.replace
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Path, "replace", lambda path, to: 1 / 0 if path.name == names[2] else replace(path, to))
            render_job.deliver()
        RenderJob.resumed(render_job.output).deliver()
    assert [path.name for path in rendered(render_job.output)] == names and list(tmp_path.iterdir()) == [
        render_job.output
    ]


def test_a_file_that_appears_during_a_render_and_the_render_are_both_kept(tmp_path):
    render_job = RenderJob(tmp_path / "still.png", "draft")
    with render_job.locked():
        take(render_job, [-3], [-3])
        render_job.output.write_text("mine")
        with pytest.raises(LifeError, match="meanwhile"):
            render_job.deliver()
        assert render_job.output.rename(tmp_path / "mine.png").read_text() == "mine"
        render_job.deliver()
    assert render_job.output.read_bytes() == b"IEND1234"


def test_frames_are_kept_even_if_their_order_cannot_be_read(tmp_path):
    render_job = RenderJob(tmp_path / "film.mp4", "draft")
    with render_job.locked():
        take(render_job, [1, 2], [1])
        (render_job.folder / "order.json").write_text("")
        with pytest.raises(LifeError, match="unfinished render"):
            RenderJob(render_job.output, "draft").begin()
    assert render_job.frame(1).exists()


def test_blenders_are_found_in_the_stores_folders_and_the_best_comes_first(tmp_path):
    best_first = [
        "Programs/Blender Foundation/Blender 5.10/blender.exe",
        "opt/blender-5.2.1-linux-x64/blender",
        "Programs/Blender Foundation/Blender 4.5/blender.exe",
        "Applications/Blender.app/Contents/MacOS/Blender",
        "Local/Microsoft/WindowsApps/blender-launcher.exe",
        "Programs (x86)/Steam/steamapps/common/Blender/blender.exe",
        "Other drive/steamapps/common/Blender/blender.exe",
        "home/Library/Application Support/Steam/steamapps/common/Blender/Blender.app/Contents/MacOS/Blender",
        "home/.steam/steam/steamapps/common/Blender/blender",
        "snap/bin/blender",
        "home/.local/share/flatpak/exports/bin/org.blender.Blender",
        "var/lib/flatpak/exports/bin/org.blender.Blender",
        "Programs/Blender Foundation/Blender 3.6/blender.exe",
    ]
    for name in best_first:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    libraries = [str(tmp_path / name).replace("\\", "\\\\") for name in ("Programs (x86)/Steam", "Other drive")]
    listing = "".join(f'\t"{n}"\n\t{{\n\t\t"path"\t\t"{library}"\n\t}}\n' for n, library in enumerate(libraries))
    (tmp_path / "Programs (x86)/Steam/steamapps/libraryfolders.vdf").write_text(f'"libraryfolders"\n{{\n{listing}}}')
    folders = {"PROGRAMFILES": "Programs", "PROGRAMFILES(X86)": "Programs (x86)", "LOCALAPPDATA": "Local"}
    found = installed({name: str(tmp_path / folder) for name, folder in folders.items()}, tmp_path / "home", tmp_path)
    assert list(dict.fromkeys(found)) == [tmp_path / name for name in best_first]
