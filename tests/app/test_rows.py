"""Filters, search, details, the actions on rows, and the log."""

import hashlib
import threading

from desktop import desktop
from handlers import echo_content, held
from window import WindowTest

PAGE = b"<!DOCTYPE html><html><body>Sign in</body></html>"


def is_near_view(window, name):
    """GTK 4.8 also reports about a hundred rows on either side of those in view."""
    return any(row.startswith(f"{name},") for row in window.rows())


class Rows(WindowTest):
    def finish_three(self):
        window = self.open_window(
            self.server.add("/table.csv", b"x,y\n<b>1</b>,2\n", {"Content-Type": "text/csv"}),
            self.server.url("/missing.nc").replace("//", "//ann:secret@"),
            self.server.add("/page.nc", PAGE, {"Content-Type": "text/html"}),
        )
        window.click("Start")
        window.wait_for_counts(done=1, failed=2)
        return window

    def read(self, name):
        path = self.scratch / name
        return path.read_text() if path.exists() else ""

    def test_filter_and_search(self):
        window = self.finish_three()
        window.click("Failed 2")
        window.wait_for_names("missing.nc", "page.nc")
        window.search("NOT FOUND")
        window.wait_for_names("missing.nc")

        window.act("add", self.server.url("/later.nc"))
        window.act("start")
        window.wait_for_names("missing.nc", "later.nc")
        window.search("nowhere")
        window.find("No Results Found")

    def test_search_sees_the_other_columns_of_a_table(self):
        rows = (f"{sample},{self.server.url(f'/{run}.fq')},{note}\n" for sample, run, note in (
            ("liver_01", "r1", "Zürich"), ("kidney_02", "r2", "")))
        window = self.open_window(self.write("reads.csv", "sample,url,site\n" + "".join(rows)))
        window.wait_for_counts(all=2)
        for text, name in ("KIDNEY", "r2.fq"), ("zürich", "r1.fq"):
            window.search(text)
            window.wait_for_names(name)

    def test_details(self):
        window = self.finish_three()
        window.select(0)
        for value in (str(self.folder / "table.csv"), "200 OK", "text/csv", "x,y\n<b>1</b>,2"):
            window.find(value, "label")

        window.select(1)
        window.click("Copy URL")
        urls = [self.server.url("/table.csv"), self.server.url("/missing.nc")]
        window.wait_for(lambda: desktop().paste().split() == urls)

    def test_password_is_not_shown(self):
        window = self.finish_three()
        window.select(1)
        window.find(r"http://ann:.*/missing\.nc", "label")
        self.assertEqual(window.find_all(".*secret.*"), [])
        self.assertNotIn("secret", "".join([*window.rows(), window.text("Log")]))

    def test_keep_anyway(self):
        window = self.finish_three()
        window.select(2)
        window.click("Keep Anyway")
        window.wait_for_counts(done=2, failed=1)
        self.assertEqual(self.files()["page.nc"], PAGE)

    def test_cancel_retry_remove_and_undo(self):
        window = self.open_window(*(self.server.add(f"/{i}.bin", b"x") for i in range(3)))
        window.wait_for_counts(waiting=3)
        window.wait_for_names("0.bin", "1.bin", "2.bin")
        window.choose_for_row("1.bin", "n")
        window.wait_for_row(r"^1\.bin, .*Cancelled")
        window.click("Retry")
        window.wait_for_counts(waiting=3)
        window.click("Remove from List")
        window.wait_for_names("0.bin", "2.bin")
        window.click("Undo")
        window.wait_for_names("0.bin", "1.bin", "2.bin")
        self.assertEqual(self.server.requests, [])

    def test_exports(self):
        self.excuse_leaks()
        window = self.finish_three()
        window.export("Export Failed URLs")
        window.choose_file("Export Failed URLs", self.scratch / "failed.txt")
        window.wait_for(lambda: self.server.url("/page.nc") in self.read("failed.txt"))
        self.assertNotIn("table.csv", self.read("failed.txt"))

        window.click("Save Log")
        window.choose_file("Save Log", self.scratch / "log.txt")
        window.wait_for(lambda: self.read("log.txt") == window.text("Log") + "\n")

    def test_checksums(self):
        self.excuse_leaks()
        window = self.open_window(self.server.add("/a.bin", b"wrong"))
        window.choose_from_menu("More Ways to Add", "c")
        window.choose_file("Load Checksums",
                           self.write("MD5SUMS", f"{hashlib.md5(b'right').hexdigest()}  a.bin\n"))
        window.find("1 checksum loaded")
        window.click("Start")
        window.wait_for_row("Failed: .*MD5")

    def test_list_and_log_follow_the_run_until_scrolled(self):
        gates = [threading.Event() for _ in range(2)]
        self.server.fallback = echo_content
        for gate, row in zip(gates, (300, 600)):
            self.server.route(f"/{row}.bin", held(gate, echo_content))
        window = self.open_window(self.write_list(self.server.url(f"/{i}.bin") for i in range(601)))
        window.jobs = 1
        window.click("Start")
        window.wait_for_counts(done=300, active=1)
        window.wait_for(lambda: is_near_view(window, "300.bin"))

        window.wait_for(lambda: window.scroll_up(400) or is_near_view(window, "0.bin"))
        window.scroll_up(660)
        window.find("Follow the Log")
        gates[0].set()
        window.wait_for_counts(done=600, active=1)
        self.assertFalse(is_near_view(window, "600.bin"))
        self.assertEqual(len(window.logged("Completed")), 300)

        window.click("Follow the Log")
        window.wait_for(lambda: len(window.logged("Completed")) == 600)

    def test_list_comes_back_to_the_last_running_row(self):
        gate = threading.Event()
        self.server.fallback = echo_content
        self.server.route("/0.bin", lambda request: request.stall())
        for row in 598, 599:
            self.server.route(f"/{row}.bin", held(gate, echo_content))
        window = self.open_window(self.write_list(self.server.url(f"/{i}.bin") for i in range(600)))
        window.click("Start")
        window.wait_for(lambda: is_near_view(window, "599.bin"))
        gate.set()
        window.wait_for(lambda: is_near_view(window, "0.bin"))

    def test_log_keeps_every_line_of_a_flood(self):
        self.server.fallback = echo_content
        urls = [self.server.url(f"/{i}.bin") for i in range(300)]
        window = self.open_window(self.write_list(urls))
        window.jobs = 100
        window.click("Start")
        window.wait_for(lambda: sorted(window.logged("Completed")) == sorted(urls))
        self.assertEqual(window.logged("Downloading"), urls)
        window.click("Copy Log")
        window.wait_for(lambda: desktop().paste() == window.text("Log") + "\n")
