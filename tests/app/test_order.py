"""Sorting, and the control of single rows."""

import hashlib
import threading

from handlers import File, content, echo_content, held
from window import WindowTest


class Order(WindowTest):
    def open_five(self):
        self.server.fallback = echo_content
        window = self.open_window(*(self.server.url(f"/{i}.bin") for i in range(5)))
        window.act("jobs", 1)
        window.wait_for_names(*(f"{i}.bin" for i in range(5)))
        return window

    def asked(self):
        return [request.target[1:-4] for request in self.server.requests]

    def test_sorting(self):
        other = self.serve("127.0.0.2")
        window = self.open_window(other.add("/b10.bin", b"1"), self.server.add("/c.bin", b"333"),
                                  self.server.add("/B9.bin", b"22"), other.url("/a.bin"))
        window.click("Start")
        window.wait_for_counts(done=3, failed=1)
        for heading, names in (("Name", "a B9 b10 c"), ("Name", "c b10 B9 a"),
                               ("Name", "b10 c B9 a"), ("Host", "c B9 b10 a"),
                               ("Size", "b10 B9 c a"), ("Status", "a b10 c B9")):
            window.click(f"Sort by {heading}")
            window.wait_for_names(*(f"{name}.bin" for name in names.split()))

        window.click("Sort by Name")
        window.click("Done 3")
        window.wait_for_names("B9.bin", "b10.bin", "c.bin")
        window.select(1)
        window.click("Remove from List")
        window.wait_for_names("B9.bin", "c.bin")

    def test_download_next(self):
        window = self.open_five()
        window.choose_for_row("3.bin", "x")
        window.wait_for_row(r"^3\.bin, .*[Nn]ext")
        window.act("start")
        window.wait_for_counts(done=5)
        self.assertEqual(self.asked(), list("30124"))

    def test_start_and_pause_single_rows(self):
        window = self.open_five()
        window.choose_for_row("2.bin", "s")
        window.wait_for_counts(done=1, waiting=4, active=0)
        window.choose_for_row("1.bin", "p")
        window.wait_for_row(r"^1\.bin, .*Paused")
        window.act("start")
        window.wait_for_counts(done=4)
        self.assertEqual(self.asked(), list("2034"))
        window.choose_for_row("1.bin", "s")
        window.wait_for_counts(done=5)

    def test_a_paused_row_frees_its_slot_and_keeps_its_bytes(self):
        file = File(content("large", 600_000))
        window = self.open_five()
        self.server.route("/0.bin", file.stalled(400_000))
        window.act("start")
        self.wait_for_part(window.run, "0.bin", 1)
        window.choose_for_row("0.bin", "p")
        window.wait_for_counts(done=4)
        self.server.route("/0.bin", file)
        window.choose_for_row("0.bin", "s")
        window.wait_for_counts(done=5)
        self.assertEqual(self.files()["0.bin"], file.body)
        self.assertRegex(self.server.requests[-1].headers["Range"], r"bytes=[1-9]")

    def test_rename_and_checksum(self):
        window = self.open_five()
        window.choose_for_row("0.bin", "e")
        window.answer("Name", "../out.bin")
        window.find("That cannot be a file’s name.*")
        window.answer("Name", "first.bin")
        window.wait_for_row(r"^first\.bin")
        for name in "1.bin", "2.bin":
            window.choose_for_row(name, "h")
            window.answer("Checksum", f"{hashlib.md5(content('/1.bin')).hexdigest()}  {name}")
            window.wait_until_gone("The download fails unless.*")
        window.act("start")
        window.wait_for_counts(done=4, failed=1)
        window.wait_for_row(r"^2\.bin, .*MD5")
        self.assertEqual(self.files()["first.bin"], content("/0.bin"))
        window.find("4 completed, 1 failed · .* · 1 checked by checksum")

    def test_one_pasted_link_shows_its_name_and_size(self):
        self.excuse_leaks()
        gate = threading.Event()
        file = File(bytes(1_500_000), {"Content-Disposition": "attachment; filename=reads.bin"})
        url = self.server.route("/get", file)
        window = self.open_window()
        self.addCleanup(window.desktop.copy(self.write("link", url)).terminate)
        window.wait_for(window.focus)
        window.press("ctrl+v")
        window.wait_for_row(r"^reads\.bin, .*1\.5\sMB")
        self.assert_files({})

        self.server.route("/get", held(gate, file))
        window.click("Start")
        window.wait_for_counts(active=1)
        gate.set()
        window.wait_for_counts(done=1)
        self.assert_files({"reads.bin": file.body})

    def test_arrows_move_through_a_menu(self):
        window = self.open_five()
        window.choose_for_row("1.bin", "Down")
        window.press("Up", "Up", "Up", "Return")
        window.wait_for_names("0.bin", "2.bin", "3.bin", "4.bin")

    def test_focus_returns_from_a_menu(self):
        window = self.open_five()
        window.choose_for_row("1.bin", "Escape")
        window.wait_for_focus(r"1\.bin,.*")
        window.press("Delete")
        window.wait_for_names("0.bin", "2.bin", "3.bin", "4.bin")
