"""A base for checks that use an installed Weir from outside, as a person's desktop would."""

import os
import subprocess
from pathlib import Path

from command import Argument, CommandTest, Run, list_downloads, read_tree, wait_until
from handlers import content

APP_ID = os.environ["WEIR_APP_ID"]


class InstalledTest(CommandTest):
    """Needs a display. Each test has a session bus of its own, and a Downloads folder."""

    def start_session(self, **environment: str) -> None:
        self.downloads = self.home / "Downloads"
        self.downloads.mkdir()
        (self.home / ".config").mkdir()
        (self.home / ".config/user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/Downloads"\n')

        del self.environment["GSETTINGS_BACKEND"], self.environment["G_DEBUG"]
        self.environment.update(
            DBUS_SESSION_BUS_ADDRESS=f"unix:path={self.scratch}/bus",
            DISPLAY=os.environ["DISPLAY"],
            XAUTHORITY=os.environ["XAUTHORITY"],
            XDG_RUNTIME_DIR=str(self.scratch / "run"),
            GSK_RENDERER="cairo",
            **environment,
        )
        (self.scratch / "run").mkdir(mode=0o700)
        # A window ends when its bus does, and must be gone before the next test looks for one.
        self.addCleanup(wait_until, lambda: not self.window_is_open(), "the window to close")
        address = self.environment["DBUS_SESSION_BUS_ADDRESS"]
        bus = self.spawn(["dbus-daemon", "--session", f"--address={address}", "--print-address"])
        bus.wait_for(lambda: bus.stdout)

    def call(self, *command: Argument) -> str:
        return subprocess.check_output(list(map(str, command)), env=self.environment, text=True)

    def open_window(self, *command: Argument, **settings: object) -> Run:
        window = self.spawn(command, **settings)
        window.wait_for(self.window_is_open)
        return window

    def window_is_open(self) -> bool:
        search = ["xdotool", "search", "--onlyvisible", "--name", "^Weir$"]
        return subprocess.run(search, env=self.environment, capture_output=True).returncode == 0

    def act(self, action: str, text: str | Path | None = None) -> None:
        parameter = [] if text is None else [repr(str(text))]
        self.call("gapplication", "action", APP_ID, action, *parameter)

    def offer(self, count: int) -> tuple[list[str], dict[str, bytes]]:
        """Serve some files, and return their URLs and what they should be saved as."""
        files = {f"file{number}.bin": content(number, 50_000) for number in range(count)}
        return [self.server.add(f"/{name}", body) for name, body in files.items()], files

    def wait_for_files(self, folder: Path, files: dict[str, bytes]) -> None:
        wait_until(lambda: sorted(list_downloads(folder)) == sorted(files),
                   f"the files in {folder}")
        self.assertEqual(read_tree(folder), files)
