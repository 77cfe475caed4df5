"""The ways to add URLs, and what the window says of them."""

import os
import sys
from pathlib import Path

from desktop import desktop
from window import WindowTest

DRAG_SOURCE = Path(__file__).parents[1] / "support/drag_source.py"


class Adding(WindowTest):
    def copy(self, text, kind="UTF8_STRING"):
        owner = desktop().copy(self.write("clipboard", text), kind)
        self.addCleanup(owner.wait)
        self.addCleanup(owner.terminate)

    def urls(self, count):
        return [self.server.url(f"/{i}.bin") for i in range(count)]

    def test_typing(self):
        window = self.open_window()
        window.click("Add URLs…")
        window.wait_for_focus("URLs")
        window.type("\n".join(self.urls(2)))
        window.press("ctrl+Return")
        window.wait_for_counts(all=2)

    def test_pasting_text_and_files_and_undoing(self):
        self.excuse_leaks()
        window = self.open_window()
        window.wait_for(window.focus)
        self.copy(" ".join(self.urls(20000)))
        window.press("ctrl+v")
        window.wait_for_counts(all=20000)
        window.click("Undo")
        window.find("Try a Demo")

        self.copy(self.write_list(self.urls(3), "my list.txt").as_uri(), "text/uri-list")
        window.press("ctrl+v")
        window.wait_for_counts(all=3)

    def test_large_paste_in_the_dialog_is_added_at_once(self):
        self.excuse_leaks()
        window = self.open_window()
        window.click("Add URLs…")
        window.wait_for_focus("URLs")
        self.copy(" ".join(self.urls(20000)))
        window.type(self.server.url("/typed.bin") + " ")
        window.press("ctrl+v")
        window.wait_for_counts(all=20001)
        window.wait_until_gone("URLs")

    def test_report_names_lines(self):
        first, second = self.urls(2)
        window = self.open_window(self.write_list([first, "<b>/2.bin", second, first]))
        window.find("2 added, 1 repeat, 1 line skipped")
        window.click("Details")
        report = window.text("What Was Read")
        self.assertRegex(report, r"Line 2: .+\n<b>/2\.bin\n")
        self.assertRegex(report, rf"Line 4: .+\n{first}\n")

    def test_bare_paths_are_read_again_with_a_base(self):
        window = self.open_window(self.write_list(["a/1.bin", "a/2.bin"]))
        window.click("Details")
        window.find("Base URL").queryEditableText().setTextContents(self.server.url("/data/"))
        window.click("Read Again")
        window.wait_for_counts(all=2)

    def test_saved_index_asks_for_its_address(self):
        window = self.open_window(self.write("index.html", '<html><a href="a.nc">a</a></html>'))
        window.find(".*Give their address under Details.*")

    def test_asks_which_column(self):
        table = f"page,data\n{self.server.url('/page')},{self.server.url('/data.bin')}\n"
        window = self.open_window(self.write("table.csv", table))
        window.find("Which Columns\\?")
        window.wait_for_focus("page")
        window.press("space", "Tab")
        window.wait_for_focus("data")
        window.press("space", "alt+a")
        window.wait_for_row(r"^data\.bin")
        self.assertEqual(len(window.rows()), 1)

    def test_suggests_the_download_column(self):
        table = f"Browse URL,Download URL\n{self.server.url('/a.png')},{self.server.url('/a.nc')}\n"
        window = self.open_window(self.write("table.csv", table))
        window.wait_for_focus("Download URL")
        window.press("alt+a")
        window.wait_for_row(r"^a\.nc")

    def test_unreadable_list_is_named(self):
        window = self.open_window(self.scratch / "missing <1>.txt")
        window.find(r".*missing <1>\.txt.*", "label")

    def test_import_shows_progress_and_can_be_stopped(self):
        os.mkfifo(self.scratch / "pipe")
        window = self.open_window(self.scratch / "pipe")
        with open(self.scratch / "pipe", "w") as pipe:
            print(*self.urls(5000), sep="\n", file=pipe, flush=True)
            window.find(r"Reading the list: [1-9]\d* URLs")
            window.click("Stop Reading")
            window.find(r"Reading was cancelled: \d+ added")
        window.click("Undo")
        window.find("Try a Demo")

    def test_dropping_links_and_files(self):
        self.excuse_leaks()
        window = self.open_window()
        window.find("Try a Demo")
        link, listed = self.server.url("/a%2fb.bin?sig=%7e"), self.write_list(self.urls(2))
        source = desktop().start(sys.executable, DRAG_SOURCE, f"{link}\r\n{listed.as_uri()}\r\n")
        self.addCleanup(source.terminate)
        handle = desktop().run("xdotool", "search", "--sync", "--onlyvisible", "--name",
                               "Drag Source").strip()
        desktop().run("xdotool", "windowmove", "--sync", handle, 20, 20)

        def drag():
            desktop().run("xdotool", "mousemove", 40, 40, "mousedown", 1)
            for x in range(50, 700, 50):
                desktop().run("xdotool", "mousemove", x, x * 2 // 3, "sleep", 0.05)
            desktop().run("xdotool", "mouseup", 1, "sleep", 1, "mousemove", 0, 0)
            return window.counts()

        window.wait_for(drag, "a drop")
        window.wait_for_counts(all=3)
        window.act("start")
        self.server.wait_for(lambda: self.server.requests_for("/a%2fb.bin?sig=%7e"))

    def test_an_import_cannot_be_undone_once_it_has_run(self):
        window = self.open_window(self.write("list", f"A title\n{self.server.add('/a.bin', b'a')}"))
        window.find("Undo")
        window.act("start")
        window.wait_for_counts(done=1)
        window.wait_until_gone("Undo")
