"""A desktop for the window to open on, which shares nothing with the real one."""

import atexit
import functools
import os
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from gi.repository import GLib

from command import BUILD_DIR, Argument
from server import PATIENCE

APP_ID = "org.example.Weir"
WEIR = BUILD_DIR / "src/app/weir"

# No service folders, so nothing is ever started on demand: no portal, keyring or file manager.
BUS_CONFIGURATION = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/> <allow receive_sender="*"/> <allow own="*"/>
  </policy>
</busconfig>"""

T = TypeVar("T")


class Desktop:
    """A display, a window manager, a bus and an accessibility registry, which end with Python."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="weir-desktop-"))
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        self.environment = {"XDG_RUNTIME_DIR": str(self.folder)}
        configuration = self.folder / "bus.conf"
        configuration.write_text(BUS_CONFIGURATION.format(folder=self.folder))

        display = self._ask("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-noreset",
                            "-fbdir", self.folder)
        bus = self._ask("dbus-daemon", "--config-file", configuration, "--print-address")
        self.environment |= {
            "DISPLAY": f":{display}",
            "DBUS_SESSION_BUS_ADDRESS": bus,
            "AT_SPI_BUS_ADDRESS": bus,
            "GDK_BACKEND": "x11",
            "GSK_RENDERER": "cairo",
        }
        self.start("openbox", "--sm-disable")
        self.start(shutil.which("at-spi2-registryd", path="/usr/libexec:/usr/lib") or "")
        self.run("gdbus", "wait", "--session", "org.a11y.atspi.Registry")
        poll(lambda: self.run("xdotool", "get_num_desktops", check=False), "the window manager")
        self.run("xdotool", "mousemove", 0, 0)

        # The library warns of every application that is still starting, which is no fault.
        GLib.log_set_always_fatal(GLib.LogLevelFlags.LEVEL_ERROR)
        GLib.log_set_handler("dbind", GLib.LogLevelFlags.LEVEL_WARNING, lambda *message: None, None)
        # It reads its bus's address once, when it is imported.
        os.environ.update(self.environment)
        import pyatspi

        pyatspi.setTimeout(int(PATIENCE * 1000), int(PATIENCE * 1000))
        self.atspi = pyatspi

    def start(self, *command: Argument, **popen: Any) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            list(map(str, command)), env=self._environment(), text=True,
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **popen},
        )
        atexit.register(process.communicate)
        atexit.register(process.terminate)
        return process

    def run(self, *command: Argument, check: bool = True) -> str:
        return subprocess.run(
            list(map(str, command)), env=self._environment(), check=check, text=True,
            capture_output=True, timeout=PATIENCE,
        ).stdout

    def copy(self, path: Path, kind: str = "UTF8_STRING") -> "subprocess.Popen[str]":
        """Put a file's content on the clipboard, as this type, until the process is ended."""
        owner = self.start("xclip", "-quiet", "-selection", "clipboard", "-target", kind, path)
        poll(lambda: self.paste(kind) == path.read_text(), "the clipboard")
        return owner

    def paste(self, kind: str = "UTF8_STRING") -> str:
        return self.run("xclip", "-out", "-selection", "clipboard", "-target", kind, check=False)

    def count_colours(self, x: int, y: int, width: int, height: int) -> int:
        """In this part of the screen, which Xvfb keeps in a file in the XWD format."""
        screen = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", screen)
        start, stride = header[0] + header[19] * 12, header[12]
        lines = (start + line * stride + x * 4 for line in range(y, y + height))
        return len({screen[line + i * 4:line + i * 4 + 3] for line in lines for i in range(width)})

    def _environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LC_ALL": "C.UTF-8",
                **self.environment}

    def _ask(self, *command: Argument) -> str:
        output = self.start(*command, stdout=subprocess.PIPE).stdout
        assert output is not None
        return output.readline().strip()


@functools.cache
def desktop() -> Desktop:
    return Desktop()


def poll(probe: Callable[[], T], what: str) -> T:
    """The first true answer. A widget may vanish while it is being asked about."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if answer := probe():
                return answer
        except GLib.Error:
            pass
        time.sleep(0.1)
    raise AssertionError(f"Waited in vain for {what}")
