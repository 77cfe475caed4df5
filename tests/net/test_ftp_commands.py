"""Each FTP command costs a round trip. The real servers' logs show which ones a file needs."""

import collections
import os
import re
import signal
import unittest

from command import CommandTest
from ftp_imitation import FtpImitation
from handlers import content
from real_servers import Proftpd, Vsftpd, find, plant

SMALL = {f"t/{n % 3}/{n}.nc": content(n, 3000) for n in range(12)}
LARGE = content("large", 3 << 20)
LONG_AGO = (1e9, 1e9)


@unittest.skipUnless(find("vsftpd") and find("proftpd"), "vsftpd or ProFTPD is not installed")
class Commands(CommandTest):
    def run_server(self, files, kind=Vsftpd, settings=""):
        server = kind(self.scratch / kind.program, settings)
        plant(server.root, files)
        for name in files:
            os.utime(server.root / name, LONG_AGO)
        return self.enterContext(server)

    def commands_for(self, server, name):
        return re.findall(rf'"([A-Z]{{4}}) {name}"', server.log())

    def test_a_small_file_is_asked_only_what_its_listing_left_open(self):
        for kind, login, commands in ((Vsftpd, "", ["MDTM", "RETR"]),
                                      (Proftpd, "ann:p%40ss%20word@", ["RETR"])):
            with self.subTest(kind.program):
                server = self.run_server(SMALL, kind)
                self.weir("-r", server.url("t/").replace("//", "//" + login), "-j", 1,
                          "-d", kind.program)
                for name, body in SMALL.items():
                    path = self.folder / kind.program / name
                    self.assertEqual((path.read_bytes(), path.stat().st_mtime), (body, 1e9))
                    self.assertEqual(self.commands_for(server, name), commands)
                verbs = collections.Counter(re.findall(r'"([A-Z]{3,4})[ "]', server.log()))
                self.assertEqual(verbs["EPSV"], verbs["RETR"] + verbs["LIST"] + verbs["MLSD"])
                self.assertEqual(verbs["REST"], 0)
                # Only listings change folder, and by at most three steps each.
                self.assertLessEqual(verbs["CWD"], 3 * (verbs["LIST"] + verbs["MLSD"]))

    def test_a_link_needs_its_size_and_a_recent_one_a_second_look(self):
        server = self.run_server(SMALL)
        os.utime(server.root / "t/1/1.nc")
        self.weir(server.url("t/0/0.nc"), server.url("t/1/1.nc"))
        self.assertEqual(self.commands_for(server, "t/0/0.nc"), ["MDTM", "SIZE", "RETR"])
        self.assertEqual(self.commands_for(server, "t/1/1.nc"),
                         ["MDTM", "SIZE", "RETR", "MDTM", "SIZE"])
        self.assertNotIn("CWD", server.log())

    def test_a_resumed_transfer_gets_a_second_look(self):
        server = self.run_server({"large.bin": LARGE})
        run = self.start(server.url("large.bin"), "--limit-rate", "500k")
        self.wait_for_part(run, "large.bin", 100000)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)
        self.weir(server.url("large.bin"))
        self.assertEqual(self.commands_for(server, "large.bin")[-3:], ["RETR", "MDTM", "SIZE"])

    def test_a_change_to_an_old_file_during_a_long_transfer_is_noticed(self):
        server = self.run_server({"t/large.bin": LARGE}, Vsftpd, "anon_max_rate=1500000")
        run = self.start("-r", server.url("t/"))
        self.wait_for_part(run, "t/large.bin", 1000)
        with open(server.root / "t/large.bin", "r+b") as stream:
            stream.write(LARGE[::-1])
        run.wait()
        self.assert_files({"t/large.bin": LARGE[::-1]})


class ListedSizes(CommandTest):
    def test_a_file_that_is_not_of_its_listed_size(self):
        server = self.enterContext(FtpImitation({"a.nc": content("a", 3000)}))
        for size in 2000, 4000:
            server.listing = lambda lines: (lines.replace(b"3000", b"%d" % size), "226 Done")
            run = self.weir("-r", server.url("set/"), "-d", size, "--retries", 0, status=1)
            self.assertIn("but was listed as", run.stdout)
            self.assertFalse((self.folder / f"{size}/set/a.nc").exists())
            self.weir("-r", server.url("set/"), "-d", size, "--accept-html")
            self.assertEqual((self.folder / f"{size}/set/a.nc").read_bytes(), content("a", 3000))
