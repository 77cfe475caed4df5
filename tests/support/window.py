"""Drives the real window as a person would, on a display and a bus of its own.

    class Example(WindowTest):
        def test_saves(self):
            window = self.open_window(self.server.add("/a.bin", b"content"))
            window.click("Start")
            window.wait_for_counts(done=1)
            self.assert_files({"a.bin": b"content"})
"""

import functools
import os
import re
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from gi.repository import GLib

from command import LOG_LINE, Argument, CommandTest, Run
from desktop import APP_ID, WEIR, T, desktop, poll
from server import PATIENCE

FILTERS = ("All", "Active", "Waiting", "Done", "Failed")
BUTTONS = ("push button", "button", "toggle button", "check box", "radio button", "menu item")
LEAVES = ("label", "image", "scroll bar", "separator", "progress bar")

# GLib abandons its first table of quarks on purpose when it outgrows it, as a large window does.
QUARK_LEAK = re.compile(
    r"\s*=+\n==\d+==ERROR: LeakSanitizer.*\n\nDirect leak of 16384 byte.*\n( +#.*\n)+\n"
    r"SUMMARY: AddressSanitizer: 16384 byte\(s\) leaked in 1 allocation\(s\)\.\s*"
)
CHOOSER_SECONDS = 10

Node = Any
"""A pyatspi.Accessible."""


@functools.cache
def role(node: Node) -> str:
    """Each question is a round trip on the bus, and this answer never changes."""
    return str(node.getRoleName())


def children(node: Node) -> list[Node]:
    found = map(node.getChildAtIndex, range(node.childCount))
    return [child for child in found if child is not None]


def walk(node: Node, into_lists: bool = False) -> Iterator[Node]:
    """A node and all below it. Rows are left out unless asked for, since they are many."""
    yield node
    if role(node) in LEAVES:
        return
    if not into_lists and role(node) == "list" and node.name == "Downloads":
        return
    for child in children(node):
        yield from walk(child, into_lists)


