"""FTP listings that are short, wildcards, and a port for EPSV that is blocked."""

import os
import shutil
import unittest

from command import CommandTest
from ftp_imitation import FtpImitation
from handlers import content
from real_servers import PureFtpd, Vsftpd, find, plant

FILES = {name: content(name) for name in ("a.nc", "b.nc", "c.nc")}
SAVED = {f"set/{name}": body for name, body in FILES.items()}


class ShortListings(CommandTest):
    def assert_short(self, url, words, *options):
        run = self.weir("-r", url, "--json", "--retries", 0, *options, status=1)
        failure, = run.events("failed")
        self.assertEqual(failure["cause"], "incomplete-listing")
        self.assertIn(words, str(failure))

    def test_each_sign_of_a_short_listing(self):
        server = self.enterContext(FtpImitation(FILES))
        for number, (cut, closing, words) in enumerate((
                (0, "226-Options: -l\r\n226 Output truncated to 2 matches", "truncated to 2"),
                (0, "226 3 matches total", "3 matches total"),
                (0, "226 Transfer done (but failed to open directory).", "failed to open"),
                (21, "426 Connection closed", "426 Connection closed"),
                (21, "451 Local error", "451 Local error"),
                (21, "550 No more", "550 No more"),
                (21, None, "whole folder"))):
            with self.subTest(closing):
                server.listing = lambda lines: (lines[:lines.rindex(b"type=") + cut], closing)
                self.assert_short(server.url("set/"), words, "-d", number)
                self.assertCountEqual(os.listdir(self.folder / f"{number}/set"), ["a.nc", "b.nc"])

    def test_a_nul_does_not_end_a_listing(self):
        server = self.enterContext(FtpImitation(FILES))
        server.listing = lambda lines: (lines.replace(b"b.nc", b"b\0.nc"), "226 Done")
        self.assert_short(server.url("set/"), "cannot be read")
        self.assert_files({"set/a.nc": FILES["a.nc"]})

    def test_honest_closings(self):
        server = self.enterContext(FtpImitation(FILES))
        for number, closing in enumerate(("226-Options: -a -l\r\n226 3 matches total", "250 Yes",
                                          "226-Transfer complete\r\n 5 MB used\r\n226 Bye")):
            server.listing = lambda lines: (lines.rstrip(), closing)
            self.weir("-r", server.url("set/"), "-d", number)
            self.assertCountEqual(os.listdir(self.folder / f"{number}/set"), FILES)

    def test_a_listing_that_broke_off_is_asked_for_again(self):
        server = self.enterContext(FtpImitation(FILES))
        faults = [(b"type=file; a.nc\r\ntype=file; b", "426 Aborted")]
        server.listing = lambda lines: faults.pop() if faults else (lines, "226 Done")
        self.weir("-r", server.url("set/"))
        self.assert_files(SAVED)

    def test_a_short_listing_calls_nothing_gone(self):
        server = self.enterContext(FtpImitation(FILES))
        self.weir("-r", server.url("set/"))
        server.listing = lambda lines: (lines[:lines.rindex(b"type=")], "226 Output truncated")
        self.assert_short(server.url("set/"), "truncated", "--update", "--remove-gone")
        self.assert_files(SAVED)

    @unittest.skipUnless(PureFtpd.is_usable, "Pure-FTPd is not installed, or this is not root")
    def test_the_limit_of_pure_ftpd(self):
        server = self.enterContext(PureFtpd(self.scratch / "ftp", "--limitrecursion 20:5"))
        plant(server.root, {f"set/{n}.nc": b"data" for n in range(30)})
        self.assert_short(server.url("set/"), "226 Output truncated to 20 matches")
        self.assertIn(len(self.files()), range(18, 21))

    @unittest.skipUnless(PureFtpd.is_usable, "Pure-FTPd is not installed, or this is not root")
    def test_the_total_of_pure_ftpd_fits_odd_entries(self):
        server = self.enterContext(PureFtpd(self.scratch / "ftp"))
        plant(server.root, {**SAVED, "set/total 1": b"data"})
        (server.root / "set/empty").mkdir()
        (server.root / "set/link.nc").symlink_to("a.nc")
        os.mkfifo(server.root / "set/pipe")
        self.weir("-r", server.url("set/"))
        self.assert_files({**SAVED, "set/total 1": b"data", "set/link.nc": FILES["a.nc"]})


