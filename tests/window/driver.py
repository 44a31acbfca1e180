"""A real Blender window under Xvfb, worked with a real mouse and keyboard."""

import json
import subprocess
import time
from pathlib import Path

WIDTH, HEIGHT = 1280, 1000


class Window:
    def __init__(self, blender, environment):
        self.environment = environment
        inside = str(Path(__file__).with_name("inside.py"))
        command = [blender, "-noaudio", "-p", "0", "0", str(WIDTH), str(HEIGHT), "--python", inside]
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
        self.xdotool("mousemove", x - 1, HEIGHT - y, "mousemove", x, HEIGHT - y)

    def find(self, operator):
        """Hover down the sidebar until the mouse is on a button whose Python call contains `operator`."""
        self.settle()
        left, bottom, width, height = self.ask("[getattr(sidebar(), n) for n in ('x', 'y', 'width', 'height')]")
        for share in (0.3, 0.62, 0.83):
            for y in range(bottom + height - 30, bottom, -17):
                self.move(x := left + int(width * share), y)
                if operator in self.ask("hovered()"):
                    return x, y
        raise AssertionError(f"The sidebar has no enabled button for {operator}")

    def click(self, operator):
        self.find(operator)
        self.xdotool("click", 1)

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