class Window:
    """One running `weir`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.desktop = desktop()
        self.root = self.wait_for(self._find_application, "the window")

    def wait_for(self, probe: Callable[[], T], what: str = "a condition") -> T:
        def probe_while_alive() -> T:
            if self.run.status is not None:
                raise AssertionError(f"The window ended with {self.run.status}{self.run}")
            return probe()

        return poll(probe_while_alive, what)

    def act(self, action: str, parameter: str | int | Path | None = None) -> None:
        """Activate an exported action, as a script does."""
        if isinstance(parameter, (str, Path)):
            parameter = GLib.Variant("s", str(parameter)).print_(False)
        self.desktop.run("gapplication", "action", APP_ID, action,
                         *([] if parameter is None else [parameter]))

    def find_all(self, name: str, *roles: str) -> list[Node]:
        """Those whose whole name matches this regular expression, with any of these roles."""
        return [node for node in walk(self.root) if (not roles or role(node) in roles)
                and re.fullmatch(name, node.name, re.DOTALL)]

    def find(self, name: str, *roles: str) -> Node:
        return self.wait_for(lambda: self.find_all(name, *roles), name)[-1]

    def wait_until_gone(self, name: str, *roles: str) -> None:
        self.wait_for(lambda: not self.find_all(name, *roles), f"the end of {name}")

    def has_state(self, node: Node, state: str) -> bool:
        return bool(node.getState().contains(getattr(self.desktop.atspi, f"STATE_{state}")))

    def click(self, name: str) -> None:
        # A message dialog has a second set of buttons, without a size, for narrow windows.
        def find_enabled() -> list[Node]:
            return [node for node in self.find_all(name, *BUTTONS)
                    if self.has_state(node, "SENSITIVE") and node.queryComponent().getSize()[0] > 0]

        self.wait_for(find_enabled, f"the button {name}")[-1].queryAction().doAction(0)

    def point_and_click(self, node: Node, share: float = 0.5) -> None:
        """For entry rows and radio buttons, which offer no action or focus in GTK 4.8."""
        box = node.queryComponent().getExtents(self.desktop.atspi.WINDOW_COORDS)
        self.desktop.run("xdotool", "getactivewindow", "mousemove", "--window", "%1",
                         box.x + int(box.width * share), box.y + box.height // 2, "click", 1)
        self.desktop.run("xdotool", "mousemove", 0, 0)

    def open_page(self, name: str) -> None:
        def find_tabs() -> list[Node]:
            return [tab for tab in self.find_all(name, "page tab")
                    if tab.queryComponent().getSize()[0] > 0]

        self.wait_for(find_tabs, f"the tab {name}")[0].queryAction().doAction(0)

    def press(self, *keys: str) -> None:
        self.desktop.run("xdotool", "key", *keys)

    def type(self, text: str) -> None:
        self.desktop.run("xdotool", "type", "--", text.replace("\n", "\r"))

    def scroll_up(self, y: int) -> None:
        """Turn the wheel a long way, this far down the window."""
        self.desktop.run("xdotool", "mousemove", "--window", self.x_window(), 300, y,
                         "click", "--repeat", 60, "--delay", 5, 4, "mousemove", 0, 0)

    def focus(self) -> Node | None:
        """What has the keyboard's focus."""
        focused = [node for node in walk(self.root, True)
                   if role(node) not in ("filler", "panel") and self.has_state(node, "FOCUSED")]
        return focused[-1] if focused else None

    def wait_for_focus(self, name: str) -> None:
        self.wait_for(lambda: re.fullmatch(name, getattr(self.focus(), "name", "")),
                      f"the focus on {name}")

    def tab_to(self, name: str) -> None:
        """Tab visits few enough places, however long the list."""
        for _ in range(25):
            before = self.wait_for(self.focus)
            if before.name.startswith(name):
                return
            self.press("Tab")
            self.wait_for(lambda: self.focus() != before, f"Tab to leave {before.name}")
        raise AssertionError(f"Tab does not reach {name}")

    @property
    def jobs(self) -> int:
        """The spinner."""
        return int(self.find("At once", "spin button").queryValue().currentValue)

    @jobs.setter
    def jobs(self, value: int) -> None:
        self.find("At once", "spin button").queryValue().currentValue = value

    def counts(self) -> dict[str, int]:
        """The numbers on the filters, by lower-case name. Empty while the list is."""
        # The Failed filter has other names while it holds rows that Cancel has stopped.
        names = (re.sub("^(Stopped|Unfinished) ", "Failed ", node.name)
                 for node in walk(self.root) if role(node) in BUTTONS)
        matches = (re.fullmatch(rf"({'|'.join(FILTERS)}) (\d+)", name) for name in names)
        return {match[1].lower(): int(match[2]) for match in matches if match}

    def wait_for_counts(self, **expected: int) -> None:
        self.wait_for(lambda: expected.items() <= self.counts().items(), f"the counts {expected}")

    def rows(self) -> list[str]:
        """The rows in and near view, as a screen reader says them."""
        return [row.name for view in self.find_all("Downloads", "list") for row in children(view)]

    def wait_for_row(self, pattern: str) -> None:
        self.wait_for(lambda: any(re.search(pattern, row) for row in self.rows()), pattern)

    def wait_for_names(self, *names: str) -> None:
        self.wait_for(lambda: tuple(row.split(",")[0] for row in self.rows()) == names, str(names))

    def choose_for_row(self, name: str, mnemonic: str) -> None:
        """From the menu of the row with this name, which becomes the only one selected."""
        position = [row.split(",")[0] for row in self.rows()].index(name)
        self.point_and_click(self.find("Downloads", "list").getChildAtIndex(position))
        self.wait_for_focus(f"{re.escape(name)},.*")
        self.press("shift+F10")
        self.wait_for_menu()
        self.press(mnemonic)

    def answer(self, field: str, text: str) -> None:
        """A dialog that asks for one line."""
        self.wait_for(lambda: (focus := self.focus()) and focus.name == field
                      and role(focus) in ("text", "entry"), f"the field {field}")
        self.press("ctrl+a")
        self.type(f"{text}\n")

    def open_properties(self, page: str) -> None:
        self.wait_for(self.focus)
        self.press("alt+Return")
        self.open_page(page)

    def open_access_page(self) -> None:
        self.open_properties("Access")
        self.wait_for(lambda: self.find("Add a Header.*", "text", "entry").queryComponent()
                      .getSize()[0])
        self.wait_for_dialog()

    def wait_for_dialog(self) -> None:
        self.wait_for(lambda: self.has_state(self.root[-1], "ACTIVE"), "the dialog's focus")

    def add_header(self, header: str, hosts: str) -> None:
        self.open_access_page()
        for field, text in ("Hosts for the New Header", hosts), ("Add a Header.*", f"{header}\n"):
            self.point_and_click(self.find(field, "text", "entry"))
            self.type(text)
        self.find(f"Remove {header.split(':')[0]}")
        self.press("Escape")
        self.wait_until_gone("Add a Header.*")

    def wait_for_paint(self) -> None:
        """Wait until the top of the list shows text, which takes many shades."""

        def is_painted() -> bool:
            view = self.find("Downloads", "list").queryComponent()
            box = view.getExtents(self.desktop.atspi.WINDOW_COORDS)
            pointer = self.desktop.run("xdotool", "mousemove", "--window", self.x_window(),
                                       max(box.x, 0), box.y, "getmouselocation", "mousemove", 0, 0)
            x, y = map(int, re.findall(r"\d+", pointer)[:2])
            return self.desktop.count_colours(x + 40, y + 10, 150, 50) > 20

        self.wait_for(is_painted, "painted rows")

    def select(self, position: int, list_name: str = "Downloads") -> None:
        self.find(list_name, "list").querySelection().selectChild(position)

    def text(self, name: str) -> str:
        text = self.find(name, "text").queryText()
        return str(text.getText(0, text.characterCount))

    def logged(self, verb: str) -> list[str]:
        """The URLs in the log after this verb."""
        matches = map(LOG_LINE.fullmatch, self.text("Log").split("\n"))
        return [match[3] for match in matches if match and match[2] == verb]

    def choose_file(self, title: str, path: Path) -> None:
        """Answer a file chooser by typing."""

        def is_open() -> bool:
            active = self.desktop.run("xdotool", "getactivewindow", "getwindowname", check=False)
            return active.strip() == title

        self.wait_for(is_open, title)
        self.press("ctrl+l", "ctrl+a")
        self.type(str(path))

        # The chooser leaves its own completions behind the cursor, and ignores Return until it has
        # looked at the folder. Keys repeated while it closes would reach the main window.
        def confirm() -> bool:
            self.press("shift+End", "Delete", "Return")
            deadline = time.monotonic() + CHOOSER_SECONDS
            while time.monotonic() < deadline:
                if not is_open():
                    return True
                time.sleep(0.1)
            return False

        self.wait_for(confirm, f"the end of {title}")

    def choose_from_menu(self, menu: str, mnemonic: str) -> None:
        self.click(menu)
        self.wait_for_menu()
        self.press(mnemonic)

    def choose_for_list(self, mnemonic: str) -> None:
        """From the menu of the list in view."""
        self.choose_from_menu("List Menu", mnemonic)

    def export(self, button: str) -> None:
        self.choose_for_list("e")
        self.click(button)

    def search(self, text: str) -> None:
        if not self.find_all("Search"):
            self.click("Search the List")
        self.find("Search").queryEditableText().setTextContents(text)

    def box(self, node: Node) -> tuple[int, int, int, int]:
        """The place and size of a node in its window."""
        return tuple(node.queryComponent().getExtents(self.desktop.atspi.WINDOW_COORDS))

    def wait_for_menu(self) -> None:
        self.wait_for(lambda: (focus := self.focus()) and role(focus) == "menu item", "a menu")

    def _list_x_windows(self) -> list[str]:
        return self.desktop.run("xdotool", "search", "--onlyvisible", "--all", "--pid",
                                self.run.process.pid, "--name", "Weir$", check=False).split()

    def is_shown(self) -> bool:
        return bool(self._list_x_windows())

    def x_window(self) -> str:
        return self.wait_for(self._list_x_windows, "mapping")[0]

    def resize(self, width: int, height: int) -> None:
        self.desktop.run("xdotool", "windowsize", self.x_window(), width, height)

    def size(self) -> tuple[int, int]:
        found = re.findall(r"(\d+)x(\d+)",
                           self.desktop.run("xdotool", "getwindowgeometry", self.x_window()))
        return int(found[0][0]), int(found[0][1])

    def close(self) -> None:
        """End it as a logout does, and check that it had no complaint."""
        if self.run.status is None:
            self.run.process.send_signal(signal.SIGTERM)
        self.wait_for_exit()

    def wait_for_exit(self) -> None:
        """Wait until it ends by itself, and check that it had no complaint."""
        self.run.process.wait(PATIENCE)
        if self.run.status != -signal.SIGKILL and not QUARK_LEAK.fullmatch(self.run.stderr):
            self.run.wait(0)

    def _find_application(self) -> Node | None:
        for application in self.desktop.atspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.run.process.pid:
                return application if application.childCount > 0 else None
        return None