class BlockedEpsv(CommandTest):
    def fetch(self, state):
        server = self.enterContext(FtpImitation(FILES))
        server.epsv_port = state
        run = self.weir("-r", server.url("set/"), "-j", 3)
        self.assert_files(SAVED)
        self.assertEqual(run.log("Retrying"), [])
        return server.verbs.count("EPSV"), server.verbs.count("PASV")

    def test_dropped(self):
        self.assertEqual(self.fetch("dropped"), (1, 4))

    def test_refused(self):
        self.assertEqual(self.fetch("refused"), (1, 4))

    def test_an_open_port_is_used(self):
        self.assertEqual(self.fetch("open"), (4, 0))


@unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
class Wildcards(CommandTest):
    NAMES = ("a.fastq.gz", "b c.fastq.gz", "a.txt", "a1.txt", "a[1].txt", "a?.bin", "ab.bin",
             "d.fastq.gz/x.nc", "sub/c.fastq.gz", "e[2]/y.nc")

    def setUp(self):
        super().setUp()
        self.real = self.enterContext(Vsftpd(self.scratch / "ftp"))
        plant(self.real.root, {f"set/{name}": content(name) for name in self.NAMES})

    def fetch(self, wildcard, *options, **settings):
        return self.weir(self.real.url(f"set/{wildcard}"), *options, **settings)

    def expect(self, *names, top=""):
        self.assert_files({top + name: content(name) for name in names})

    def test_the_matching_files_arrive_once(self):
        self.fetch("*.fastq.gz")
        self.expect("a.fastq.gz", "b c.fastq.gz")
        self.assertEqual(self.fetch("*.fastq.gz").urls("Downloading"), [])

    def test_each_kind_of_wildcard(self):
        for wildcard in ("a?.txt", "[xa]b.bin", "[!a]%20*", "*%3F*"):
            self.fetch(wildcard)
        self.expect("a1.txt", "ab.bin", "b c.fastq.gz", "a?.bin")

    def test_with_recursion_matching_folders_are_entered(self):
        self.fetch("*.fastq.gz", "-r")
        self.expect("a.fastq.gz", "b c.fastq.gz", "d.fastq.gz/x.nc", top="set/")

    def test_a_name_that_looks_like_a_wildcard(self):
        self.fetch("a[1].txt")
        self.fetch("a?.bin", "-r")
        self.fetch("e[2]", "-r")
        self.expect("a[1].txt", "a?.bin", "e[2]/y.nc")

    def test_links(self):
        (self.real.root / "set/link.l").symlink_to("a.txt")
        (self.real.root / "set/folder.l").symlink_to("sub")
        self.fetch("*.l")
        self.assert_files({"link.l": content("a.txt")})

    def test_no_match_is_a_failure(self):
        for options in ((), ("-r",)):
            self.assertIn("no file matches", self.fetch("*.bam", *options, status=1).stdout)
        self.fetch("su*", status=1)
        self.fetch("none/*.gz", status=1)
        self.assert_files({})

    def test_an_update_finds_new_and_changed_matches(self):
        self.fetch("*.bin")
        plant(self.real.root, {"set/new.bin": b"new", "set/ab.bin": b"changed"})
        self.weir("--update", "-d", self.folder)
        self.assert_files({"a?.bin": content("a?.bin"), "new.bin": b"new", "ab.bin": b"changed"})

        plant(self.real.root, {"set/newer.bin": b"newer"})
        copy = shutil.copytree(self.folder, self.scratch / "copy")
        self.assertEqual(self.weir("--update", "-d", copy).urls("Downloading"),
                         [self.real.url("set/newer.bin")])
