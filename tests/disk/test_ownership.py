"""What Weir takes for its own, and what it leaves alone, over several runs in one folder."""

import gzip
import hashlib
import os
import signal
import subprocess
import time

from command import CommandTest
from handlers import File, content, in_turn, redirect, status

BODY = content("body", 20000)


def md5(data):
    return hashlib.md5(data).hexdigest()


class PartFiles(CommandTest):
    def test_a_strangers_part_file_is_neither_continued_nor_deleted(self):
        file = File(BODY)
        url = self.server.route("/a.bin", in_turn(file.cut(5000), file))
        self.weir("--retries", 0, url, status=1)
        part = self.folder / "a.bin.part"
        if subprocess.check_output(["stat", "-c", "%W", part]).strip() == b"0":
            self.skipTest("this file system keeps no time of birth")
        part.unlink()
        time.sleep(0.05)
        part.write_bytes(bytes(5000))
        self.weir(url)
        self.assert_files({"a.bin.part": bytes(5000), "a (1).bin": BODY})

    def test_a_done_row_owns_no_part_file(self):
        url = self.server.add("/a.bin", BODY)
        self.weir(url)
        (self.folder / "a.bin").rename(self.folder / "a.bin.part")
        self.weir(url)
        self.assert_files({"a.bin.part": BODY, "a (1).bin": BODY})

    def test_a_stray_part_file_does_not_defeat_skip(self):
        (self.folder / "a.bin").write_bytes(b"old")
        (self.folder / "a.bin.part").write_bytes(b"stray")
        self.weir("--existing", "skip", self.server.add("/a.bin", BODY))
        self.assert_files({"a.bin": b"old", "a.bin.part": b"stray"})

    def test_a_part_file_moves_with_its_folder(self):
        file, queue = File(BODY), self.scratch / "queue"
        url = self.server.route("/a.bin", in_turn(file.cut(5000), file))
        self.weir("--queue", queue, "--retries", 0, url, status=1)
        self.folder = self.folder.rename(self.scratch / "moved")
        self.weir("--queue", queue, url)
        self.assert_files({"a.bin": BODY})
        self.assertEqual(self.server.requests[-1].headers["Range"], "bytes=5000-")


class EarlierLists(CommandTest):
    def test_a_name_is_free_again_once_its_file_is_gone(self):
        first = self.server.add("/v1/d.nc", b"one")
        self.weir(first)
        (self.folder / "d.nc").unlink()
        self.weir(self.server.add("/v2/d.nc", b"two"))
        self.assert_files({"d.nc": b"two"})
        self.weir(first)
        self.assert_files({"d.nc": b"two", "d (1).nc": b"one"})

    def test_a_link_signed_afresh_follows_the_rule_for_existing_files(self):
        self.weir(self.server.add("/d.nc?ticket=1", b"one"))
        self.weir("--existing", "skip", self.server.add("/d.nc?ticket=2", b"two"))
        self.assert_files({"d.nc": b"one"})
        self.weir("--existing", "replace", self.server.add("/d.nc?ticket=3", b"three"))
        self.assert_files({"d.nc": b"three"})

    def test_other_urls_never_replace_an_earlier_lists_file(self):
        self.weir(self.server.add("/get?id=1", b"1"), self.server.add("/2020/d.nc", b"2020"))
        self.weir("--existing", "replace", self.server.add("/get?id=2", b"2"),
                  self.server.add("/2021/d.nc", b"2021"))
        self.assertEqual(sorted(self.files().values()), [b"1", b"2", b"2020", b"2021"])