class WindowTest(CommandTest):
    """Adds `open_window` to CommandTest. The user's download folder is `folder`."""

    def setUp(self) -> None:
        super().setUp()
        inherited = {name: os.environ[name] for name in ("XDG_DATA_DIRS",) if name in os.environ}
        self.environment |= {**desktop().environment, **inherited, "GSETTINGS_BACKEND": "keyfile",
                             "XDG_CACHE_HOME": str(desktop().folder / "cache")}
        # Mesa is slow to load, and leaks. GTK has renamed the variable.
        self.environment |= {"GDK_DEBUG": "gl-disable", "GDK_DISABLE": "gl,vulkan"}
        # Whole stacks make GTK very slow, and without them the leaks of libsoup's server and of
        # libsecret cannot be told from Weir's.
        if "demo" in self.id() or "WithKeyring" in self.id():
            self.excuse_leaks()
        self.configure("user-dirs.dirs", f'XDG_DOWNLOAD_DIR="{self.folder}"\n')
        self.configure("gtk-4.0/settings.ini", "[Settings]\ngtk-enable-animations=0\n"
                       "gtk-cursor-blink=0\ngtk-font-name=Cantarell 11\n")

    def excuse_leaks(self) -> None:
        """GTK 4.8's clipboard, drops and file chooser leak, and short stacks cannot tell whose a
        leak is. Other memory errors are still caught."""
        self.add_sanitizer_option("detect_leaks=0")

    def configure(self, name: str, text: str) -> None:
        path = self.home / ".config" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def open_window(self, *arguments: Argument, env: Mapping[str, str] | None = None) -> Window:
        window = Window(self.spawn([WEIR, *arguments], env))
        self.addCleanup(window.close)
        return window
