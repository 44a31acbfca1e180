"""A real Blender window under Xvfb, worked with a real mouse and keyboard."""

import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from installed import profile

WIDTH, HEIGHT = LAPTOP = 1366, 768
_ROW = 19  # pixels, a little under a button's height
_PADDING = 13  # pixels from the sidebar's left edge to the bare strip beside a panel's buttons


@contextmanager
def desktop(blender, size=LAPTOP):
    """The environment of a screen of its own, with the extension installed."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "{}x{}x24".format(*size)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with profile(blender) as variables:
                yield variables | {"DISPLAY": f":{server.stdout.readline().strip()}", "WAYLAND_DISPLAY": ""}
        finally:
            server.terminate()


class Window:
    def __init__(self, blender, environment, size=LAPTOP):
        """`size` is the desktop's."""
        self.environment, self.size = environment, size
        inside = str(Path(__file__).with_name("inside.py"))
        command = [blender, "-noaudio", "-p", "0", "0", *map(str, size), "--python", inside]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
        )
        self.log = []
        self.ask("open_sidebar()")
        self.until("choose_tab()")

    def close(self):
        self.process.kill()
        self.log += self.process.communicate()[0].splitlines()

    def ask(self, code):
        """Run Python in Blender, among the names of inside.py. An expression gives its value, through JSON."""
        print(json.dumps(code), file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("answer: "):
                return json.loads(line.removeprefix("answer: "))
            assert not line.startswith("failure: "), json.loads(line.removeprefix("failure: "))
            self.log.append(line.rstrip())
        raise AssertionError("Blender quit:\n" + "\n".join(self.log))

    def until(self, expression, seconds=120):
        deadline = time.monotonic() + seconds
        while not (value := self.ask(expression)):
            assert time.monotonic() < deadline, f"Never true: {expression}\n" + "\n".join(self.log)
            time.sleep(0.05)
        return value

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)
        self.settle()

    def settle(self):
        """Timers run once in each turn of Blender's loop, so by the second answer it has drawn."""
        self.ask("None")
        self.ask("None")

    def move(self, x, y):
        """To window coordinates, which count up from the bottom. Blender needs two moves to notice."""
        self.xdotool("mousemove", x - 1, self.size[1] - y, "mousemove", x, self.size[1] - y)

    def pixels(self):
        """The screen's colours, with the bottom row first."""
        self.settle()
        command = ["import", "-window", "root", "-depth", "8", "rgb:-"]
        data = subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE).stdout
        return np.frombuffer(data, np.uint8).reshape(*self.size[::-1], 3)[::-1].astype(np.int16)

    def _places(self, shares):
        """Where the sidebar shows a button or a field. Each move costs a redraw, so the bare panels are passed over."""
        left, bottom, width, height = self.ask("rectangle(sidebar())")
        screen, places = self.pixels(), []
        for share in shares:
            x, below = left + int(width * share), bottom + height
            differs = np.abs(screen[:, x - 12 : x + 12] - screen[:, left + _PADDING, None]).max(axis=2) > 4
            filled = differs.mean(axis=1) > 0.75
            for y in range(bottom + height - 5, bottom + 4, -1):
                if y <= below and filled[y - 4 : y + 5].all():
                    places.append((x, y))
                    below = y - _ROW
        return places

    def find(self, name, shares=(0.3, 0.62, 0.83)):
        """Put the mouse on the button or field whose Python call or path contains `name`, in these columns."""
        for place in self._places(shares):
            self.move(*place)
            if name in self.ask("hovered()"):
                return place
        raise AssertionError(f"No enabled button for {name} is in view in the sidebar")

    def click(self, name, **options):
        place = self.find(name, **options)
        self.xdotool("click", 1)
        return place

    def show_only(self, *names):
        """These panels, open, and no others. Each is named by the end of its class's name."""
        self.ask(f"show_only(*{names})")
        self.until("choose_tab()")

    def open_panel(self, name):
        """As a user would, by Ctrl and a click on its heading, which closes those beside it."""
        self.ask(f"mark_heading({name!r})")
        _, y = self.find("life3d.stop", shares=(0.62,))
        self.ask("unmark_heading()")
        self.move(self.ask("sidebar().x") + 60, y)
        self.xdotool("keydown", "ctrl")
        self.xdotool("click", 1)
        self.xdotool("keyup", "ctrl")

    def key(self, *keys):
        """A slow Blender reads a modifier's state late, so it stays down until the key has been handled."""
        for combination in keys:
            *held, key = combination.split("+")
            for modifier in held:
                self.xdotool("keydown", modifier)
            self.xdotool("key", key)
            for modifier in held:
                self.xdotool("keyup", modifier)

    def screenshot(self, path):
        self.settle()
        subprocess.run(["import", "-window", "root", str(path)], env=self.environment, check=True)