class LaterChecksums(CommandTest):
    def test_an_edited_file_is_not_overwritten(self):
        url = self.server.route("/a.bin", File(BODY))
        sums = self.write("SUMS", f"{md5(BODY)}  a.bin\n")
        self.weir("--checksums", sums, url)
        (self.folder / "a.bin").write_bytes(b"my edit")
        self.weir("--checksums", sums, url)
        self.assert_files({"a.bin.mismatch": b"my edit", "a.bin": BODY})

    def test_the_right_to_replace_ends_with_the_file(self):
        url = self.server.route("/a.bin", File(BODY))
        self.weir(url)
        self.weir("--checksums", self.write("SUMS", f"{md5(b'')}  a.bin\n"), url, status=1)
        (self.folder / "a.bin").write_bytes(b"mine")
        self.weir(url)
        self.assert_files({"a.bin": b"mine", "a (1).bin": BODY})

    def test_sums_made_in_the_folder_fit_numbered_files(self):
        urls = [self.server.add(f"/{year}/d.nc", str(year).encode()) for year in (2020, 2021)]
        self.weir("-j", 1, *urls)
        sums = "".join(f"{md5(body)}  {name}\n" for name, body in self.files().items())
        run = self.weir("--checksums", self.write("SUMS", sums), *urls)
        self.assertEqual((len(run.log("Skipped")), run.stderr), (2, ""))

    def test_saved_files_without_an_entry_are_counted(self):
        url = self.server.add("/a.bin", BODY)
        self.weir(url)
        run = self.weir("--checksums", self.write("SUMS", f"{md5(BODY)}  other.bin\n"), url)
        self.assertIn("1 file has no entry", run.stderr)


class OutputsThatAreInputs(CommandTest):
    def test_a_list_shrinks_to_its_failures(self):
        bad = self.server.route("/bad", status(404))
        path = self.write_list([self.server.add("/a.bin", BODY), bad])
        self.weir("-i", path, "--failed", path, status=1)
        self.assertEqual(path.read_text(), f"{bad}\n")

    def test_failures_that_look_like_prose_or_cells_read_back_whole(self):
        urls = [self.server.url(target) for target in ("/a.nc copy.nc", "/b.nc,x", "/c.nc;y")]
        failed = self.scratch / "failed.txt"
        for url in urls:
            self.weir(url, "--failed", failed, status=1)
            self.assertEqual(self.weir("--dry-run", "-i", failed).stdout, f"{url}\n")

    def test_a_list_is_kept_if_the_run_is_cut_short(self):
        path = self.write_list(self.server.route(f"/{n}", lambda r: r.stall()) for n in range(20))
        before = path.read_text()
        run = self.start("-i", path, "--failed", path)
        run.wait_for(lambda: self.server.requests)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)
        self.assertEqual(path.read_text(), before)

    def test_report_and_queue_cannot_be_the_list(self):
        url = self.server.add("/a.bin", BODY)
        path = self.write_list([url])
        for option in ("--report", "--queue"):
            self.weir("-i", path, option, path, status=2)
            self.assertEqual(path.read_text(), f"{url}\n")

    def test_a_queue_must_be_a_file(self):
        os.mkfifo(self.scratch / "pipe")
        run = self.weir("--queue", self.scratch / "pipe", self.server.url("/a"), status=2)
        self.assertIn("not a file", run.stderr)


class DataFiles(CommandTest):
    def test_unusual_names_of_data_files_are_guarded_against_pages(self):
        targets = ["model.safetensors", "algo0010.21o", "a.7z.001", "A2020.L2_LAC_OC",
                   "x.tar.part-aa", "get.php?file=d.nc"]
        pages = ["abs/2508.05511v2", "wiki/St._Louis", "v1.2", "find?q=node.js", "example.com"]
        urls = [self.server.add(f"/{target}", b"<html>", {"Content-Type": "text/html"})
                for target in targets + pages]
        run = self.weir(*urls, status=1)
        self.assertCountEqual(run.urls("Failed"), urls[:len(targets)])

    def test_a_gzip_file_behind_a_script_keeps_its_bytes_and_name(self):
        packed = gzip.compress(BODY)
        headers = {"Content-Encoding": "gzip", "Content-Type": "application/gzip"}
        self.server.add("/x.tar.gz", packed, headers)
        self.weir(self.server.route("/download.php?id=1", redirect("/x.tar.gz")),
                  self.server.add("/get.cgi?f=y", packed, headers))
        self.assert_files({"x.tar.gz": packed, "get.cgi": packed})

    def test_padding_is_ignored_and_two_codings_are_refused(self):
        self.weir(self.server.add("/a.csv", gzip.compress(BODY) + bytes(512),
                                  {"Content-Encoding": "gzip"}),
                  self.server.add("/b.csv", gzip.compress(gzip.compress(BODY)),
                                  {"Content-Encoding": "gzip, gzip"}), status=1)
        self.assert_files({"a.csv": BODY})
