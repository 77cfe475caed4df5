"""The window loses nothing, and says what it sets aside or deletes."""

import hashlib
import threading

import format_1
from format_1 import BODY, HALF
from handlers import File, content
from window import WindowTest


class Keeping(WindowTest):
    def test_cleared_files_are_known_when_they_are_added_again(self):
        urls, files = self.publish(30)
        window = self.open_window(*urls)
        window.click("Start")
        window.wait_for_counts(done=30)
        window.choose_for_list("c")
        window.find("30 removed from the list")
        window.close()

        window = self.open_window(*urls)
        window.act("start")
        window.wait_for_counts(all=30, done=30)
        self.assertEqual(len(self.server.requests), 30)
        self.assert_files(files)

    def test_a_file_that_fails_a_later_checksum_is_set_aside(self):
        self.excuse_leaks()
        window = self.open_window(self.server.route("/a.bin", File(BODY)))
        window.click("Start")
        window.wait_for_counts(done=1)
        (self.folder / "a.bin").write_bytes(BODY[:3])
        window.choose_from_menu("More Ways to Add", "c")
        window.choose_file("Load Checksums",
                           self.write("MD5SUMS", f"{hashlib.md5(BODY).hexdigest()}  a.bin\n"))
        window.find("1 saved file does not match its checksum.*")
        window.wait_for_counts(done=0, waiting=1)
        window.click("Start")
        window.wait_for_counts(done=1)
        self.assert_files({"a.bin": BODY, "a.bin.mismatch": BODY[:3]})

    def test_start_after_cancel_finishes_the_list(self):
        gate = threading.Event()
        self.server.fallback = File(BODY).held(HALF, gate)
        window = self.open_window(*(self.server.url(f"/{n}.bin") for n in range(2)))
        window.click("Start")
        window.wait_for_counts(active=2)
        window.click("Cancel")
        window.wait_for_counts(failed=2)
        gate.set()
        window.click("Start")
        window.wait_for_counts(done=2)

    def test_removing_says_what_is_deleted(self):
        file = File(content("large", 3_000_000))
        window = self.open_window(self.server.route("/a.bin", file.stalled(2_000_000)))
        window.click("Start")
        self.wait_for_part(window.run, "a.bin", 2_000_000)
        window.choose_for_list("l")
        window.find(r"1 removed from the list\. 2\.0\sMB of unfinished downloads will be deleted\.")


class Format1(WindowTest):
    def setUp(self):
        super().setUp()
        self.queue = self.home / ".local/state/weir/window.queue"
        format_1.restore(self, "window", self.queue, ("done.bin", "removed.bin"))

    def test_opens_whole_and_resumes(self):
        window = self.open_window()
        window.wait_for_counts(all=4, done=1, failed=1, waiting=2)
        window.wait_for_row("failed.bin.*404")
        window.act("add", f"{format_1.HOST}/removed.bin")
        window.act("start")
        window.wait_for_counts(all=5, done=4, failed=1)
        self.assertEqual(format_1.requests(self),
                         {"half.bin": f"bytes={HALF}-", "waiting.bin": None})
        self.assert_files({f"{name}.bin": BODY for name in ("done", "removed", "half", "waiting")})

    def test_a_long_list_keeps_every_row(self):
        format_1.lengthen(self.queue, 200_000)
        self.open_window().wait_for_counts(all=200_004, failed=200_001)
